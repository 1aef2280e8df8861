#include "verify/patterns.h"

#include "check/proof.h"
#include "check/row_data.h"
#include "model/names.h"
#include "ops/table.h"
#include "support/memory.h"

typedef enum value {
    MIXED, /* as a background only: small steps of both signs */
    SUBNORMALS,
    OFFSET, /* these four are clusters */
    FAR_OFFSET,
    HUGE_VALUES,
    TINY_VALUES,
    ZERO,
    MINUS_ZERO,
    NOT_A_NUMBER,
    MINUS_NAN,
    LEAST_NAN, /* signalling, and an infinity to code that reads only the high bits */
    MINUS_LEAST_NAN,
    FULL_NAN, /* rounding it to a narrower type carries into the sign */
    MINUS_FULL_NAN,
    PLUS_INFINITY,
    MINUS_INFINITY,
    LEAST_POSITIVE,
    ONE,
    LOWEST,
    HIGHEST
} value;

enum { FIRST = 1, MIDDLE = 2, LAST = 4 };

static const struct special {
    const char *name;
    value background, planted;
    unsigned places;
    bool for_integers_too;
    value last;         /* what the last place gets, if not `planted` */
    bool one_at_a_time; /* a pass for each place, so that none hides another */
    bool is_on_request; /* of an operation, among its `hard_cases` */
    bool leads;         /* see rb_pattern_leads_its_kind() */
} specials[] = {
    {"nan-first", MIXED, NOT_A_NUMBER, FIRST},
    {"nan-inside", MIXED, NOT_A_NUMBER, MIDDLE, .leads = true},
    {"nan-last", MIXED, NOT_A_NUMBER, LAST, .leads = true},
    {"nan-twice", MIXED, NOT_A_NUMBER, MIDDLE | LAST},
    {"minus-nan", MIXED, MINUS_NAN, MIDDLE | LAST, .one_at_a_time = true},
    {"least-nan", MIXED, LEAST_NAN, MIDDLE | LAST, .one_at_a_time = true},
    {"minus-least-nan", MIXED, MINUS_LEAST_NAN, MIDDLE | LAST, .one_at_a_time = true},
    {"full-nan", MIXED, FULL_NAN, MIDDLE | LAST, .one_at_a_time = true},
    {"minus-full-nan", MIXED, MINUS_FULL_NAN, MIDDLE | LAST, .one_at_a_time = true},
    /* Any order among NaNs picks the later in one of these two. */
    {"nans-rising", MIXED, LEAST_NAN, MIDDLE | LAST, .last = MINUS_FULL_NAN},
    {"nans-falling", MIXED, MINUS_FULL_NAN, MIDDLE | LAST, .last = LEAST_NAN},
    {"inf-first", MIXED, PLUS_INFINITY, FIRST},
    {"inf-inside", MIXED, PLUS_INFINITY, MIDDLE, .leads = true},
    {"inf-last", MIXED, PLUS_INFINITY, LAST},
    {"minus-inf", MIXED, MINUS_INFINITY, FIRST | LAST, .leads = true},
    {"inf-both", MIXED, PLUS_INFINITY, MIDDLE | LAST, .last = MINUS_INFINITY},
    {"all-inf", PLUS_INFINITY, .leads = true},
    {"all-minus-inf", MINUS_INFINITY, .leads = true},
    {"zeros-plus", MINUS_ZERO, ZERO, MIDDLE},
    {"zeros-minus", ZERO, MINUS_ZERO, FIRST | LAST},
    {"subnormals", SUBNORMALS, .leads = true},
    {"subnormal-first", ZERO, LEAST_POSITIVE, FIRST},
    {"subnormal-inside", ZERO, LEAST_POSITIVE, MIDDLE, .leads = true},
    {"subnormal-last", ZERO, LEAST_POSITIVE, LAST},
    {"ties-high", ZERO, ONE, MIDDLE | LAST, .for_integers_too = true, .leads = true},
    {"ties-low", ONE, ZERO, MIDDLE | LAST, .for_integers_too = true, .leads = true},
    {"lowest", LOWEST, .for_integers_too = true, .leads = true},
    {"highest", HIGHEST, .for_integers_too = true, .leads = true},
    {"minus-zero-inside", MIXED, MINUS_ZERO, MIDDLE, true, .is_on_request = true},
    {"masked", MINUS_INFINITY, ZERO, MIDDLE | LAST, .is_on_request = true, .leads = true},
    {"offset", OFFSET, .for_integers_too = true, .is_on_request = true},
    {"far-offset", FAR_OFFSET, .for_integers_too = true, .is_on_request = true, .leads = true},
    {"huge", HUGE_VALUES, .is_on_request = true, .leads = true},
    {"tiny", TINY_VALUES, .is_on_request = true, .leads = true},
};
_Static_assert(RB_COUNT(specials) == RB_PATTERN_COUNT - RB_FIRST_SPECIAL_PATTERN, "a name each");

const char *rb_pattern_name(int pattern) {
    static const char *const names[] = {"proof",    "signed-proof", "needle", "balanced",
                                        "last-bit", "large-total",  "sparse", "changing"};
    if (pattern < RB_DATA_COUNT) {
        return rb_data_names[pattern];
    }
    return pattern < RB_FIRST_SPECIAL_PATTERN ? names[pattern - RB_DATA_COUNT]
                                              : specials[pattern - RB_FIRST_SPECIAL_PATTERN].name;
}

bool rb_pattern_leads_its_kind(int pattern) {
    if (pattern < RB_DATA_COUNT) {
        return pattern == RB_SIGNED;
    }
    return pattern < RB_FIRST_SPECIAL_PATTERN ? pattern != RB_PATTERN_SPARSE
                                              : specials[pattern - RB_FIRST_SPECIAL_PATTERN].leads;
}

static uint64_t bits_of(rb_type type, value which) {
    const uint64_t sign = rb_sign_bit(type);
    const uint64_t least_nan = rb_highest_bits(type) + (rb_has_infinity(type) ? 2 : 1);
    switch (which) {
    case MINUS_ZERO: return sign;
    case NOT_A_NUMBER: return rb_bits_of(type, NAN);
    case MINUS_NAN: return sign | rb_bits_of(type, NAN);
    case LEAST_NAN: return least_nan;
    case MINUS_LEAST_NAN: return sign | least_nan;
    case FULL_NAN: return sign - 1;
    case MINUS_FULL_NAN: return sign | (sign - 1);
    case PLUS_INFINITY: return rb_bits_of(type, INFINITY);
    case MINUS_INFINITY: return rb_bits_of(type, -INFINITY);
    case LEAST_POSITIVE: return 1;
    case ONE: return rb_bits_of(type, 1);
    case LOWEST: return rb_lowest_bits(type);
    case HIGHEST: return rb_highest_bits(type);
    default: return 0;
    }
}

static bool always_rounds(const rb_problem *problem) {
    return problem->operation->rounding == RB_ALWAYS_ROUNDS;
}

/* One element decides its answer, whatever the others are. */
static bool is_logical(const rb_problem *problem) {
    return problem->operation->direction && !problem->operation->picks;
}

static rb_problem proof_of(rb_problem problem, bool both_signs, int64_t pass) {
    problem.recipe.kind = both_signs ? RB_SIGNED : RB_UNIFORM;
    return problem.operation->data ? rb_proof_problem(&problem, pass) : problem;
}

/* A sum's proof data, which for the extremes is full of ties. */
static rb_problem mixed(rb_problem problem, bool both_signs) {
    const rb_operation *operation = problem.operation;
    problem.operation = operation->adds ? operation : rb_reduction_with(RB_SUM);
    problem = proof_of(problem, both_signs, 0);
    problem.operation = operation;
    problem.is_proof &= operation->adds || operation->rounding == RB_NEVER_ROUNDS;
    return problem;
}

static rb_problem constant(rb_problem problem, value fill) {
    problem.recipe.kind = RB_CONSTANT;
    problem.recipe.fill = bits_of(problem.recipe.type, fill);
    /* Long sums of ones, and of the limits, round. */
    problem.is_proof = fill < ONE && !always_rounds(&problem);
    return problem;
}

/* The offsets put the mean 2 10^4 and 10^6 deviations from zero, or 10^12 in 64 bits. The squares
 * of the others overflow or underflow, and their sums don't. */
static rb_problem cluster(rb_problem problem, value which) {
    rb_recipe *recipe = &problem.recipe;
    recipe->kind = RB_CLUSTER;
    if (which == OFFSET || which == FAR_OFFSET) {
        const double unit = rb_is_float(recipe->type) ? 1 : 4;
        const double far = rb_width(recipe->type) == 64 ? 1e12 : 1e6;
        recipe->center = unit * (which == OFFSET ? 1e4 : far);
        recipe->step = unit / 4;
        recipe->levels = which == OFFSET ? 3 : 6;
    } else {
        const int exponent = rb_exponent_bias(recipe->type) * 2 / 3;
        recipe->step = ldexp(1, which == HUGE_VALUES ? exponent : -exponent);
        recipe->levels = 15;
        recipe->both_signs = true;
    }
    return problem;
}

static rb_problem subnormals(const rb_problem *plain) {
    rb_problem problem = mixed(*plain, true);
    rb_recipe *recipe = &problem.recipe;
    problem.is_proof &= recipe->kind == RB_SPACED_STEPS && recipe->stride == 1;
    recipe->kind = RB_SUBNORMALS;
    if (always_rounds(&problem)) {
        /* Its tolerance would hide the loss of the least of them. */
        recipe->levels = (uint32_t)(rb_precision_mask(recipe->type) >> 1);
        recipe->both_signs = false;
    }
    return problem;
}

static rb_problem background_of(const struct special *special, const rb_problem *plain) {
    switch (special->background) {
    case MIXED:
        /* Only among zeros does a NaN or an infinity decide `any`. */
        return is_logical(plain) && plain->operation->direction > 0 ? constant(*plain, ZERO)
                                                                    : mixed(*plain, true);
    case SUBNORMALS: return subnormals(plain);
    case OFFSET:
    case FAR_OFFSET:
    case HUGE_VALUES:
    case TINY_VALUES: return cluster(*plain, special->background);
    default: return constant(*plain, special->background);
    }
}

/* The middle differs from row to row. */
static int64_t special_place(unsigned place, int64_t length, uint64_t turn) {
    if (place != MIDDLE) {
        return place == FIRST ? 0 : length - 1;
    }
    return turn ? (int64_t)(rb_random_at(0, turn) % (uint64_t)length) : length * 2 / 5;
}

/* Some rows are left plain, which shows a value that leaks into a neighbour. */
static rb_problem special_problem(const struct special *special, const rb_problem *plain,
                                  rb_array *storage, int64_t pass) {
    rb_problem problem = background_of(special, plain);
    const rb_geometry *shape = &problem.shape;
    bool has_room = special->places && shape->n > 0;
    for (int64_t row = shape->rows - 1; row >= 0 && has_room; row--) {
        const uint64_t from_end = (uint64_t)(shape->rows - 1 - row);
        const int64_t length = rb_shape_row_length(shape, row);
        int64_t turn = 0;
        for (unsigned place = FIRST; place <= LAST && length > 0 && from_end % 3 != 1; place *= 2) {
            if ((special->places & place) && (!special->one_at_a_time || turn++ == pass)) {
                const value which =
                    special->last && place == LAST ? special->last : special->planted;
                const rb_position at = {row, special_place(place, length, from_end)};
                has_room =
                    rb_set_element(&problem, storage, at, bits_of(problem.recipe.type, which));
            }
        }
    }
    return problem;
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
    rb_problem problem = constant(*plain, ZERO);
    problem.recipe.fill = negates ? rb_negated(type, loser) : loser;
    /* Not at either end, where a tie may go to it. */
    rb_set_in_each_row(&problem, storage, 3, negates ? rb_negated(type, winner) : winner);
    return problem;
}

/* A few probes add up exactly, but not when a broadcast repeats them. */
static rb_problem blank_for_probes(const rb_problem *plain) {
    rb_problem problem = rb_blank_problem(plain);
    problem.is_proof = !rb_shape_is_broadcast(&problem.shape);
    return problem;
}

static rb_problem lone_term(const rb_problem *plain, rb_array *storage) {
    rb_problem problem = blank_for_probes(plain);
    rb_set_in_each_row(&problem, storage, 3,
                       plain->operation->data->probe(&problem, 1, true, plain->recipe.seed));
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
    rb_problem problem = constant(*plain, from_top ? HIGHEST : ZERO);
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
static rb_problem sparse_blank(const rb_problem *plain) {
    rb_problem problem = blank_for_probes(plain);
    /* One element settles `any` and `all`, and would hide the others. */
    for (size_t i = 0; i < (is_logical(plain) ? 1 : SPARSE_PLACES); i++) {
        uint64_t random = i;
        uint64_t bits = problem.recipe.fill;
        /* A probe may be blank by chance, or always where a type has no other value to spare. */
        for (int tries = 0; tries < 64 && bits == problem.recipe.fill; tries++) {
            bits = plain->operation->data->probe(&problem, SPARSE_PLACES, i == 0,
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
    case RB_PATTERN_PROOF: return proof_of(made, false, pass);
    case RB_PATTERN_SIGNED_PROOF: return proof_of(made, true, pass);
    case RB_PATTERN_NEEDLE: return rb_needle_problem(problem, storage, pass);
    case RB_PATTERN_BALANCED: return rb_balanced_problem(problem, storage, pass);
    case RB_PATTERN_LAST_BIT:
        return made.operation->picks ? close_winner(problem, storage, pass)
                                     : lone_term(problem, storage);
    case RB_PATTERN_LARGE_TOTAL: return constant(made, pass ? LOWEST : HIGHEST);
    case RB_PATTERN_SPARSE: return made.operation->picks ? sparse(problem) : sparse_blank(problem);
    case RB_PATTERN_CHANGING:
        made.recipe.seed = rb_random_at(made.recipe.seed, (uint64_t)pass);
        return proof_of(made, false, made.operation->data ? pass % rb_proof_passes(&made) : 0);
    default:
        if (pattern >= RB_FIRST_SPECIAL_PATTERN) {
            return special_problem(&specials[pattern - RB_FIRST_SPECIAL_PATTERN], problem, storage,
                                   pass);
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
    if (problem->file) {
        return *problem;
    }
    rb_problem made = generated(pattern, problem, storage, pass);
    /* A broadcast raises one factor to a power, which rounds. */
    if (made.operation->outputs[0].bound.may_leave_range && rb_shape_is_broadcast(&made.shape)) {
        made.is_proof = false;
    }
    return made;
}

static bool is_infinity(value which) {
    return which == PLUS_INFINITY || which == MINUS_INFINITY;
}

static bool can_hold(rb_type type, const struct special *special) {
    if (is_infinity(special->background) || is_infinity(special->planted)) {
        return rb_has_infinity(type);
    }
    if (special->background == OFFSET || special->background == FAR_OFFSET) {
        return rb_precision(type) >= rb_precision(RB_F32);
    }
    if (special->background == HUGE_VALUES || special->background == TINY_VALUES) {
        return rb_has_long_exponent(type);
    }
    return rb_is_float(type) || special->for_integers_too;
}

/* A user's own reference can say what NaN, infinities and zeros give. At the ends of a type's
 * range, the order of work decides that. */
static bool suits_operator(const struct special *special, const rb_problem *problem) {
    if (problem->operation->data) {
        return !special->is_on_request ||
               rb_lists_word(problem->operation->hard_cases, special->name);
    }
    const value hay = special->background;
    return problem->operation->user->has_reference && special->planted != LEAST_POSITIVE &&
           (hay == MIXED || (hay >= ZERO && hay <= ONE));
}

/* The proofs of a sum cover every element, unless the rounding of its result hides one. */
enum { NEEDLES_FOR_A_SUM = 2 };
bool rb_is_only_for_narrow_results(int pattern, const rb_problem *problem, int64_t pass) {
    return pattern == RB_PATTERN_NEEDLE && pass >= NEEDLES_FOR_A_SUM && problem->operation->adds;
}

/* A pass costs its elements, and a call's overhead. */
static int64_t needle_passes(const rb_problem *problem, bool quick) {
    const int64_t affordable = (quick ? 1 << 21 : 1 << 24) / (problem->shape.n + (1 << 13));
    const int64_t fewest = (quick ? 11 : 32) / problem->shape.rows + 1;
    const int64_t most = affordable + fewest;
    return rb_needle_passes(problem) < most ? rb_needle_passes(problem) : most;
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
    if (pattern >= RB_FIRST_SPECIAL_PATTERN) {
        const struct special *special = &specials[pattern - RB_FIRST_SPECIAL_PATTERN];
        if (!can_hold(problem->recipe.type, special) || !suits_operator(special, problem)) {
            return 0;
        }
        return special->one_at_a_time ? __builtin_popcount(special->places) : 1;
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
