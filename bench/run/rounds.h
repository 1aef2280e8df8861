/* Runs a sweep's rounds, each in fresh workers, and gathers what they find. */
#pragma once

#include "process/supervisor.h"
#include "run/sweep.h"

typedef struct rb_observer {
    /* Called several times a second with the share of the work that is done, and whether any case
     * has changed since the last call. */
    void (*tick)(void *context, double done, const char *activity, bool changed);
    void *context;
} rb_observer;

/* Runs `count` more. Returns how the last worker ended: anything but RB_FINISHED means that the
 * sweep was cut short. */
rb_worker_end rb_run_rounds(rb_sweep *sweep, int count, const rb_observer *observer);
