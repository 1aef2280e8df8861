/* Ragged rows. Free `offsets` when done. */
#pragma once

#include "model/problem.h"
#include "support/error.h"

typedef enum rb_empty_rows {
    RB_SOME_EMPTY, /* one row in eight */
    RB_NONE_EMPTY,
    RB_ENDS_EMPTY, /* some, and two more at each end */
    RB_EMPTY_ROWS_COUNT
} rb_empty_rows;

/* Log-normal lengths round `mean` that add up to n. */
rb_ragged_rows rb_skewed_rows(int64_t n, int64_t mean, rb_empty_rows empty, uint64_t seed);

/* From 64-bit integers that start at 0 and never fall. */
bool rb_rows_from_offsets(const rb_array *array, rb_ragged_rows *rows, rb_error *error);
