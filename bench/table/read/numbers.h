/* Numbers as spreadsheets, pandas and R write them. Each returns NULL, or what is wrong. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct rb_real {
    double value;
    char mark;             /* the decimal mark, '.' or ',', or 0 for none */
    bool may_be_thousands; /* as in 1,234, which was read as a fraction */
} rb_real;

const char *rb_read_real(const char *text, rb_real *real);

/* Takes 1024.0 and 1,048,576, and refuses a number that may have lost digits. */
const char *rb_read_integer(const char *text, int64_t *value);
