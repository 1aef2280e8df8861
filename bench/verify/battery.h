/* Which shapes, patterns, offsets, rows and launch shapes a verification tries. */
#pragma once

#include "verify/verify.h"

typedef struct rb_verify_input {
    rb_listed_shape shape;
    int64_t offset;
    int pattern;
    rb_segment segment; /* without a name for none */
    rb_launch launch;   /* tried besides the strategy's own */
    bool is_giant;      /* past 2^31 elements */
    bool is_essential;  /* never thinned out */
} rb_verify_input;

static inline int64_t rb_input_size(const rb_verify_input *input) {
    return rb_tensor_elements(&input->shape.tensor);
}

/* Shapes that are given go into the first, or the second if segments cut them. */
typedef enum rb_battery_kind {
    RB_UNCUT_BATTERY,
    RB_SEGMENT_BATTERY,
    RB_TENSOR_BATTERY,
    RB_BATTERY_KINDS
} rb_battery_kind;

typedef struct rb_battery {
    rb_verify_input *items;
    size_t count;
} rb_battery;

/* Smallest first. An axis that was given is crossed with the rest; one that was not takes turns
 * among awkward values. The caller frees `items`. */
rb_battery rb_make_battery(const rb_verification *verification, rb_battery_kind kind);
