#pragma once

#include "ops/table.h"

/* Makes it one reduction of n elements, and a sum unless it has an operation. */
static inline void make_flat(rb_problem *problem, int64_t n) {
    problem->operation = problem->operation ? problem->operation : &rb_operation_sum;
    const rb_tensor tensor = rb_flat_tensor(n);
    rb_problem_reshape(problem, rb_tensor_geometry(&tensor, false));
}
