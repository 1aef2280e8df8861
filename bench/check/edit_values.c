#include "check/edit_values.h"

/* A term may outweigh this many others. One near 2^24 of them would stall an f32 accumulator. */
static const double heaviest_term = 0x1p21;
static const double share_of_sum = 0x1p-4;

enum { MOST_RANKS = 60 };

/* Above 0, and up to 1. */
static double fraction(uint64_t random) {
    return (double)((random >> 40) + 1) * 0x1p-24;
}

static double largest_finite(rb_type type) {
    return rb_real_of(type, rb_highest_bits(type));
}

static double heavy_term(const rb_fold *row, uint64_t random) {
    const rb_problem *problem = row->problem;
    const rb_type result = rb_result_type(problem->recipe.type, problem->op);
    const double sum = row->scales[0] > 0 ? row->scales[0] : 1;
    const double exact_counts = ldexp(1, rb_precision(result));
    double room =
        sum * fmin(fmax(share_of_sum, 1 / (double)row->count), heaviest_term / (double)row->count);
    room = fmin(room, fmax(largest_finite(result) / 2 - sum, 0));
    /* A count that even one accumulator gets right must stay such a count. */
    const bool is_count = !row->has_fraction && sum <= exact_counts;
    const double term = (is_count ? fmin(room, exact_counts - sum) : room) * fraction(random);
    const double element = rb_squares(problem->op) ? sqrt(term) : term;
    return fmin(is_count ? floor(element) : element, largest_finite(problem->recipe.type));
}

static uint64_t better_integer(const rb_fold *row, bool may_be_negative, uint64_t random) {
    const rb_type type = row->problem->recipe.type;
    const uint64_t best = rb_extended(type, row->bits);
    if (rb_seeks_largest(row->problem->op)) {
        const uint64_t room = rb_highest_bits(type) - best;
        return room ? best + 1 + random % room : best;
    }
    const uint64_t room = best + (may_be_negative ? rb_sign_bit(type) : 0);
    return room ? best - 1 - random % room : best;
}

static double better_real(const rb_fold *row, bool may_be_negative, uint64_t random) {
    const rb_type type = row->problem->recipe.type;
    const double best = rb_real_of(type, row->bits);
    const double least_step =
        ldexp(fabs(best), 1 - rb_precision(type)); /* or it is truncated away */
    const double step = fmax((fabs(best) + 1) * fraction(random), least_step);
    if (rb_seeks_largest(row->problem->op)) {
        return fmin(best + step, largest_finite(type));
    }
    return may_be_negative ? fmax(best - step, -largest_finite(type)) : best * fraction(random);
}

bool rb_moving_element(const rb_fold *row, uint64_t random, uint64_t *bits) {
    const rb_problem *problem = row->problem;
    const rb_type type = problem->recipe.type;
    const uint32_t holds = rb_problem_holds(problem);
    const bool may_be_negative = (holds & RB_HOLDS_NEGATIVE) != 0;
    switch (rb_op_kind_of(problem->op)) {
    case RB_KIND_ADDITION:
        *bits = rb_is_float(type) ? rb_bits_of(type, heavy_term(row, random))
                                  : rb_uniform_bits(type, random);
        break;
    case RB_KIND_EXTREME:
    case RB_KIND_ARG_EXTREME:
        *bits = rb_is_float(type) ? rb_bits_of(type, better_real(row, may_be_negative, random))
                                  : better_integer(row, may_be_negative, random);
        break;
    case RB_KIND_USER: return false;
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
    const bool largest = rb_seeks_largest(problem->op);
    if (rb_is_bool(type)) {
        return largest ? rank : 1 - rank;
    }
    return rb_bits_of(type, (double)(1 + (largest ? rank : 2 * ranks_of(type) - rank)));
}

rb_problem rb_blank_problem(const rb_problem *problem) {
    rb_problem blank = *problem;
    blank.file = NULL;
    blank.is_proof = true;
    blank.recipe = (rb_recipe){.type = problem->recipe.type,
                               .kind = RB_CONSTANT,
                               .count = problem->recipe.count,
                               .fill = rb_seeks_extreme(problem->op) ? ranked(problem, 0) : 0};
    return blank;
}

static uint64_t proof_extreme(const rb_problem *blank, bool wins, uint64_t random) {
    if (rb_is_bool(blank->recipe.type)) {
        return ranked(blank, wins && random % 2); /* or every edit would have the same answer */
    }
    const uint64_t ranks = ranks_of(blank->recipe.type);
    return ranked(blank, 1 + random % ranks + (wins ? ranks : 0));
}

static uint64_t proof_term(const rb_problem *blank, int terms, uint64_t random) {
    const rb_type type = blank->recipe.type;
    if (!rb_is_float(type)) {
        /* Never zero, unless that would leave a single value. */
        return rb_uniform_bits(type, random) | !rb_is_bool(type);
    }
    const int room = rb_precision(rb_result_type(type, blank->op)) - ilogb(terms);
    const int width = (int)fmin(rb_squares(blank->op) ? room / 2 : room, rb_precision(type));
    /* The first and the last bit are set, so it fits in no narrower float. */
    const uint64_t significand = random >> (64 - width) | (uint64_t)1 << (width - 1) | 1;
    return rb_bits_of(type, ldexp((double)significand, -width));
}

uint64_t rb_proof_element(const rb_problem *blank, int terms, bool wins, uint64_t random) {
    switch (rb_op_kind_of(blank->op)) {
    case RB_KIND_ADDITION: return proof_term(blank, terms, random);
    case RB_KIND_EXTREME:
    case RB_KIND_ARG_EXTREME: return proof_extreme(blank, wins, random);
    case RB_KIND_USER: break;
    }
    return 0;
}
