#include "verify/patterns.h"

#include "check/proof.h"
#include "check/row_data.h"
#include "model/names.h"
#include "model/operands.h"
#include "verify/fills.h"

const char *rb_pattern_name(int pattern) {
    static const char *const names[] = {"proof",    "signed-proof", "needle", "balanced",
                                        "last-bit", "large-total",  "sparse", "changing"};
    if (pattern < RB_DATA_COUNT) {
        return rb_data_names[pattern];
    }
    if (pattern >= RB_PATTERNS_FOR_FOLDS) {
        return rb_formula_pattern_names[pattern - RB_PATTERNS_FOR_FOLDS];
    }
    return pattern < RB_FIRST_SPECIAL_PATTERN ? names[pattern - RB_DATA_COUNT]
                                              : rb_special_name(pattern - RB_FIRST_SPECIAL_PATTERN);
}

bool rb_pattern_leads_its_kind(int pattern) {
    if (pattern < RB_DATA_COUNT || pattern >= RB_PATTERNS_FOR_FOLDS) {
        return pattern == RB_SIGNED || pattern >= RB_PATTERNS_FOR_FOLDS;
    }
    return pattern < RB_FIRST_SPECIAL_PATTERN
               ? pattern != RB_PATTERN_SPARSE
               : rb_special_leads_its_kind(pattern - RB_FIRST_SPECIAL_PATTERN);
}

bool rb_pattern_has_needles(int pattern) {
    return pattern == RB_PATTERN_NEEDLE || pattern == RB_PATTERNS_FOR_FOLDS + RB_NEEDLE_IN_X ||
           pattern == RB_PATTERNS_FOR_FOLDS + RB_COLUMN_NEEDLE;
}

/* The two values tie in any narrower type, and large integers tie as floats. Odd passes negate
 * them. Two more are for the other end, where no direction is known. */
static rb_problem close_winner(const rb_problem *plain, rb_array *storage, int64_t pass) {
    const rb_type type = plain->recipe.type;
    const uint64_t near = rb_is_float(type) ? rb_bits_of(type, 1) : rb_highest_bits(type) / 2 + 1;
    const bool negates = pass % 2 && rb_has_negatives(type);
    const bool seeks_smallest = plain->operation->direction < 0 || pass >= 2;
    const bool further_wins = seeks_smallest == negates;
    const uint64_t loser = near + !further_wins;
    const uint64_t winner = near + further_wins;
    rb_problem problem = rb_filled_with(*plain, negates ? rb_negated(type, loser) : loser, true);
    /* Not at either end, where a tie may go to it. */
    rb_set_in_each_row(&problem, storage, 3, negates ? rb_negated(type, winner) : winner);
    return problem;
}

static rb_problem lone_term(const rb_problem *plain, rb_array *storage) {
    rb_problem problem = rb_background_problem(plain);
    rb_set_in_each_row(&problem, storage, 3,
                       plain->operation->data->marker(&problem, 1, true, plain->recipe.seed));
    return problem;
}

/* Both ends, where a signed 32-bit index wraps, and well inside the part that an unsigned one can't
 * reach, since the tail often has code of its own. */
enum { SPARSE_PLACES = 4 };
static int64_t sparse_place(int64_t n, size_t i) {
    const int64_t wrap = (int64_t)1 << 32;
    const int64_t places[SPARSE_PLACES] = {n - 1, wrap / 2 + 1, n > wrap ? (wrap + n) / 2 : n / 3,
                                           0};
    return places[i];
}

/* Unlike values. The extreme is the last. */
static rb_problem sparse(const rb_problem *plain) {
    const rb_type type = plain->recipe.type;
    const bool downwards = plain->operation->direction < 0;
    /* Nothing unsigned is below zero, so there the values count down from the top. */
    const bool from_top = downwards && !rb_has_negatives(type);
    rb_problem problem = rb_filled_with(*plain, from_top ? rb_highest_bits(type) : 0, !from_top);
    /* All that bool could plant would tie. */
    const size_t count = rb_is_bool(type) ? 1 : SPARSE_PLACES;
    for (size_t i = 0; i < count; i++) {
        const uint64_t step = rb_bits_of(type, 8 >> i);
        const uint64_t below = from_top ? rb_highest_bits(type) - step : rb_negated(type, step);
        rb_plant(&problem, sparse_place(problem.shape.n, i), downwards ? below : step);
    }
    return problem;
}

/* The same for an operation that picks no element. */
static rb_problem sparse_markers(const rb_problem *plain) {
    rb_problem problem = rb_background_problem(plain);
    /* One element decides `any` and `all`, and would hide the others. */
    for (size_t i = 0; i < (rb_is_logical(plain) ? 1 : SPARSE_PLACES); i++) {
        uint64_t random = i;
        uint64_t bits = problem.recipe.fill;
        /* A marker may equal the background by chance, or always where a type has no other value to
         * spare. */
        for (int tries = 0; tries < 64 && bits == problem.recipe.fill; tries++) {
            bits = plain->operation->data->marker(&problem, SPARSE_PLACES, i == 0,
                                                  rb_random_next(&random));
        }
        rb_plant(&problem, sparse_place(problem.shape.n, i), bits);
    }
    return problem;
}

static rb_problem generated(int pattern, const rb_problem *problem, rb_array *storage,
                            int64_t pass) {
    rb_problem made = *problem;
    switch (pattern) {
    case RB_PATTERN_PROOF: return rb_proof_with_signs(made, false, pass);
    case RB_PATTERN_SIGNED_PROOF: return rb_proof_with_signs(made, true, pass);
    case RB_PATTERN_NEEDLE: return rb_needle_problem(problem, storage, pass);
    case RB_PATTERN_BALANCED: return rb_balanced_problem(problem, storage, pass);
    case RB_PATTERN_LAST_BIT:
        return made.operation->picks ? close_winner(problem, storage, pass)
                                     : lone_term(problem, storage);
    case RB_PATTERN_LARGE_TOTAL:
        return rb_filled_with(
            made, pass ? rb_lowest_bits(made.recipe.type) : rb_highest_bits(made.recipe.type),
            false);
    case RB_PATTERN_SPARSE:
        if (made.operation->formula) { /* whose reference costs the same on any data */
            made.recipe.kind = RB_NORMAL;
            return made;
        }
        return made.operation->picks ? sparse(problem) : sparse_markers(problem);
    case RB_PATTERN_CHANGING:
        made = rb_with_values_fixed(made);
        made.recipe.seed = rb_random_at(made.recipe.seed, (uint64_t)pass);
        return rb_proof_with_signs(made, false,
                                   made.operation->data ? pass % rb_proof_passes(&made) : 0);
    default:
        if (pattern >= RB_PATTERNS_FOR_FOLDS) {
            return rb_formula_pattern_problem((rb_formula_pattern)(pattern - RB_PATTERNS_FOR_FOLDS),
                                              problem, storage, pass);
        }
        if (pattern >= RB_FIRST_SPECIAL_PATTERN) {
            return rb_special_problem(pattern - RB_FIRST_SPECIAL_PATTERN, problem, storage, pass);
        }
        made.recipe.kind = (rb_data)pattern;
        if (pattern == RB_WIDE && rb_has_long_exponent(made.recipe.type)) {
            /* Or two elements could cancel to a subnormal, which the input claims not to hold. */
            made.recipe.levels = (uint32_t)rb_precision(made.recipe.type);
        }
        const rb_test_data *data = made.operation->data;
        if (rb_is_random(made.recipe.kind) && data && data->adapt_for_verify) {
            data->adapt_for_verify(&made);
        }
        return made;
    }
}

rb_problem rb_apply_pattern(int pattern, const rb_problem *problem, rb_array *storage,
                            int64_t pass) {
    if (problem->file || rb_element_parts(problem) == 0) {
        return *problem;
    }
    rb_problem made = generated(pattern, problem, storage, pass);
    made.ignores_targets = !made.operation->declared;
    /* A broadcast repeats what was set once. Powers of a factor round, and so do sums of terms that
     * use every bit. */
    const bool uses_every_bit = pattern == RB_PATTERN_LAST_BIT || pattern == RB_PATTERN_SPARSE;
    if (made.operation->outputs[0].bound.may_leave_range || made.operation->formula ||
        (uses_every_bit && !made.operation->picks)) {
        made.is_proof &= !rb_shape_is_broadcast(&made.shape);
    }
    return made;
}

/* The proofs of a sum cover every element, unless the rounding of its result hides one. */
enum { NEEDLES_FOR_A_SUM = 2 };
bool rb_is_only_for_narrow_results(int pattern, const rb_problem *problem, int64_t pass) {
    return pattern == RB_PATTERN_NEEDLE && pass >= NEEDLES_FOR_A_SUM && problem->operation->adds;
}

/* A pass costs its elements, and a call's overhead. A formula's cost several times as much. */
static int64_t most_needle_passes(const rb_problem *problem, int64_t needles, bool quick) {
    const int64_t elements = (quick ? 1 << 21 : 1 << 24) >> (problem->operation->formula ? 3 : 0);
    return elements / (problem->shape.n + (1 << 13)) + (quick ? 11 : 32) / needles + 1;
}

static int64_t needle_passes(const rb_problem *problem, bool quick) {
    return rb_least(rb_needle_passes(problem),
                    most_needle_passes(problem, problem->shape.rows, quick));
}

static int64_t formula_passes(rb_formula_pattern pattern, const rb_problem *problem, bool quick) {
    const int64_t passes = rb_formula_pattern_passes(pattern, problem);
    if (passes == 0 || !rb_pattern_has_needles(RB_PATTERNS_FOR_FOLDS + (int)pattern)) {
        return passes;
    }
    const int64_t needles = pattern == RB_COLUMN_NEEDLE
                                ? rb_output_count(problem, rb_output_set_count(problem) - 1)
                                : problem->shape.rows;
    return rb_least(passes, most_needle_passes(problem, needles, quick));
}

static int64_t last_bit_passes(const rb_problem *problem) {
    if (rb_is_bool(problem->recipe.type) ||
        (!problem->operation->picks && !problem->operation->rounding)) {
        return 0;
    }
    return problem->operation->picks ? 2 + 2 * !problem->operation->direction : 1;
}

/* Wider elements reach 2^32 in the other patterns. */
static int64_t large_total_passes(const rb_problem *problem) {
    const rb_type type = problem->recipe.type;
    if (!rb_lists_word(problem->operation->hard_cases, "large-total")) {
        return 0;
    }
    if (problem->operation->rounding == RB_NEVER_ROUNDS) {
        return 1; /* a count, of any type */
    }
    return rb_width(type) == 8 && !rb_is_float(type) ? 1 + rb_has_negatives(type) : 0;
}

int64_t rb_pattern_passes(int pattern, const rb_problem *problem, bool quick) {
    const bool is_proof = pattern == RB_PATTERN_PROOF || pattern == RB_PATTERN_SIGNED_PROOF;
    if (problem->file) {
        return pattern == RB_UNIFORM;
    }
    if (rb_element_parts(problem) == 0) {
        /* Values mean nothing to it, but every path of the battery has one of these. */
        return pattern == RB_PATTERN_PROOF || pattern == RB_PATTERN_CHANGING ||
               (problem->shape.n > 1 << 24 &&
                (pattern == RB_PATTERN_LARGE_TOTAL || pattern == RB_PATTERN_SPARSE));
    }
    if (problem->operation->formula
            ? !rb_lists_word(problem->operation->hard_cases, rb_pattern_name(pattern))
            : pattern >= RB_PATTERNS_FOR_FOLDS) {
        return 0;
    }
    if (pattern >= RB_PATTERNS_FOR_FOLDS) {
        return formula_passes((rb_formula_pattern)(pattern - RB_PATTERNS_FOR_FOLDS), problem,
                              quick);
    }
    if (pattern >= RB_FIRST_SPECIAL_PATTERN) {
        return rb_special_passes(pattern - RB_FIRST_SPECIAL_PATTERN, problem);
    }
    if (!problem->operation->data) {
        /* Its range is unknown, so it gets nothing extreme. */
        return is_proof || pattern == RB_UNIFORM || pattern == RB_SIGNED ||
               pattern == RB_PATTERN_CHANGING;
    }
    switch (pattern) {
    case RB_PATTERN_NEEDLE: return problem->shape.n > 0 ? needle_passes(problem, quick) : 0;
    case RB_PATTERN_BALANCED: return rb_balanced_passes(problem);
    case RB_PATTERN_LAST_BIT: return last_bit_passes(problem);
    case RB_PATTERN_LARGE_TOTAL: return large_total_passes(problem);
    default: return is_proof ? rb_proof_passes(problem) : 1;
    }
}
