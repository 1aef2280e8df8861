/* The least time that an input's traffic takes, which no honest strategy is far beyond. */
#pragma once

#include "sweep/sweep.h"

typedef struct rb_ceiling {
    double time_us, gb_per_s;       /* NaN where none was measured, or none can be trusted */
    const rb_sweep_case *yardstick; /* NULL where none was measured */
    const char *disturbance;        /* what went wrong with the yardstick, or "" */
} rb_ceiling;

/* The built-in yardstick for the operation. A plug-in's is never the ceiling. */
const rb_entry *rb_ceiling_entry(const rb_axes *axes, const rb_operation *operation);

/* A CPU ceiling without its threads, which on a busy machine spend their time waiting for cores. */
const rb_entry *rb_on_one_thread(const rb_entry *ceiling);

/* From the times so far, for each mode. */
void rb_find_ceilings(const rb_sweep *sweep, const rb_sweep_input *input,
                      rb_ceiling ceilings[RB_MODE_COUNT]);
