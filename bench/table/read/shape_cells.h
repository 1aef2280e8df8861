/* The cells `shape` and `axes`, spelled as `run` writes them, so that equal tensors have equal
 * text. */
#pragma once

#include "support/error.h"
#include "table/row.h"

typedef char rb_plain_text[192];

/* Each fills `plain` and returns NULL, or returns what is wrong with the text. */
const char *rb_read_shape(const char *text, rb_plain_text plain);
const char *rb_read_axes(const char *text, rb_plain_text plain);

/* Whether the two cells agree with each other and with `n`. */
bool rb_check_shape(const rb_row *row, rb_error *error);
