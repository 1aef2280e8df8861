/* The ways to time a call. docs/timing.md says what each answers. */
#pragma once

#include "check/watch.h"
#include "measure/sampler.h"

typedef enum rb_mode {
    RB_COLD,
    RB_STEADY,
    RB_HOT,
    RB_DIRTY,
    RB_HOST,
    RB_CHAINED,
    RB_MODE_COUNT
} rb_mode;

extern const char *const rb_mode_names[RB_MODE_COUNT];

/* How many copies of its input `steady` needs staged. */
int64_t rb_steady_copies(const rb_problem *problem, const rb_device_info *info);

/* Brings an idle device up to speed, and notes the clock that it reaches. */
void rb_warm_up(const rb_device *device);

typedef struct rb_measurement {
    rb_timing timing;
    rb_verdict verdict; /* the worst of the timed calls' */
    /* The watch logs only some of many results, so the stage has all those of one more sample. */
    bool left_results;
} rb_measurement;

/* The strategy must have been called once, taking about `call_s`, so that its code is loaded: a
 * first launch behind a held stream would wait for it. `watch` has light edits. */
rb_measurement rb_time_trial(rb_trial *trial, rb_watch *watch, rb_mode mode, double call_s,
                             double budget_s);
