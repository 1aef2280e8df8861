/* Ragged rows. Free `offsets` when done. */
#pragma once

#include "check/problem.h"
#include "support/error.h"

/* Log-normal lengths round `mean` that add up to n, with one row in eight empty. */
rb_ragged_rows rb_skewed_rows(int64_t n, int64_t mean, uint64_t seed);

/* From 64-bit integers that start at 0 and never fall. */
bool rb_rows_from_offsets(const rb_array *array, rb_ragged_rows *rows, rb_error *error);
