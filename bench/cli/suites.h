/* What `run` sweeps where the command line is silent. */
#pragma once

#include "sweep/axes.h"

typedef struct rb_suite {
    const char *name;
    rb_axis_defaults axes;
    const char *modes;
    int rounds;
    double budget_s;
} rb_suite;

/* NULL gives the default suite. Exits on an unknown name. */
const rb_suite *rb_find_suite(const char *name);
