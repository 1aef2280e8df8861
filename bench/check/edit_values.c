#include "check/edit_values.h"

/* A term may outweigh this many others. Nearer 2^24, it would stall an f32 accumulator. */
static const double heaviest_term = 0x1p16;
static const double share_of_sum = 0x1p-4;

enum { MOST_RANKS = 60, ELEMENTS_TO_ONE_MOVED = 1024 };
/* Of the rows of `any` or `all` that are timed, at most one in this many can be cut short. */
enum { ROWS_TO_ONE_SETTLED = 32 };

/* Above 0, and up to 1. */
static double fraction(uint64_t random) {
    return (double)((random >> 40) + 1) * 0x1p-24;
}

static double largest_finite(rb_type type) {
    return rb_real_of(type, rb_highest_bits(type));
}

int64_t rb_moving_count(const rb_problem *problem, int edit) {
    if (problem->op == RB_USER_OP || !rb_may_round(problem)) {
        return 1;
    }
    const int64_t count = problem->shape.n / ELEMENTS_TO_ONE_MOVED + 1;
    const int64_t most = RB_FEW_OUTPUTS >> 2 * (edit % 5);
    return count < most ? count : most;
}

/* The size of a new term. */
typedef struct weight {
    double terms;    /* in the edit */
    double most;     /* in mean terms of its row */
    double fraction; /* of that, or of whatever else limits it */
} weight;

/* An edit's fractions are alike, or all edits of many terms would have about the same sum. */
static weight weigh(const rb_fold *row, int edit, uint64_t random) {
    const double terms = (double)rb_moving_count(row->problem, edit);
    const double others = fmin((double)row->problem->shape.n / terms, (double)row->count);
    return (weight){terms, fmin(fmax(share_of_sum * others, 1), heaviest_term),
                    fraction((uint64_t)edit * 0x9e3779b97f4a7c15U) * (3 + fraction(random)) / 4};
}

static double heavy_term(const rb_fold *row, weight heavy) {
    const rb_problem *problem = row->problem;
    const rb_type result = rb_result_type(problem->recipe.type, problem->op);
    const double sum = row->magnitudes > 0 ? row->magnitudes : 1;
    const double exact_counts = ldexp(1, rb_precision(result));
    /* A count that even one accumulator gets right must stay such a count. */
    const bool is_count = rb_adds(problem->op) && !row->has_fraction && sum <= exact_counts;
    const double most = is_count ? exact_counts : largest_finite(result) / 2;
    const double room =
        fmin(sum / (double)row->count * heavy.most, fmax(most - sum, 0) / heavy.terms);
    const double largest = largest_finite(problem->recipe.type);
    const double element = rb_multiplies(problem->op)
                               ? sqrt(fmin(room, largest * largest) * heavy.fraction)
                               : fmin(room, largest) * heavy.fraction;
    return is_count ? floor(element) : element;
}

/* The terms of a variance are squared deviations. Constant data gets some as large as its mean. */
static double heavy_deviation(const rb_fold *row, weight heavy) {
    const long double count = (long double)row->count;
    const long double mean = rb_exact_value(&row->sum) / count;
    if (!isfinite(mean)) {
        return 0;
    }
    const long double spread =
        sqrtl(rb_exact_scatter(&row->sum, &row->squares, row->count)) / count;
    const long double unit = spread > 0 ? spread : fabsl(mean);
    const long double room =
        fminl(unit * sqrt(heavy.most), largest_finite(row->problem->recipe.type) - mean);
    return (double)(mean + room * sqrt(heavy.fraction));
}

/* An extreme to beat. */
typedef struct record {
    rb_type type;
    uint64_t bits;
    bool largest, may_be_negative;
} record;

static uint64_t better_integer(record old, uint64_t random) {
    const uint64_t best = rb_extended(old.type, old.bits);
    if (old.largest) {
        const uint64_t room = rb_highest_bits(old.type) - best;
        return room ? best + 1 + random % room : best;
    }
    const uint64_t room = best + (old.may_be_negative ? rb_sign_bit(old.type) : 0);
    return room ? best - 1 - random % room : best;
}

static double better_real(record old, uint64_t random) {
    const rb_type type = old.type;
    const double best = rb_real_of(type, old.bits);
    const double least_step =
        ldexp(fabs(best), 1 - rb_precision(type)); /* or it is truncated away */
    const double step = fmax((fabs(best) + 1) * fraction(random), least_step);
    if (old.largest) {
        return fmin(best + step, largest_finite(type));
    }
    return old.may_be_negative ? fmax(best - step, -largest_finite(type)) : best * fraction(random);
}

static uint64_t better(record old, uint64_t random) {
    return rb_is_float(old.type) ? rb_bits_of(old.type, better_real(old, random))
                                 : better_integer(old, random);
}

/* Its exponential is a heavy term. A narrow type's steps may be too coarse for that, and then it
 * beats the largest element by a few of them. */
static double heavy_exponent(const rb_fold *row, weight heavy) {
    const rb_type type = row->problem->recipe.type;
    const double of_mean = row->top + log((1 + (double)row->rest) / (double)row->count);
    const double step = ldexp(fabs(row->top), 2 - rb_precision(type));
    const double element =
        step > 1 ? row->top + step * heavy.fraction : of_mean + log1p(heavy.most * heavy.fraction);
    return fmin(element, largest_finite(type));
}

static uint64_t other_truth(const rb_problem *problem, int edit, uint64_t old) {
    const rb_type type = problem->recipe.type;
    if (!rb_is_logical(problem->op)) {
        return rb_bits_of(type, rb_is_zero(type, old));
    }
    const int64_t edits_to_one = (ROWS_TO_ONE_SETTLED - 1) / problem->shape.rows + 1;
    return edit % edits_to_one ? old
                               : rb_bits_of(type, rb_op_variant_of(problem->op) == RB_VARIANT_ANY);
}

bool rb_moving_element(const rb_fold *row, uint32_t holds, int edit, uint64_t old, uint64_t random,
                       uint64_t *bits) {
    const rb_problem *problem = row->problem;
    const rb_type type = problem->recipe.type;
    record best = {type, row->bits, !rb_seeks_smallest(problem->op), holds & RB_HOLDS_NEGATIVE};
    const weight heavy = weigh(row, edit, random);
    switch (rb_op_kind_of(problem->op)) {
    case RB_KIND_USER: return false;
    case RB_KIND_ADDITION:
    case RB_KIND_DOT:
    case RB_KIND_MEAN:
    case RB_KIND_NORM:
        *bits = rb_is_float(type) ? rb_bits_of(type, heavy_term(row, heavy))
                                  : rb_uniform_bits(type, random);
        break;
    case RB_KIND_MOMENTS:
        *bits = rb_is_float(type) ? rb_bits_of(type, heavy_deviation(row, heavy))
                                  : rb_uniform_bits(type, random);
        break;
    case RB_KIND_LOG_SUM:
        *bits =
            rb_is_float(type) ? rb_bits_of(type, heavy_exponent(row, heavy)) : better(best, random);
        break;
    case RB_KIND_EXTREME:
    case RB_KIND_ARG_EXTREME: *bits = better(best, random); break;
    case RB_KIND_MAGNITUDE:
        /* Nothing beats the magnitude of the lowest integer, which has the same bits. */
        *bits = best.bits & rb_sign_bit(type) ? best.bits : better(best, random);
        break;
    case RB_KIND_RANGE:
        best.largest = edit % 2;
        best.bits = best.largest ? row->far_bits : row->bits;
        *bits = better(best, random);
        break;
    case RB_KIND_TRUTH: *bits = other_truth(problem, edit, old); break;
    }
    /* The strategy was planned for what the input holds. */
    return (rb_scalar_holds(type, *bits) & ~holds) == 0;
}

/* The extremes' proof elements are small whole numbers: above the blank's rank 0 come this many
 * ranks that lose, then as many that win. bool has room for neither. */
static uint64_t ranks_of(rb_type type) {
    const uint64_t room = rb_precision_mask(type) / 2;
    return room < MOST_RANKS ? room : MOST_RANKS;
}

static uint64_t ranked(const rb_problem *problem, uint64_t rank) {
    const rb_type type = problem->recipe.type;
    const bool largest = !rb_seeks_smallest(problem->op);
    if (rb_is_bool(type)) {
        return largest ? rank : 1 - rank;
    }
    return rb_bits_of(type, (double)(1 + (largest ? rank : 2 * ranks_of(type) - rank)));
}

static uint64_t blank_bits(const rb_problem *problem) {
    const rb_type type = problem->recipe.type;
    if (rb_op_kind_of(problem->op) == RB_KIND_RANGE) {
        return rb_is_bool(type) ? 0 : ranked(problem, ranks_of(type)); /* with room on both sides */
    }
    if (rb_op_variant_of(problem->op) == RB_VARIANT_ALL) {
        return rb_bits_of(type, 1);
    }
    return rb_seeks_extreme(problem->op) ? ranked(problem, 0) : 0;
}

rb_problem rb_blank_problem(const rb_problem *problem) {
    rb_problem blank = *problem;
    blank.file = NULL;
    blank.is_proof = true;
    blank.recipe = (rb_recipe){.type = problem->recipe.type,
                               .kind = RB_CONSTANT,
                               .count = problem->recipe.count,
                               .fill = blank_bits(problem)};
    return blank;
}

/* Half are the blank's own value, or every edit would have the same answer. */
static uint64_t proof_truth(const rb_problem *blank, bool may_differ, uint64_t random) {
    const uint64_t other = rb_bits_of(blank->recipe.type, blank->recipe.fill == 0);
    return may_differ && random % 2 ? other : blank->recipe.fill;
}

static uint64_t proof_extreme(const rb_problem *blank, bool wins, uint64_t random) {
    if (rb_is_bool(blank->recipe.type)) {
        return proof_truth(blank, wins, random);
    }
    const uint64_t ranks = ranks_of(blank->recipe.type);
    if (rb_op_kind_of(blank->op) != RB_KIND_RANGE) {
        return ranked(blank, 1 + random % ranks + (wins ? ranks : 0));
    }
    /* Those that lose lie within half the ranks of the blank, on either side. */
    const uint64_t near = ranks / 2;
    const uint64_t distance = wins ? near + 1 + random % (ranks - near) : random % (near + 1);
    return ranked(blank, random >> 63 ? ranks + distance : ranks - distance);
}

static uint64_t proof_term(const rb_problem *blank, int terms, uint64_t random) {
    const rb_type type = blank->recipe.type;
    if (!rb_is_float(type)) {
        /* Never zero, unless that would leave a single value. */
        return rb_uniform_bits(type, random) | !rb_is_bool(type);
    }
    const int room = rb_precision(rb_result_type(type, blank->op)) - ilogb(terms);
    const bool is_halved = rb_adds(blank->op) && rb_multiplies(blank->op);
    const int width = (int)fmin(is_halved ? room / 2 : room, rb_precision(type));
    /* The first and the last bit are set, so it fits in no narrower float. */
    const uint64_t significand = random >> (64 - width) | (uint64_t)1 << (width - 1) | 1;
    return rb_bits_of(type, ldexp((double)significand, -width));
}

/* Beside these, the exponentials of 2^40 zeros are lost. They are close together, so each counts,
 * but for one that may outweigh the rest. */
static uint64_t proof_exponent(const rb_problem *blank, bool wins, uint64_t random) {
    const rb_type type = blank->recipe.type;
    if (rb_is_bool(type)) {
        return proof_truth(blank, true, random);
    }
    return rb_bits_of(type,
                      48 + ldexp((double)(random >> 11), -53) * (wins && random % 2 ? 32 : 2));
}

uint64_t rb_proof_element(const rb_problem *blank, int terms, bool wins, uint64_t random) {
    switch (rb_op_kind_of(blank->op)) {
    case RB_KIND_ADDITION:
    case RB_KIND_DOT:
    case RB_KIND_MEAN:
    case RB_KIND_MOMENTS:
    case RB_KIND_NORM: return proof_term(blank, terms, random);
    case RB_KIND_LOG_SUM: return proof_exponent(blank, wins, random);
    case RB_KIND_EXTREME:
    case RB_KIND_ARG_EXTREME:
    case RB_KIND_MAGNITUDE:
    case RB_KIND_RANGE: return proof_extreme(blank, wins, random);
    case RB_KIND_TRUTH: return proof_truth(blank, wins || !rb_is_logical(blank->op), random);
    case RB_KIND_USER: break;
    }
    return 0;
}
