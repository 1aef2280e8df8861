/* Runs a sweep's rounds, each in fresh workers, and gathers what they find. */
#pragma once

#include "sweep/supervisor.h"
#include "sweep/sweep.h"

/* Calls `tick` several times a second with the share of the work that is done, and whether any
 * case has changed since the last call. Returns how the last worker ended: anything but RB_FINISHED
 * means that the sweep was cut short. */
rb_worker_end rb_run_rounds(rb_sweep *sweep, void (*tick)(void *context, double done, bool changed),
                            void *context);
