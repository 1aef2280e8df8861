/* Shapes and axes as text: 256x64x56x56, and 0+2+3 or 0 2 3. */
#pragma once

#include "model/shape.h"
#include "support/units.h"

/* In C order, with every axis reduced. An extent is a count, such as 1000 or 2^20. */
bool rb_parse_shape(const char *text, rb_tensor *tensor, rb_error *error);

/* As typed: a negative axis counts from the last. None stands for all. */
typedef struct rb_axis_numbers {
    int count;
    long items[RB_MAX_RANK];
} rb_axis_numbers;

bool rb_parse_axes(const char *text, rb_axis_numbers *numbers, rb_error *error);

/* False if the tensor lacks one of them, or two are the same axis of it. */
bool rb_choose_axes(rb_tensor *tensor, const rb_axis_numbers *numbers, rb_error *error);

rb_short_text rb_shape_text(const rb_tensor *tensor);
rb_short_text rb_axes_text(const rb_tensor *tensor, const char *separator);
