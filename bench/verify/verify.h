/* The correctness battery. */
#pragma once

#include "sweep/axes.h"

#include <stdio.h>

typedef struct rb_verification {
    const rb_axes *axes;
    rb_numbers patterns; /* none means all */
    bool quick;          /* nothing past 2^17 elements */
    bool plugins_only;
    bool bare; /* see rb_stage */
    FILE *report;
} rb_verification;

typedef struct rb_verify_totals {
    size_t passed, failed; /* strategies; one that declined everything is neither */
} rb_verify_totals;

/* Gets the instances that it needs of the built-in strategies. */
void rb_compile_for_battery(const rb_verification *verification);

/* Reports each failure, then a line for each strategy, and sets `battery` in the registry's
 * entries. `tick` may be NULL. Its `done` is the share of the work, and is negative once, just
 * before the report is written. */
rb_verify_totals rb_verify(const rb_verification *verification,
                           void (*tick)(void *context, double done), void *context);
