/* The correctness battery. */
#pragma once

#include "verify/verification.h"

typedef struct rb_verify_totals {
    size_t passed, failed; /* strategies; one that declined everything is neither */
    size_t partial;        /* those that passed with some class of input untried */
} rb_verify_totals;

/* Gets the instances that it needs of the built-in strategies. */
void rb_compile_for_battery(const rb_verification *verification);

/* Reports each failure, then each strategy, and sets `battery` in the registry's entries. Those
 * that have one are left out. `tick` may be NULL. Its `done` is the share of the work, and is
 * negative once, just before the report is written. */
rb_verify_totals rb_verify(const rb_verification *verification,
                           void (*tick)(void *context, double done), void *context);
