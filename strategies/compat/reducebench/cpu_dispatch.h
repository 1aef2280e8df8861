/* Under this name the lists hold the types of RB_ALL_TYPES, and never grow. */
#pragma once

#include <reducebench/cpu/dispatch.h>

#ifndef RB_WITH_OPERATOR
#undef RB_EACH_TYPE
/* clang-format off */
#define RB_EACH_TYPE(X, op) \
    X(op##_i8) X(op##_i32) X(op##_i64) X(op##_f16) X(op##_bf16) X(op##_f32) X(op##_f64)
/* clang-format on */
#endif
