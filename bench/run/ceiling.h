/* The least time that an input's traffic takes, which no honest strategy is far beyond. */
#pragma once

#include "run/sweep.h"

typedef struct rb_ceiling {
    /* Both are NaN where none was measured, or none can be trusted. */
    double time_us;                 /* the quickest round of any way, for doubts */
    double gb_per_s;                /* of the fastest way, for shares */
    const rb_sweep_case *yardstick; /* NULL where none was measured */
    const rb_sweep_case *fastest;   /* the yardstick, or another of its ways */
    const char *disturbance;        /* what went wrong with the yardstick, or "" */
} rb_ceiling;

/* The built-in yardstick for the operation. A plug-in's is never the ceiling. */
const rb_entry *rb_ceiling_entry(const rb_request *request, const rb_operation *operation);

/* Which way to move the bytes is fastest depends on the size, the mode and the device. This gives
 * the yardstick with the parameters of each of its other ways, from 0, and then NULL. */
const rb_entry *rb_other_way(const rb_request *request, const rb_entry *ceiling, size_t number);

/* The case whose times stand for `one` in the ceiling's mode: itself, or the fastest way. */
static inline const rb_sweep_case *rb_timed_as(const rb_sweep_case *one,
                                               const rb_ceiling *ceiling) {
    return one == ceiling->yardstick ? ceiling->fastest : one;
}

/* From the times so far, for each mode. */
void rb_find_ceilings(const rb_sweep *sweep, const rb_sweep_input *input,
                      rb_ceiling ceilings[RB_MODE_COUNT]);
