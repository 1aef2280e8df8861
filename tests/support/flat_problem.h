#pragma once

#include "check/problem.h"

/* Makes it one reduction of n elements. */
static inline void make_flat(rb_problem *problem, int64_t n) {
    const rb_tensor tensor = rb_flat_tensor(n);
    rb_problem_reshape(problem, rb_tensor_geometry(&tensor, false));
}
