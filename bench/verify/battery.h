/* The inputs that a verification tries: its shapes, crossed with its patterns. */
#pragma once

#include "verify/verification.h"

typedef struct rb_verify_input {
    rb_listed_shape shape;
    int64_t offset;
    int pattern;
    rb_segment segment; /* without a name for none */
    rb_launch launch;   /* tried besides the strategy's own */
    bool is_essential;  /* never thinned out */
    bool is_brief;      /* gets only the first two passes of its pattern */
    size_t number;      /* in the order that it was made */
} rb_verify_input;

static inline int64_t rb_input_size(const rb_verify_input *input) {
    return rb_tensor_elements(&input->shape.tensor);
}

static inline bool rb_is_past_int32(const rb_verify_input *input) {
    return rb_input_size(input) > INT32_MAX;
}

typedef struct rb_battery {
    rb_verify_input *items;
    size_t count;
} rb_battery;

/* Smallest first. An option that was given replaces the battery's own choices. The caller frees
 * `items`. */
rb_battery rb_make_battery(const rb_verification *verification, bool for_formulas);
