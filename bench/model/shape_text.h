/* Shapes, axes and strides as text: 256x64x56x56, 0+2+3 or 0 2 3, and channels-last or 1 256. */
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

/* Lays the tensor out by the name of an order, or by strides in elements: 20 4, 20x4, (20, 4). */
bool rb_parse_order(const char *text, rb_tensor *tensor, rb_error *error);

typedef struct rb_strides_text {
    char text[RB_MAX_RANK * 24];
} rb_strides_text;

/* As results have them: empty for C order, and the same for any two tensors that lie alike. */
rb_strides_text rb_usual_strides_text(const rb_tensor *tensor);
/* As --order takes it: a name if there is one, and otherwise strides. Empty for C order. */
rb_strides_text rb_order_text(const rb_tensor *tensor);

rb_short_text rb_shape_text(const rb_tensor *tensor);
rb_short_text rb_axes_text(const rb_tensor *tensor, const char *separator);
