/* The inputs that were given by shape and axes. They have no curve over n, so each gets a line. */
#pragma once

#include "report/figures/choice.h"

typedef struct rb_tensor_inputs {
    rb_input *items; /* by operator, type and shape */
    size_t count;
    unsigned differing; /* the columns to name on each line; the others are the same in all */
} rb_tensor_inputs;

/* The modes in which the device has tensors, the main group's first. The caller frees `items`. */
rb_strings rb_tensor_modes(const rb_device_results *device);

/* With the shapes of one axis, which are whole arrays too. The caller frees `items`. */
rb_tensor_inputs rb_find_tensor_inputs(const rb_device_results *device, const char *mode);

/* Whether there are tensors, and no result without a shape. */
bool rb_has_only_tensors(const rb_device_results *device);

/* Such as "f32 sum 8192x8192, axis 0". */
rb_phrase rb_tensor_phrase(const rb_tensor_inputs *inputs, size_t index);

/* The winners over reduced length and number of outputs. */
void rb_add_tensor_map(rb_figures *figures, const rb_device_results *device,
                       const rb_tensor_inputs *inputs, const char *name);
