#include "check/superaccumulator.h"

__extension__ typedef unsigned __int128 rb_uint128;

enum { DIGIT_BITS = 32, FRACTION_BITS = 52, CARRY_DIGITS = 4 };

void rb_exact_clear(rb_superaccumulator *sum) {
    sum->first = sum->end = 0;
    sum->has_nan = sum->has_plus_infinity = sum->has_minus_infinity = false;
}

static void widen_to(rb_superaccumulator *sum, int limb) {
    if (sum->first == sum->end) {
        sum->first = sum->end = limb;
    }
    while (sum->first > limb) {
        sum->limbs[--sum->first] = 0;
    }
    while (sum->end <= limb) {
        sum->limbs[sum->end++] = 0;
    }
}

static inline void add_to_limb(rb_superaccumulator *sum, int limb, rb_int128 amount) {
    if (limb < sum->first || limb >= sum->end) {
        widen_to(sum, limb);
    }
    sum->limbs[limb] += amount;
}

/* Adds mantissa * 2^exponent * times. */
static inline void add_term(rb_superaccumulator *sum, int64_t mantissa, int exponent,
                            int64_t times) {
    const unsigned position = (unsigned)(exponent + RB_LEAST_EXPONENT);
    const rb_int128 term = (rb_int128)mantissa * ((int64_t)1 << position % DIGIT_BITS);
    add_to_limb(sum, (int)(position / DIGIT_BITS), times == 1 ? term : term * times);
}

/* Returns false for a value that adds nothing to the limbs. */
static inline bool split(rb_superaccumulator *sum, double value, int64_t *mantissa, int *exponent) {
    if (!isfinite(value)) {
        sum->has_nan |= isnan(value) != 0;
        sum->has_plus_infinity |= value > 0;
        sum->has_minus_infinity |= value < 0;
        return false;
    }
    const uint64_t bits = rb_bits_of(RB_F64, value);
    const int biased = (int)(bits >> FRACTION_BITS & 0x7ff);
    const int64_t hidden = (int64_t)1 << FRACTION_BITS;
    const int64_t magnitude = (int64_t)(bits & (uint64_t)(hidden - 1)) | (biased ? hidden : 0);
    *mantissa = magnitude * (1 - 2 * (int64_t)(bits >> 63));
    *exponent = (biased ? biased : 1) - 1075;
    return magnitude != 0;
}

void rb_exact_add(rb_superaccumulator *sum, double value, int64_t times) {
    int64_t mantissa = 0;
    int exponent = 0;
    if (split(sum, value, &mantissa, &exponent)) {
        add_term(sum, mantissa, exponent, times);
    }
}

void rb_exact_add_square(rb_superaccumulator *sum, double value, int64_t times) {
    int64_t mantissa = 0;
    int exponent = 0;
    if (split(sum, fabs(value), &mantissa, &exponent)) {
        const rb_int128 square = (rb_int128)mantissa * mantissa;
        add_term(sum, (int64_t)(square & (((int64_t)1 << 53) - 1)), 2 * exponent, times);
        add_term(sum, (int64_t)(square >> 53), 2 * exponent + 53, times);
    }
}

void rb_exact_merge(rb_superaccumulator *sum, const rb_superaccumulator *other) {
    for (int limb = other->first; limb < other->end; limb++) {
        add_to_limb(sum, limb, other->limbs[limb]);
    }
    sum->has_nan |= other->has_nan;
    sum->has_plus_infinity |= other->has_plus_infinity;
    sum->has_minus_infinity |= other->has_minus_infinity;
}

/* Writes the digits of the sum or of its negation. False if that is below zero. */
static bool carry_through(const rb_superaccumulator *sum, bool negate, uint32_t *digits) {
    rb_int128 carry = 0;
    for (int limb = sum->first; limb < sum->end + CARRY_DIGITS; limb++) {
        const rb_int128 amount = limb < sum->end ? sum->limbs[limb] : 0;
        carry += negate ? -amount : amount;
        digits[limb] = (uint32_t)carry;
        carry >>= DIGIT_BITS;
    }
    return carry == 0;
}

/* Rounds window * 2^exponent, where the window has over 64 bits and its last is sticky. */
static uint64_t round_window(rb_uint128 window, int exponent, rb_type type) {
    const int precision = rb_precision(type);
    const int least = 2 - rb_exponent_bias(type) - precision;
    const int length = 128 - __builtin_clzll((uint64_t)(window >> 64));
    const int unit = exponent + length - precision < least ? least : exponent + length - precision;
    const int dropped = unit - exponent;
    if (dropped > length) {
        return 0;
    }
    const rb_uint128 half = (rb_uint128)1 << (dropped - 1);
    const rb_uint128 rest = window & (2 * half - 1);
    uint64_t mantissa = (uint64_t)(window >> dropped);
    mantissa += rest > half || (rest == half && (mantissa & 1));
    /* The hidden bit, and any carry out of the rounding, add to the exponent field. */
    const rb_uint128 bits = ((rb_uint128)(unsigned)(unit - least) << (precision - 1)) + mantissa;
    const uint64_t infinity = rb_bits_of(type, INFINITY);
    return bits < infinity ? (uint64_t)bits : infinity;
}

uint64_t rb_exact_round(const rb_superaccumulator *sum, rb_type type) {
    if (sum->has_nan || (sum->has_plus_infinity && sum->has_minus_infinity)) {
        return rb_bits_of(type, NAN);
    }
    if (sum->has_plus_infinity || sum->has_minus_infinity) {
        return rb_bits_of(type, sum->has_plus_infinity ? INFINITY : -INFINITY);
    }
    uint32_t digits[RB_LIMBS + CARRY_DIGITS];
    const bool negative = !carry_through(sum, false, digits);
    if (negative) {
        carry_through(sum, true, digits);
    }
    int top = sum->end + CARRY_DIGITS - 1;
    while (top >= sum->first && digits[top] == 0) {
        top--;
    }
    if (top < sum->first) {
        return 0;
    }
    rb_uint128 window = 0;
    for (int limb = top; limb > top - 3; limb--) {
        window = window << DIGIT_BITS | (limb >= sum->first ? digits[limb] : 0);
    }
    for (int limb = sum->first; limb <= top - 3; limb++) {
        window |= digits[limb] != 0;
    }
    const uint64_t magnitude =
        round_window(window, (top - 2) * DIGIT_BITS - RB_LEAST_EXPONENT, type);
    return negative ? magnitude | rb_sign_bit(type) : magnitude;
}
