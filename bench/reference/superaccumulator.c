#include "reference/superaccumulator.h"

#include <float.h>

__extension__ typedef unsigned __int128 rb_uint128;

enum { DIGIT_BITS = 32, FRACTION_BITS = 52, CARRY_DIGITS = 4, DIGITS = RB_LIMBS + CARRY_DIGITS };
/* Each slice takes some 40 bits off every term. Terms that span more go in one at a time. */
enum { MOST_SLICES = 4, FEWEST_TO_SLICE = 8 };

_Static_assert(LDBL_MANT_DIG >= 64 && LDBL_MAX_EXP > RB_LEAST_EXPONENT, "long double is too short");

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

static inline void add_to_limbs(rb_superaccumulator *sum, double value, int64_t times) {
    int64_t mantissa = 0;
    int exponent = 0;
    if (split(sum, value, &mantissa, &exponent)) {
        add_term(sum, mantissa, exponent, times);
    }
}

static inline bool is_short(const rb_superaccumulator *sum) {
    return sum->first == sum->end;
}

static inline void spill(rb_superaccumulator *sum) {
    if (sum->short_sum != 0) {
        add_to_limbs(sum, sum->short_sum, 1);
        sum->short_sum = 0;
    }
}

void rb_exact_add(rb_superaccumulator *sum, double value, int64_t times) {
    if (value == 0) {
        return;
    }
    if (times == 1 && is_short(sum) && rb_adds_exactly(sum->short_sum, value)) {
        sum->short_sum += value;
        return;
    }
    spill(sum);
    add_to_limbs(sum, value, times);
}

void rb_exact_add_product(rb_superaccumulator *sum, double x, double y, int64_t times) {
    int64_t mantissas[2] = {0};
    int exponents[2] = {0};
    if (!isfinite(x) || !isfinite(y)) {
        rb_exact_add(sum, x * y, 1);
    } else if (split(sum, x, &mantissas[0], &exponents[0]) &&
               split(sum, y, &mantissas[1], &exponents[1])) {
        const rb_int128 product = (rb_int128)mantissas[0] * mantissas[1];
        const int exponent = exponents[0] + exponents[1];
        spill(sum);
        add_term(sum, (int64_t)(product & (((int64_t)1 << 53) - 1)), exponent, times);
        add_term(sum, (int64_t)(product >> 53), exponent + 53, times);
    }
}

static double sum_of_magnitudes(const double *terms, int count) {
    double total = 0;
#pragma omp simd reduction(+ : total)
    for (int k = 0; k < count; k++) {
        total += fabs(terms[k]);
    }
    return total;
}

/* Rump's extraction. Adding and taking away a power of two far above the terms cuts each at the
 * same bit, and the parts above the cut then add up without rounding, in any order. */
double rb_exact_add_all(rb_superaccumulator *sum, double *terms, int count) {
    const double magnitudes = sum_of_magnitudes(terms, count);
    double left = magnitudes;
    for (int slice = 0;
         count >= FEWEST_TO_SLICE && slice < MOST_SLICES && left > 0 && left < 0x1p1000; slice++) {
        const double pivot = ldexp(8, ilogb(left));
        double total = 0;
        left = 0;
#pragma omp simd reduction(+ : total, left)
        for (int k = 0; k < count; k++) {
            const double high = (pivot + terms[k]) - pivot;
            total += high;
            terms[k] -= high;
            left += fabs(terms[k]);
        }
        rb_exact_add(sum, total, 1);
    }
    for (int k = 0; left != 0 && k < count; k++) {
        rb_exact_add(sum, terms[k], 1);
    }
    return magnitudes;
}

void rb_exact_merge(rb_superaccumulator *sum, const rb_superaccumulator *other) {
    rb_exact_add(sum, other->short_sum, 1);
    if (!is_short(other)) {
        spill(sum);
    }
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

/* A sum's magnitude in base 2^32. Only the digits from `first` up to `end` are set. */
typedef struct big_number {
    bool negative;
    int first, end;
    uint32_t digits[DIGITS];
} big_number;

static void limbs_to_digits(const rb_superaccumulator *sum, big_number *number) {
    number->negative = !carry_through(sum, false, number->digits);
    if (number->negative) {
        carry_through(sum, true, number->digits);
    }
    number->first = sum->first;
    number->end = sum->end + CARRY_DIGITS;
    while (number->end > number->first && number->digits[number->end - 1] == 0) {
        number->end--;
    }
    while (number->first < number->end && number->digits[number->first] == 0) {
        number->first++;
    }
}

static void to_digits(const rb_superaccumulator *sum, big_number *number) {
    rb_superaccumulator spilt;
    rb_exact_clear(&spilt);
    add_to_limbs(&spilt, sum->short_sum, 1);
    limbs_to_digits(is_short(sum) ? &spilt : sum, number);
}

/* The top three digits of the limbs' magnitude, with the last bit set if any follow. */
typedef struct leading_digits {
    rb_uint128 window; /* 0 only for a sum of 0 */
    int exponent;
    bool negative;
} leading_digits;

static leading_digits leading_digits_of(const rb_superaccumulator *sum) {
    big_number number;
    limbs_to_digits(sum, &number);
    rb_uint128 window = 0;
    for (int limb = number.end - 1; limb >= number.end - 3; limb--) {
        window = window << DIGIT_BITS | (limb >= number.first ? number.digits[limb] : 0);
    }
    return (leading_digits){window | (number.first < number.end - 3),
                            (number.end - 3) * DIGIT_BITS - RB_LEAST_EXPONENT, number.negative};
}

/* True if the limbs have no say in the sum. */
static bool is_one_double(const rb_superaccumulator *sum, double *value) {
    if (sum->has_nan || (sum->has_plus_infinity && sum->has_minus_infinity)) {
        *value = NAN;
    } else if (sum->has_plus_infinity || sum->has_minus_infinity) {
        *value = sum->has_plus_infinity ? INFINITY : -INFINITY;
    } else {
        *value = sum->short_sum;
        return is_short(sum);
    }
    return true;
}

uint64_t rb_exact_round(const rb_superaccumulator *sum, rb_type type) {
    double value = 0;
    if (is_one_double(sum, &value)) {
        return type == RB_F32 ? rb_bits_of(RB_F32, value) : rb_bits_of(RB_F64, value);
    }
    const leading_digits lead = leading_digits_of(sum);
    const uint64_t magnitude = lead.window ? round_window(lead.window, lead.exponent, type) : 0;
    return lead.negative ? magnitude | rb_sign_bit(type) : magnitude;
}

bool rb_exact_split(const rb_superaccumulator *sum, double *high, double *low) {
    rb_superaccumulator rest;
    rb_exact_clear(&rest);
    rb_exact_merge(&rest, sum);
    *high = rb_real_of(RB_F64, rb_exact_round(&rest, RB_F64));
    rb_exact_add(&rest, -*high, 1);
    *low = rb_real_of(RB_F64, rb_exact_round(&rest, RB_F64));
    rb_exact_add(&rest, -*low, 1);
    return rb_exact_value(&rest) == 0;
}

long double rb_exact_value(const rb_superaccumulator *sum) {
    double value = 0;
    if (is_one_double(sum, &value)) {
        return value;
    }
    const leading_digits lead = leading_digits_of(sum);
    const long double magnitude = ldexpl((long double)lead.window, lead.exponent);
    return lead.negative ? -magnitude : magnitude;
}

long double rb_exact_scatter(const rb_superaccumulator *sum, const rb_superaccumulator *squares,
                             int64_t count) {
    rb_superaccumulator scatter;
    rb_exact_clear(&scatter);
    big_number number;
    to_digits(squares, &number);
    for (int i = number.first; i < number.end; i++) {
        add_to_limb(&scatter, i, (rb_int128)number.digits[i] * count);
    }
    to_digits(sum, &number);
    for (int i = number.first; i < number.end; i++) {
        for (int k = number.first; k < number.end; k++) {
            const int limb = i + k - RB_LEAST_EXPONENT / DIGIT_BITS;
            if (limb < 0) {
                __builtin_unreachable(); /* the limbs reach below the square of the least double */
            }
            add_to_limb(&scatter, limb, -((rb_int128)number.digits[i] * number.digits[k]));
        }
    }
    return rb_exact_value(&scatter);
}
