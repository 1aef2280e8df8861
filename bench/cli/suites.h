/* What `run` sweeps where the command line is silent. */
#pragma once

#include "cases/resolve.h"

typedef struct rb_suite {
    const char *name;
    rb_request_defaults axes;
    const char *modes;
    int rounds;
    double budget_s;
    const char *cases;  /* a file of them that the program ships; otherwise NULL */
    bool fits_plug_ins; /* see own_cases.h */
} rb_suite;

/* NULL gives the default suite. Exits on an unknown name. A suite's cases become `given->cases`,
 * unless the command line has shapes of its own. */
const rb_suite *rb_choose_suite(const char *name, rb_request_texts *given);
