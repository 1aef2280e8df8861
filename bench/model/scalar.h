/* Elements as bit patterns, which the host and the GPU read and write alike. */
#pragma once

#include "support/random.h"

#include <math.h>
#include <reducebench/strategy.h>
#include <stdbool.h>
#include <string.h>

/* Calls function(type, ...) from a case for each type, so that a flattened caller has a copy of it
 * for each. Under sanitizers those copies would take minutes to compile. */
#if defined(__SANITIZE_ADDRESS__) || defined(__clang_analyzer__)
#define RB_WITH_CONSTANT_TYPE(type, function, ...) function(type, __VA_ARGS__)
#else
#define RB_WITH_CONSTANT_TYPE(type, ...)                                                           \
    switch (type) { RB_TYPE_TABLE(RB_TYPE_CASE, (__VA_ARGS__)) }
#define RB_TYPE_CASE(call, constant, ...)                                                          \
    case constant: RB_CALL_LISTED(constant, RB_UNLISTED call); break;
#define RB_UNLISTED(...) __VA_ARGS__
#define RB_CALL_LISTED(...) RB_CALL_WITH(__VA_ARGS__)
#define RB_CALL_WITH(type, function, ...) function(type, __VA_ARGS__)
#endif

RB_SHARED bool rb_is_float(rb_type type) {
    return (RB_BIT(type) & RB_EVERY_FLOAT) != 0;
}

RB_SHARED bool rb_is_bool(rb_type type) {
    return rb_type_info_of(type).type_class == RB_CLASS_BOOL;
}

RB_SHARED bool rb_has_negatives(rb_type type) {
    return rb_is_float(type) || rb_type_info_of(type).type_class == RB_CLASS_SIGNED;
}

RB_SHARED bool rb_has_infinity(rb_type type) {
    return rb_type_info_of(type).type_class == RB_CLASS_FLOAT;
}

RB_SHARED int rb_width(rb_type type) {
    return rb_type_info_of(type).width;
}

/* Of a narrow result's own type: for the last few steps, such as a logarithm and an addition. */
enum { RB_OWN_ROUNDINGS = 4 };

/* Whole numbers below 2^precision are exact. */
RB_SHARED int rb_precision(rb_type type) {
    return rb_type_info_of(type).precision;
}

/* 2^precision - 1. */
RB_SHARED uint64_t rb_precision_mask(rb_type type) {
    return UINT64_MAX >> (64 - rb_precision(type));
}

/* Floats only. */
RB_SHARED int rb_exponent_bias(rb_type type) {
    return (1 << (rb_width(type) - rb_precision(type) - 1)) - 1;
}

/* 0 for a type without negatives. */
RB_SHARED uint64_t rb_sign_bit(rb_type type) {
    return (uint64_t)rb_has_negatives(type) << (rb_width(type) - 1);
}

/* The largest finite value. */
RB_SHARED uint64_t rb_highest_bits(rb_type type) {
    if (!rb_is_float(type)) {
        return rb_precision_mask(type);
    }
    const uint64_t not_finite = rb_has_infinity(type) ? (uint64_t)1 << (rb_precision(type) - 1) : 1;
    return rb_sign_bit(type) - not_finite - 1;
}

RB_SHARED uint64_t rb_lowest_bits(rb_type type) {
    return rb_sign_bit(type) | (rb_is_float(type) ? rb_highest_bits(type) : 0);
}

/* The memory was written as floats, bytes or a user's struct. */
typedef uint16_t __attribute__((may_alias)) rb_any16;
typedef uint32_t __attribute__((may_alias)) rb_any32;
typedef uint64_t __attribute__((may_alias)) rb_any64;

RB_SHARED uint64_t rb_load_bits(rb_type type, const void *array, int64_t i) {
    switch (rb_width(type)) {
    case 8: return ((const uint8_t *)array)[i];
    case 16: return ((const rb_any16 *)array)[i];
    case 32: return ((const rb_any32 *)array)[i];
    default: return ((const rb_any64 *)array)[i];
    }
}

RB_SHARED void rb_store_bits(rb_type type, void *array, int64_t i, uint64_t bits) {
    switch (rb_width(type)) {
    case 8: ((uint8_t *)array)[i] = (uint8_t)bits; break;
    case 16: ((rb_any16 *)array)[i] = (uint16_t)bits; break;
    case 32: ((rb_any32 *)array)[i] = (uint32_t)bits; break;
    default: ((rb_any64 *)array)[i] = bits; break;
    }
}

/* An integer in 64 bits, extended as its type is. Only the type's own low bits count. */
RB_SHARED uint64_t rb_extended(rb_type type, uint64_t bits) {
    const int unused = 64 - rb_width(type);
    return rb_has_negatives(type) ? (uint64_t)((int64_t)(bits << unused) >> unused)
                                  : bits << unused >> unused;
}

RB_SHARED bool rb_is_zero(rb_type type, uint64_t bits) {
    return (rb_is_float(type) ? bits & (rb_sign_bit(type) - 1) : rb_extended(type, bits)) == 0;
}

/* Rises by 1 from each integer to the next, whether or not the type is signed. */
RB_SHARED uint64_t rb_integer_order(rb_type type, uint64_t bits) {
    return rb_extended(type, bits) ^ (uint64_t)rb_has_negatives(type) << 63;
}

enum { RB_SINGLE_BIAS = 127, RB_SINGLE_FRACTION = 23, RB_SINGLE_INFINITY = 0x7f800000 };

RB_SHARED double rb_single_of(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* For a float with a shorter exponent than f32's, so that its subnormals are normal there. */
RB_SHARED double rb_short_float_of(rb_type type, uint64_t bits) {
    const int fraction = rb_precision(type) - 1;
    const int rebias = RB_SINGLE_BIAS - rb_exponent_bias(type);
    const uint32_t sign = (uint32_t)(bits & rb_sign_bit(type)) << (32 - rb_width(type));
    const uint32_t magnitude = (uint32_t)(bits & (rb_sign_bit(type) - 1));
    if (magnitude >> fraction == 0) {
        const uint32_t unit = (uint32_t)(rebias + 1 - fraction) << RB_SINGLE_FRACTION;
        return rb_single_of(sign | unit) * magnitude;
    }
    const uint32_t fields = magnitude << (RB_SINGLE_FRACTION - fraction);
    return rb_single_of(sign | (magnitude > rb_highest_bits(type)
                                    ? fields | RB_SINGLE_INFINITY
                                    : fields + ((uint32_t)rebias << RB_SINGLE_FRACTION)));
}

/* Exact for every type but the 64-bit integers. */
RB_SHARED double rb_real_of(rb_type type, uint64_t bits) {
    if (!rb_is_float(type)) {
        const uint64_t integer = rb_extended(type, bits);
        return rb_has_negatives(type) ? (double)(int64_t)integer : (double)integer;
    }
    if (rb_width(type) == 64) {
        double value;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    return rb_exponent_bias(type) == RB_SINGLE_BIAS
               ? rb_single_of((uint32_t)bits << (32 - rb_width(type)))
               : rb_short_float_of(type, bits);
}

/* Floats only. */
RB_SHARED double rb_least_normal(rb_type type) {
    return rb_real_of(type, (uint64_t)1 << (rb_precision(type) - 1));
}

RB_SHARED uint64_t rb_short_float_bits(rb_type type, uint32_t single) {
    const int dropped = RB_SINGLE_FRACTION + 1 - rb_precision(type);
    const uint32_t rebias = (uint32_t)(RB_SINGLE_BIAS - rb_exponent_bias(type));
    const uint32_t magnitude = single & 0x7fffffff;
    const uint64_t sign = single >> 31 ? rb_sign_bit(type) : 0;
    if (magnitude >= RB_SINGLE_INFINITY && rb_has_infinity(type)) {
        return sign | (magnitude >> dropped & (rb_sign_bit(type) - 1));
    }
    if (magnitude > RB_SINGLE_INFINITY) {
        return sign | (rb_sign_bit(type) - 1);
    }
    if (magnitude >> RB_SINGLE_FRACTION <= rebias) {
        return sign;
    }
    const uint64_t fields = (magnitude - (rebias << RB_SINGLE_FRACTION)) >> dropped;
    return sign | (fields < rb_highest_bits(type) ? fields : rb_highest_bits(type));
}

/* Integers wrap, from a value that fits an i64. Floats below 32 bits truncate. Those with a short
 * exponent also flush subnormals, and saturate what they can't hold. */
RB_SHARED uint64_t rb_bits_of(rb_type type, double value) {
    if (!rb_is_float(type)) {
        return rb_is_bool(type) ? value != 0 : (uint64_t)(int64_t)value;
    }
    if (rb_width(type) == 64) {
        uint64_t wide;
        memcpy(&wide, &value, sizeof wide);
        return wide;
    }
    const float single = (float)value;
    uint32_t bits;
    memcpy(&bits, &single, sizeof bits);
    return rb_exponent_bias(type) == RB_SINGLE_BIAS ? bits >> (32 - rb_width(type))
                                                    : rb_short_float_bits(type, bits);
}

/* Unsigned values wrap. */
RB_SHARED uint64_t rb_negated(rb_type type, uint64_t bits) {
    if (rb_is_float(type)) {
        return bits ^ rb_sign_bit(type);
    }
    return rb_has_negatives(type) ? 0 - bits : (0 - bits) & rb_precision_mask(type);
}

/* Integers wrap. A float never goes to an integer. */
RB_SHARED uint64_t rb_converted(rb_type to, rb_type from, uint64_t bits) {
    if (to == from) {
        return bits;
    }
    if (!rb_is_float(to)) {
        return rb_is_bool(to) ? bits != 0 : rb_extended(from, bits);
    }
    const double value = rb_real_of(from, bits);
    const double steps = fabs(value) / rb_real_of(to, 1);
    if (rb_width(to) < 32 && steps <= (double)rb_precision_mask(to)) {
        return (value < 0 ? rb_sign_bit(to) : 0) | (uint64_t)steps; /* it may be subnormal */
    }
    return rb_bits_of(to, value);
}

/* Of a float type, rounded to the nearest. A finite value past its range may saturate. */
static inline uint64_t rb_nearest_bits(rb_type type, double value) {
    if (rb_width(type) >= 32 || !isfinite(value)) {
        return rb_bits_of(type, value);
    }
    if (fabs(value) < rb_least_normal(type)) {
        return (signbit(value) ? rb_sign_bit(type) : 0) |
               (uint64_t)nearbyint(fabs(value) / rb_real_of(type, 1));
    }
    const uint64_t half = (uint64_t)1 << (rb_precision(RB_F64) - 1 - rb_precision(type));
    const uint64_t rounded = (rb_bits_of(RB_F64, value) + half) & ~(2 * half - 1);
    return rb_bits_of(type, rb_real_of(RB_F64, rounded));
}
