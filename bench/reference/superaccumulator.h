/* Exact sums of doubles and of their products. */
#pragma once

#include "model/scalar.h"

__extension__ typedef __int128 rb_int128;

/* Limb k has the weight 2^(32k - RB_LEAST_EXPONENT), which reaches from below the square of the
 * least double to past that of the largest sum. A term fills 85 of a limb's 128 bits, so 2^42 of
 * them fit without a carry. */
enum { RB_LEAST_EXPONENT = 70 * 32, RB_LIMBS = 148 };

typedef struct rb_superaccumulator {
    double short_sum; /* the sum for as long as no addition has rounded; then the limbs take over */
    int first, end;   /* limbs outside this range count as zero, whatever they hold */
    bool has_nan, has_plus_infinity, has_minus_infinity;
    rb_int128 limbs[RB_LIMBS];
} rb_superaccumulator;

/* Taking the larger term from a rounded sum is exact, so it shows any rounding. */
static inline bool rb_adds_exactly(double a, double b) {
    const double total = a + b;
    return total - a == b && total - b == a;
}

static inline void rb_exact_clear(rb_superaccumulator *sum) {
    sum->short_sum = 0;
    sum->first = sum->end = 0;
    sum->has_nan = sum->has_plus_infinity = sum->has_minus_infinity = false;
}

void rb_exact_add(rb_superaccumulator *sum, double value, int64_t times);
void rb_exact_add_product(rb_superaccumulator *sum, double x, double y, int64_t times);
/* Far quicker than one at a time. Overwrites the terms, and returns about the sum of their
 * magnitudes. */
double rb_exact_add_all(rb_superaccumulator *sum, double *terms, int count);
void rb_exact_merge(rb_superaccumulator *sum, const rb_superaccumulator *other);

/* The bits of the nearest RB_F32 or RB_F64, with ties to even. */
uint64_t rb_exact_round(const rb_superaccumulator *sum, rb_type type);

/* False unless the sum is exactly high + low. */
bool rb_exact_split(const rb_superaccumulator *sum, double *high, double *low);

/* To 64 bits, in a type whose range holds any sum. */
long double rb_exact_value(const rb_superaccumulator *sum);

/* count * squares - sum^2, which cancels exactly before it is rounded. Both must be finite, and
 * `sum` must have had no product added. */
long double rb_exact_scatter(const rb_superaccumulator *sum, const rb_superaccumulator *squares,
                             int64_t count);
