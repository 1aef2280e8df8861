/* Decides which changes of time are real, over a whole suite. docs/gate.md explains the method. */
#pragma once

#include "analyze/gate/verdict.h"

enum { RB_ROBUST_ROUNDS = 3 }; /* with fewer, one outlier moves the median */

typedef struct rb_timed_pair {
    rb_compared_case *item; /* both of its rows are timed */
    rb_noise noise;
    double base_spread;
    double scale;       /* divides the ratio: 1, or the yardstick's own ratio */
    double scale_error; /* the standard error of its logarithm */
    /* The baseline row's, copied so that sorting needn't visit the rows. */
    const char *backend, *mode;
    double time_us;
} rb_timed_pair;

rb_timed_pair rb_timed_pair_of(rb_compared_case *item);

/* Sets each item's ratio and verdict, and what explains them. Reorders the pairs. */
void rb_judge_times(rb_timed_pair *pairs, size_t count, double threshold);
