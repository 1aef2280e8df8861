/* f16 and bf16 as their bit patterns, since C11 has no such types. Widening has no branches, so
 * that loops over it vectorise. Narrowing takes only values that came from widening. */
#pragma once

#include <stdint.h>
#include <string.h>

static inline float rb_float_from_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint32_t rb_bits_of_float(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float rb_widen_bf16(uint16_t half) {
    return rb_float_from_bits((uint32_t)half << 16);
}

static inline uint16_t rb_narrow_bf16(float value) {
    return (uint16_t)(rb_bits_of_float(value) >> 16);
}

static inline float rb_widen_f16(uint16_t half) {
    const int32_t magnitude = half & 0x7fff;
    const uint32_t if_subnormal = 0U - (uint32_t)(magnitude < 0x0400);
    const uint32_t if_not_finite = 0U - (uint32_t)(magnitude >= 0x7c00);
    const uint32_t subnormal = rb_bits_of_float((float)magnitude * 0x1p-24F);
    const uint32_t normal = ((uint32_t)magnitude << 13) + ((127U - 15U) << 23);
    return rb_float_from_bits((half & 0x8000U) << 16 | (subnormal & if_subnormal) |
                              (normal & ~if_subnormal) | (0x7f800000U & if_not_finite));
}

/* Scaling by the difference of the biases leaves an f16's fields in place, 13 bits up. */
static inline uint16_t rb_narrow_f16(float value) {
    const uint32_t scaled = rb_bits_of_float(value * 0x1p-112F);
    return (uint16_t)((scaled >> 16 & 0x8000U) | (scaled >> 13 & 0x7fffU));
}
