/* Elements as bit patterns, which the host and the GPU read and write alike. */
#pragma once

#include "support/random.h"

#include <math.h>
#include <reducebench/strategy.h>
#include <stdbool.h>
#include <string.h>

RB_SHARED bool rb_is_float(rb_type type) {
    return (RB_BIT(type) & RB_FLOATS) != 0;
}

RB_SHARED int rb_width(rb_type type) {
    if (type == RB_I8) {
        return 8;
    }
    if (type == RB_F16 || type == RB_BF16) {
        return 16;
    }
    return type == RB_I32 || type == RB_F32 ? 32 : 64;
}

/* Whole numbers below 2^precision are exact. */
RB_SHARED int rb_precision(rb_type type) {
    switch (type) {
    case RB_F16: return 11;
    case RB_BF16: return 8;
    case RB_F32: return 24;
    case RB_F64: return 53;
    default: return rb_width(type) - 1;
    }
}

RB_SHARED uint64_t rb_sign_bit(rb_type type) {
    return (uint64_t)1 << (rb_width(type) - 1);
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

/* Only the type's own low bits count. */
RB_SHARED int64_t rb_integer_of(rb_type type, uint64_t bits) {
    const int unused = 64 - rb_width(type);
    return (int64_t)(bits << unused) >> unused;
}

RB_SHARED double rb_single_of(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

RB_SHARED double rb_half_of(uint64_t bits) {
    const uint32_t sign = (uint32_t)(bits & 0x8000) << 16;
    const uint32_t magnitude = (uint32_t)bits & 0x7fff;
    if (magnitude < 0x400) {
        return (sign ? -0x1p-24 : 0x1p-24) * magnitude;
    }
    const uint32_t bias = magnitude >= 0x7c00 ? 224 : 112;
    return rb_single_of(sign | ((magnitude << 13) + (bias << 23)));
}

/* Exact for every type but i64. */
RB_SHARED double rb_real_of(rb_type type, uint64_t bits) {
    double value;
    switch (type) {
    case RB_F16: return rb_half_of(bits);
    case RB_BF16: return rb_single_of((uint32_t)bits << 16);
    case RB_F32: return rb_single_of((uint32_t)bits);
    case RB_F64: memcpy(&value, &bits, sizeof value); return value;
    default: return (double)rb_integer_of(type, bits);
    }
}

/* The value must be in the type's range. The 16-bit floats truncate, and have no subnormals. */
RB_SHARED uint64_t rb_bits_of(rb_type type, double value) {
    uint64_t wide;
    if (!rb_is_float(type)) {
        return (uint64_t)(int64_t)value;
    }
    if (type == RB_F64) {
        memcpy(&wide, &value, sizeof wide);
        return wide;
    }
    const float single = (float)value;
    uint32_t bits;
    memcpy(&bits, &single, sizeof bits);
    if (type != RB_F16) {
        return type == RB_F32 ? bits : bits >> 16;
    }
    const uint32_t magnitude = bits & 0x7fffffff;
    const uint32_t bias = magnitude >= 0x7f800000 ? 224 : 112;
    const uint32_t half = magnitude < (113U << 23) ? 0 : (magnitude - (bias << 23)) >> 13;
    return (bits >> 16 & 0x8000) | half;
}

RB_SHARED uint64_t rb_negated(rb_type type, uint64_t bits) {
    return rb_is_float(type) ? bits ^ rb_sign_bit(type) : 0 - bits;
}
