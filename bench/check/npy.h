/* NumPy's .npy files, in format versions 1 to 3. */
#pragma once

#include "check/problem.h"
#include "support/error.h"

/* Offsets may have any integer dtype, and are widened to RB_I64. */
typedef enum rb_npy_use { RB_AS_DATA, RB_AS_OFFSETS } rb_npy_use;

/* Both give the elements in C order and this machine's byte order. The caller frees `data`. */
bool rb_npy_parse(const unsigned char *bytes, size_t size, rb_npy_use use, rb_array *array,
                  rb_error *error);
bool rb_npy_load(const char *path, rb_npy_use use, rb_array *array, rb_error *error);
