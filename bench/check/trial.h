/* One strategy, planned and prepared for the staged problem. */
#pragma once

#include "check/returned.h"

typedef struct rb_trial {
    rb_stage *stage;
    const rb_strategy *strategy;
    rb_case what;
    rb_plan plan;
    rb_call call;
    const void *inputs[RB_MOST_INPUTS];
    void *outputs[RB_MOST_OUTPUTS];
    rb_tensor written, given_written;
    rb_returned returned;     /* by the last call */
    const char *not_captured; /* what a call last said as it failed in a capture, or NULL */
    const char *range;        /* if set, rb_trial_call() shows profilers the call by this name */
    bool has_called;          /* as it was opened, and the stage has those results */
    bool may_refuse;
    const char *refusal;
} rb_trial;

/* Why the strategy's flags exclude the shape, or NULL. */
const char *rb_ruled_out(const rb_strategy *strategy, const rb_geometry *shape);

/* Opens the strategy if need be, plans, poisons the scratch, and prepares. Returns NULL, or why the
 * case is skipped. The trial points into itself, so it must stay where it is. */
const char *rb_trial_open(rb_trial *trial, rb_stage *stage, const rb_strategy *strategy,
                          rb_launch launch, int scratch_poison);

/* The same, but if it `may_refuse`, an error from `prepare` or the first call only sets `refusal`,
 * unless the device's state is spoilt. The trial is then of no more use. */
const char *rb_trial_open_variant(rb_trial *trial, rb_stage *stage, const rb_strategy *strategy,
                                  rb_launch launch, int scratch_poison, bool may_refuse);

/* Enqueues a call on one copy of the input, and returns what the strategy did. The caller has put
 * the strategy's float state in place. */
const char *rb_trial_enqueue(rb_trial *trial, int64_t copy, rb_outputs outputs);

/* A graph of work that calls the strategy, or NULL where the device or the strategy allows none. */
void *rb_trial_record(rb_trial *trial, rb_work *work, void *context);

/* A hook that fails may have spoilt the device's state, so the process ends. */
void rb_must_succeed(const char *failure);

/* Brings all the results of a call to the stage, unless it wrote them there. */
void rb_trial_collect(const rb_trial *trial, const rb_returned *returned);

/* One whole call on a poisoned output. Returns the seconds that the host waited. */
double rb_trial_call(rb_trial *trial);
