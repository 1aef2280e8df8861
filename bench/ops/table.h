/* The built-in operations: a reduction for each operator of <reducebench/types.h>, and these. */
#pragma once

#include "model/problem.h"

#define RB_FURTHER_OPERATIONS(X) X(cumsum) X(cummax) X(cummin) X(histogram)
/* clang-format off */
#define RB_FORMULAS(X) \
    X(softmax) X(softmax_backward) X(log_softmax) X(log_softmax_backward) \
    X(rmsnorm) X(rmsnorm_backward) X(layernorm) X(layernorm_backward) \
    X(groupnorm) X(groupnorm_backward) X(batchnorm) X(batchnorm_backward) \
    X(cross_entropy) X(cross_entropy_backward) X(cross_entropy_fused)
/* clang-format on */

#define RB_DECLARE_OPERATION(name) extern const rb_operation rb_operation_##name;
#define RB_DECLARE_REDUCTION(_, constant, number, name, ...) RB_DECLARE_OPERATION(name)
RB_OP_TABLE(RB_DECLARE_REDUCTION, )
RB_FURTHER_OPERATIONS(RB_DECLARE_OPERATION)
RB_FORMULAS(RB_DECLARE_OPERATION)

/* Those, and then any that plug-ins have declared. It ends with NULL. */
enum { RB_MOST_OPERATIONS = 64 };
extern const rb_operation *rb_operations[RB_MOST_OPERATIONS + 1];

/* NULL if there is none of that name. */
const rb_operation *rb_find_operation(const char *name);

/* The reduction with that operator, which is not RB_USER_OP. */
const rb_operation *rb_reduction_with(rb_op op);

/* The reduction or the scan with a user's operator. It is checked as the operator that it means. */
rb_operation rb_operation_of_user(const rb_user_op *user, bool scans);
