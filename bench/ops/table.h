/* The built-in operations: a reduction for each operator of <reducebench/types.h>, and these. */
#pragma once

#include "model/problem.h"

#define RB_FURTHER_OPERATIONS(X) X(cumsum) X(cummax) X(cummin) X(softmax) X(histogram)

#define RB_DECLARE_OPERATION(name) extern const rb_operation rb_operation_##name;
#define RB_DECLARE_REDUCTION(_, constant, number, name, ...) RB_DECLARE_OPERATION(name)
RB_OP_TABLE(RB_DECLARE_REDUCTION, )
RB_FURTHER_OPERATIONS(RB_DECLARE_OPERATION)

/* Ends with NULL. */
extern const rb_operation *const rb_operations[];

/* NULL if there is none of that name. */
const rb_operation *rb_find_operation(const char *name);

/* The reduction with that operator, which is not RB_USER_OP. */
const rb_operation *rb_reduction_with(rb_op op);

/* The reduction or the scan with a user's operator. It is checked as the operator that it means. */
rb_operation rb_operation_of_user(const rb_user_op *user, bool scans);
