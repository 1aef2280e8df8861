/* Exact sums of doubles and of their squares, in integer arithmetic. */
#pragma once

#include "device/scalar.h"

__extension__ typedef __int128 rb_int128;

/* Limb k has the weight 2^(32k - RB_LEAST_EXPONENT), which reaches from the square of the least
 * double to past that of the largest. A term fills 85 of a limb's 128 bits, so 2^42 of them fit
 * without a carry. */
enum { RB_LEAST_EXPONENT = 2148, RB_LIMBS = 140 };

typedef struct rb_superaccumulator {
    int first, end; /* limbs outside this range count as zero, whatever they hold */
    bool has_nan, has_plus_infinity, has_minus_infinity;
    rb_int128 limbs[RB_LIMBS];
} rb_superaccumulator;

void rb_exact_clear(rb_superaccumulator *sum);
void rb_exact_add(rb_superaccumulator *sum, double value, int64_t times);
void rb_exact_add_square(rb_superaccumulator *sum, double value, int64_t times);
void rb_exact_merge(rb_superaccumulator *sum, const rb_superaccumulator *other);

/* The bits of the nearest RB_F32 or RB_F64, with ties to even. */
uint64_t rb_exact_round(const rb_superaccumulator *sum, rb_type type);
