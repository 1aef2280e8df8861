/* A team of one thread: see textbook/norms.h. */
#pragma once

#include <reducebench/cpu/elements.h>

#define RB_TEAM static inline

typedef long double rb_sum;

RB_TEAM int rb_team_rank(void) {
    return 0;
}

RB_TEAM int rb_team_size(void) {
    return 1;
}

RB_TEAM double rb_team_sum(rb_sum own) {
    return (double)own;
}

RB_TEAM double rb_team_max(double own) {
    return own;
}

RB_TEAM double rb_load_real(rb_type type, const void *array, int64_t i) {
    switch (type) {
    case RB_F16: return rb_widen_f16(((const uint16_t *)array)[i]);
    case RB_BF16: return rb_widen_bf16(((const uint16_t *)array)[i]);
    case RB_F32: return ((const float *)array)[i];
    default: return ((const double *)array)[i];
    }
}

/* Narrowing cuts bits off, so about half a step is added first. */
RB_TEAM void rb_store_real(rb_type type, void *array, int64_t i, double y) {
    switch (type) {
    case RB_F16:
        y += y * 0x1.8p-12;
        ((uint16_t *)array)[i] = rb_narrow_f16((float)(fabs(y) >= 0x1p16 ? y * INFINITY : y));
        break;
    case RB_BF16: ((uint16_t *)array)[i] = rb_narrow_bf16((float)(y + y * 0x1.8p-9)); break;
    case RB_F32: ((float *)array)[i] = (float)y; break;
    default: ((double *)array)[i] = y;
    }
}
