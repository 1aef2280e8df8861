/* One sample: edit the input, set the cache's state, time some calls, and check each of them. */
#pragma once

#include "check/watch.h"

typedef struct rb_timer {
    rb_trial *trial;
    rb_watch *watch;
    const rb_device *device;
    rb_eviction eviction;
    bool rewrites;                /* a kernel has just written the input */
    int64_t calls, copies;        /* in a sample */
    bool holds;                   /* the host's part can be kept out of the time */
    void *graph;                  /* of the calls; NULL if they are made directly */
    void *bare_graph;             /* `chained` only: the same without the strategy */
    uint8_t edits[RB_MOST_CALLS]; /* of each call */
    rb_outputs outputs[RB_MOST_CALLS];
    rb_returned returned[RB_MOST_CALLS];
    rb_verdict worst;
} rb_timer;

/* Captures the calls, if they can be. */
void rb_record_batch(rb_timer *self);
void rb_record_chain(rb_timer *self);

void rb_run_untimed(rb_timer *self);

/* These return the microseconds of one call. */
double rb_time_on_device(rb_timer *self);
double rb_time_on_host(rb_timer *self);
double rb_time_in_chain(rb_timer *self);
/* With the input and the cache as they are. It needs no watch. */
double rb_time_unchecked(rb_timer *self);

/* Puts the input back as it was. With `repeats`, the calls then run once more, untimed, and leave
 * their results in the stage. */
void rb_timer_finish(rb_timer *self, bool repeats);
