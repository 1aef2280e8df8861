/* The cells `shape`, `axes` and `strides`, spelled as `run` writes them, so that equal tensors have
 * equal text. */
#pragma once

#include "model/shape.h"
#include "table/row.h"

typedef char rb_plain_text[192];

/* Each fills `plain` and returns NULL, or returns what is wrong with the text. */
const char *rb_read_shape(const char *text, rb_plain_text plain);
const char *rb_read_axes(const char *text, rb_plain_text plain);
const char *rb_read_strides(const char *text, rb_plain_text plain);

/* The extents and axes of a row that has a shape, in C order. */
bool rb_tensor_of_row(const rb_row *row, rb_tensor *tensor, rb_error *error);

/* Whether the cells agree with each other and with `n`. */
bool rb_check_shape(const rb_row *row, rb_error *error);

/* Results from before the column `strides` don't say which order an --input file was in. Such rows
 * get the strides that the first newer row has for that file and shape, and borrow its text. */
void rb_infer_strides(rb_row *rows, size_t count, const rb_row *newer, size_t newer_count);
