/* NumPy's .npy files, in format versions 1 to 3. */
#pragma once

#include "check/problem.h"
#include "support/error.h"

/* Both give the elements in C order and this machine's byte order. The caller frees `data`. */
bool rb_npy_parse(const unsigned char *bytes, size_t size, rb_array *array, rb_error *error);
bool rb_npy_load(const char *path, rb_array *array, rb_error *error);
