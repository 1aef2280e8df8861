/* One spelling for what a user types and what a row holds, so that a filter can compare them. */
#pragma once

#include "analyze/cases/keys.h"
#include "cases/case_file.h"

/* A count in digits, or else our spelling of a name. */
const char *rb_plain_value(const char *text);

/* "zipf-1024" for "Zipf-2^10", and a file's name for its path. */
const char *rb_plain_keys(const char *text);

/* Results leave out an attribute that has its default. NULL if the case has no such attribute. */
const char *rb_attribute_of_row(const rb_row *row, const char *name);

/* A whole array has the shape n and the axis 0. Rows from --segments have neither. */
const char *rb_shape_of_row(const rb_row *row);
const char *rb_axes_of_row(const rb_row *row);

/* All that a line of --cases says. */
const char *rb_case_line_of_row(const rb_row *row);

/* The same for the line itself, in each way that results may have it. */
void rb_add_case_line(rb_strings *words, const rb_case_line *line);
