/* Questions about an operator, answered from its row in the table of operators. */
#pragma once

#include <reducebench/types.h>
#include <stdbool.h>

static inline bool rb_adds(rb_op op) {
    return rb_op_kind_of(op) == RB_KIND_ADDITION;
}

static inline bool rb_squares(rb_op op) {
    return rb_op_variant_of(op) == RB_VARIANT_SQUARE;
}

static inline bool rb_seeks_largest(rb_op op) {
    return rb_op_variant_of(op) == RB_VARIANT_LARGEST;
}

static inline bool rb_seeks_smallest(rb_op op) {
    return rb_op_variant_of(op) == RB_VARIANT_SMALLEST;
}

static inline bool rb_seeks_extreme(rb_op op) {
    return rb_seeks_largest(op) || rb_seeks_smallest(op);
}
