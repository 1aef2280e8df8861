/* The range, ticks and tick labels of an axis. */
#pragma once

#include "support/units.h"

#include <stdbool.h>
#include <stddef.h>

typedef enum rb_scale {
    RB_SCALE_COUNT,  /* logarithmic: 1 Ki, 1 Mi, 1 Gi */
    RB_SCALE_LINEAR, /* from 0 */
    RB_SCALE_TIME,   /* logarithmic: 1 µs, 1 ms */
    RB_SCALE_RATIO,  /* logarithmic, taking in 1× */
    RB_SCALE_ULP,    /* 0, and then logarithmic */
    RB_SCALE_STEP    /* 0, 1, 2 */
} rb_scale;

enum { RB_MAX_TICKS = 24 };

typedef struct rb_axis {
    rb_scale scale;
    double low, high;
    double ticks[RB_MAX_TICKS];
    size_t tick_count;
} rb_axis;

/* Takes in `least` and `most`, with about `ticks` ticks at most. */
rb_axis rb_axis_for(rb_scale scale, double least, double most, double ticks);

/* Whether the scale has a place for the value. */
bool rb_scale_holds(rb_scale scale, double value);

/* From 0 at the low end to 1 at the high end. What lies outside is put at the nearer end. */
double rb_axis_share(const rb_axis *axis, double value);

rb_short_text rb_tick_text(rb_scale scale, double value);
