/* How a tensor lies in memory. */
#pragma once

#include <reducebench/tensor.h>
#include <stdbool.h>

typedef enum rb_order {
    RB_C_ORDER,
    RB_F_ORDER,
    RB_PADDED,         /* three elements are left out at the end of each axis */
    RB_STEPPED,        /* every second element of that */
    RB_CHANNELS_LAST,  /* axis 1 is innermost */
    RB_SWAPPED,        /* axis 1 is outermost */
    RB_REVERSED,       /* every stride is negative */
    RB_REVERSED_LAST,  /* only the last is */
    RB_BROADCAST,      /* the first stride is 0 */
    RB_BROADCAST_LAST, /* the last is */
    RB_ORDER_COUNT
} rb_order;
extern const char *const rb_order_names[RB_ORDER_COUNT];

/* With the strides that its extents have in that order. */
rb_tensor rb_laid_out(rb_tensor tensor, rb_order order);
/* The first that gives it the strides that it has; RB_C_ORDER if none does. */
rb_order rb_order_of(const rb_tensor *tensor);
bool rb_has_order(const rb_tensor *tensor, rb_order order);
/* The stride of an extent of 1 is never used, nor any of an empty tensor. This sets them so that
 * tensors with the same elements in the same places have equal strides. */
rb_tensor rb_with_usual_strides(rb_tensor tensor);
bool rb_is_fortran_order(const rb_tensor *tensor);
