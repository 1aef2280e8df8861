/* The CSV of --cases: one case a row, in the columns op, type, shape, axes and perhaps strides,
 * keys and attrs. */
#pragma once

#include "model/shape.h"

typedef struct rb_case_line {
    int number;            /* of the line in the file */
    const char *op, *type; /* in lower case, and not yet looked up */
    rb_tensor tensor;
    const char *keys, *attributes; /* "" for none */
} rb_case_line;

typedef struct rb_case_lines {
    rb_case_line *items;
    size_t count;
} rb_case_lines;

/* Exits with the line and the cause on any mistake. The result lasts as long as the process. */
rb_case_lines rb_read_case_file(const char *path);
