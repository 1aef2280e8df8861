#include "ops/terms.h"

/* A term may outweigh this many others. Nearer 2^24, it would stall an f32 accumulator. */
static const double heaviest_term = 0x1p16;
static const double share_of_sum = 0x1p-4;

/* A proof allows this many roundings of the result, whatever else holds. */
enum { LEAST_ROUNDINGS = 8 };

/* Overwrites the terms. */
static double add_terms(rb_superaccumulator *sum, double *terms, const rb_batch *batch) {
    if (batch->count > 1) {
        return rb_exact_add_all(sum, terms, batch->count);
    }
    rb_exact_add(sum, terms[0], batch->times);
    return fabs(terms[0]) * (double)batch->times;
}

/* A 64-bit integer is more than a double holds. It is its nearest double, and this. */
static double remainder_of(const rb_batch *batch, int input, int k) {
    if (rb_precision(batch->type) <= rb_precision(RB_F64)) {
        return 0;
    }
    const uint64_t bits = batch->bits[input][k];
    const rb_int128 integer = rb_has_negatives(batch->type) ? (rb_int128)(int64_t)bits : bits;
    return (double)(int64_t)(integer - (rb_int128)batch->reals[input][k]);
}

double rb_add_elements(rb_superaccumulator *sum, const rb_batch *batch) {
    double terms[RB_BATCH];
    if (rb_precision(batch->type) > rb_precision(RB_F64)) {
        terms[0] = 0;
        for (int k = 0; k < batch->count; k++) {
            terms[k] = remainder_of(batch, 0, k);
        }
        add_terms(sum, terms, batch);
    }
    terms[0] = batch->reals[0][0];
    for (int k = 1; k < batch->count; k++) {
        terms[k] = batch->reals[0][k];
    }
    return add_terms(sum, terms, batch);
}

double rb_add_products(rb_superaccumulator *sum, const rb_batch *batch, int other) {
    const double *x = batch->reals[0];
    const double *y = batch->reals[other];
    if (2 * rb_precision(batch->type) <= rb_precision(RB_F64)) {
        double terms[RB_BATCH];
        terms[0] = x[0] * y[0];
        for (int k = 1; k < batch->count; k++) {
            terms[k] = x[k] * y[k];
        }
        return add_terms(sum, terms, batch);
    }
    double magnitudes = 0;
    for (int k = 0; k < batch->count; k++) {
        const double x_rest = remainder_of(batch, 0, k);
        const double y_rest = remainder_of(batch, other, k);
        rb_exact_add_product(sum, x[k], y[k], batch->times);
        if (x_rest != 0 || y_rest != 0) {
            rb_exact_add_product(sum, x[k], y_rest, batch->times);
            rb_exact_add_product(sum, x_rest, y[k], batch->times);
            rb_exact_add_product(sum, x_rest, y_rest, batch->times);
        }
        magnitudes += fabs(x[k] * y[k]);
    }
    return magnitudes * (double)batch->times;
}

double rb_add_magnitudes(rb_superaccumulator *sum, const rb_batch *batch) {
    double terms[RB_BATCH];
    terms[0] = fabs(batch->reals[0][0]);
    for (int k = 1; k < batch->count; k++) {
        terms[k] = fabs(batch->reals[0][k]);
    }
    return add_terms(sum, terms, batch);
}

void rb_merge_sums(rb_fold *fold, const rb_fold *later) {
    fold->bits += later->bits;
    fold->magnitudes += later->magnitudes;
    fold->has_fraction |= later->has_fraction;
    rb_exact_merge(&fold->sum, &later->sum);
    rb_exact_merge(&fold->squares, &later->squares);
}

/* An edit's fractions are alike, or all edits of many terms would have about the same sum. */
rb_weight rb_weigh(const rb_change *change) {
    const rb_fold *row = change->row;
    const double others =
        fmin((double)row->problem->shape.n / (double)change->count, (double)row->count);
    return (rb_weight){fmin(fmax(share_of_sum * others, 1), heaviest_term),
                       rb_fraction((uint64_t)change->edit * 0x9e3779b97f4a7c15U) *
                           (3 + rb_fraction(change->random)) / 4};
}

uint64_t rb_heavy_term(const rb_change *change) {
    const rb_fold *row = change->row;
    const rb_operation *operation = row->problem->operation;
    const rb_type type = row->problem->recipe.type;
    if (!rb_is_float(type)) {
        return rb_uniform_bits(type, change->random);
    }
    const rb_weight heavy = rb_weigh(change);
    const double sum = row->magnitudes > 0 ? row->magnitudes : 1;
    const double exact_counts = ldexp(1, rb_precision(row->result_type));
    /* A count that even one accumulator gets right must stay such a count. */
    const bool is_count = operation->adds && !row->has_fraction && sum <= exact_counts;
    const double most = is_count ? exact_counts : rb_largest_finite(row->result_type) / 2;
    const double room =
        fmin(sum / (double)row->count * heavy.most, fmax(most - sum, 0) / (double)change->count);
    const double largest = rb_largest_finite(type);
    const double element = operation->squares ? sqrt(fmin(room, largest * largest) * heavy.fraction)
                                              : fmin(room, largest) * heavy.fraction;
    return rb_bits_of(type, is_count ? floor(element) : element);
}

uint64_t rb_marker_term(const rb_problem *background, int terms, bool wins, uint64_t random) {
    (void)wins;
    const rb_type type = background->recipe.type;
    if (!rb_is_float(type)) {
        /* Never zero, unless that would leave a single value. */
        return rb_uniform_bits(type, random) | !rb_is_bool(type);
    }
    const int room = rb_precision(rb_accumulator_type(background)) - ilogb(terms);
    const bool is_halved = background->operation->adds && background->operation->squares;
    const int width = (int)fmin(is_halved ? room / 2 : room, rb_precision(type));
    /* The first and the last bit are set, so it fits in no narrower float. */
    const uint64_t significand = random >> (64 - width) | (uint64_t)1 << (width - 1) | 1;
    return rb_bits_of(type, ldexp((double)significand, -width));
}

/* A proof needs just over half of the digits, which for f32 is more than f16 has. It never allows
 * as much as half a step. */
double rb_scale_of(const rb_problem *problem, rb_real_result result) {
    const double rounding = rb_rounding_of(problem);
    /* A result that underflows is rounded as coarsely as the least normal number. */
    result.scale += rb_least_normal(rb_accumulator_type(problem));
    if (!problem->is_proof) {
        return (double)result.scale;
    }
    long double allowed = sqrt(rounding) / 2 * result.scale;
    if (problem->recipe.kind == RB_SPACED_STEPS && result.least_change / 2 < allowed) {
        allowed = fmaxl(result.least_change / 2, LEAST_ROUNDINGS * rounding * fabsl(result.value));
    }
    return (double)allowed;
}

void rb_give_real(const rb_fold *fold, rb_real_result result, int field, void *value,
                  double *scales) {
    const rb_type type = fold->result_type;
    const double rounded = type == RB_F32 ? (float)result.value : (double)result.value;
    rb_store_bits(type, value, field, rb_bits_of(type, rounded));
    scales[field] = rb_scale_of(fold->problem, result);
}

const char rb_exponentials_overflow[] =
    "exponentials overflow or underflow: take the largest element from each first";

const char *rb_cause_in_limits(const rb_problem *problem, uint32_t holds, double got) {
    if (problem->shape.n == 0) {
        return "no elements give NaN for a mean or a variance, 0 for a norm and -inf for logsumexp";
    }
    return (holds & RB_HOLDS_INFINITY) && isnan(got)
               ? "an infinity is taken from itself, or is multiplied by zero"
               : NULL;
}
