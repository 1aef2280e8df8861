/* How far the machine itself moved between two runs, as its yardsticks tell. */
#pragma once

#include "analyze/gate/significance.h"
#include "support/error.h"

typedef struct rb_yardstick {
    const rb_row *row;
    double ratio; /* new over base */
    double error; /* the standard error of its logarithm */
} rb_yardstick;

typedef struct rb_yardsticks {
    rb_yardstick *items;
    size_t count;
} rb_yardsticks;

void rb_add_yardstick(rb_yardsticks *yardsticks, const rb_row *base_row, const rb_row *new_row);

/* NaN without any. */
double rb_median_yardstick_ratio(const rb_yardsticks *yardsticks);

/* Scales each pair by the ceiling of its back end and mode that is nearest in type, size and shape.
 * Fails where there is none. */
bool rb_normalize(rb_yardsticks *yardsticks, rb_timed_pair *pairs, size_t count, rb_error *error);
