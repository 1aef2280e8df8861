#include "check/edit_values.h"

/* A term may outweigh this many others. One near 2^24 of them would stall an f32 accumulator. */
static const double heaviest_term = 0x1p21;
static const double share_of_sum = 0x1p-4;

/* The extremes' proof elements are small whole numbers, which every type holds. */
enum { RANKS = 60, HIGHEST_RANK = 2 * RANKS + 2 };

/* Above 0, and up to 1. */
static double fraction(uint64_t random) {
    return (double)((random >> 40) + 1) * 0x1p-24;
}

static double largest_finite(rb_type type) {
    return rb_real_of(type, rb_bits_of(type, INFINITY) - 1);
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
    const double element = problem->op == RB_SUMSQ ? sqrt(term) : term;
    return fmin(is_count ? floor(element) : element, largest_finite(problem->recipe.type));
}

static uint64_t better_integer(const rb_fold *row, bool may_be_negative, uint64_t random) {
    const rb_type type = row->problem->recipe.type;
    const uint64_t best = (uint64_t)rb_integer_of(type, row->bits);
    if (rb_seeks_largest(row->problem->op)) {
        const uint64_t room = rb_sign_bit(type) - 1 - best;
        return room ? best + 1 + random % room : best;
    }
    const uint64_t room = best + (may_be_negative ? rb_sign_bit(type) : 0);
    return room ? best - 1 - random % room : best;
}

static double better_real(const rb_fold *row, bool may_be_negative, uint64_t random) {
    const rb_type type = row->problem->recipe.type;
    const double best = rb_real_of(type, row->bits);
    const double step = (fabs(best) + 1) * fraction(random);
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
    if (RB_BIT(problem->op) & RB_SUMS) {
        *bits = rb_is_float(type) ? rb_bits_of(type, heavy_term(row, random))
                                  : rb_uniform_bits(type, random);
    } else {
        *bits = rb_is_float(type) ? rb_bits_of(type, better_real(row, may_be_negative, random))
                                  : better_integer(row, may_be_negative, random);
    }
    /* The strategy was planned for what the input holds. */
    return (rb_scalar_holds(type, *bits) & ~holds) == 0;
}

static uint64_t ranked(const rb_problem *problem, uint64_t rank) {
    return rb_bits_of(problem->recipe.type,
                      (double)(rb_seeks_largest(problem->op) ? rank : HIGHEST_RANK - rank));
}

rb_problem rb_blank_problem(const rb_problem *problem) {
    rb_problem blank = *problem;
    blank.file = NULL;
    blank.is_proof = true;
    blank.recipe = (rb_recipe){.type = problem->recipe.type,
                               .kind = RB_CONSTANT,
                               .count = problem->recipe.count,
                               .fill = RB_BIT(problem->op) & RB_SUMS ? 0 : ranked(problem, 1)};
    return blank;
}

uint64_t rb_proof_element(const rb_problem *blank, int terms, bool wins, uint64_t random) {
    const rb_type type = blank->recipe.type;
    if (!(RB_BIT(blank->op) & RB_SUMS)) {
        return ranked(blank, 2 + random % RANKS + (wins ? RANKS : 0));
    }
    if (!rb_is_float(type)) {
        return rb_uniform_bits(type, random) | 1;
    }
    const int room = rb_precision(rb_result_type(type, blank->op)) - ilogb(terms);
    const int width = (int)fmin(blank->op == RB_SUMSQ ? room / 2 : room, rb_precision(type));
    /* The first and the last bit are set, so it fits in no narrower float. */
    const uint64_t significand = random >> (64 - width) | (uint64_t)1 << (width - 1) | 1;
    return rb_bits_of(type, ldexp((double)significand, -width));
}
