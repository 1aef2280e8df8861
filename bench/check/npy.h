/* NumPy's .npy files, in format versions 1 to 3. */
#pragma once

#include "check/problem.h"
#include "support/error.h"

typedef enum rb_npy_use {
    RB_AS_DATA,    /* flattened in C order */
    RB_AS_OFFSETS, /* likewise, but of any integer dtype, and widened to RB_I64 */
    RB_AS_TENSOR   /* in the file's own order, which the array's `tensor` describes */
} rb_npy_use;

/* The caller frees `data`. */
bool rb_npy_parse(const unsigned char *bytes, size_t size, rb_npy_use use, rb_array *array,
                  rb_error *error);
bool rb_npy_load(const char *path, rb_npy_use use, rb_array *array, rb_error *error);
