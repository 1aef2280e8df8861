/* One strategy, planned and prepared for the staged problem. */
#pragma once

#include "check/stage.h"

typedef struct rb_trial {
    rb_stage *stage;
    const rb_strategy *strategy;
    rb_case what;
    rb_plan plan;
    rb_call call;
    const void *inputs[RB_MOST_INPUTS];
    void *outputs[2]; /* the values, and any indices */
} rb_trial;

/* Opens the strategy if need be, plans, poisons the scratch, and prepares. Returns NULL, or why the
 * case is skipped. The trial points into itself, so it must stay where it is. */
const char *rb_trial_open(rb_trial *trial, rb_stage *stage, const rb_strategy *strategy,
                          rb_launch launch, int scratch_poison);

/* Enqueues a call on one copy of the input, and returns what the strategy did. The caller has put
 * the strategy's float state in place. */
const char *rb_trial_enqueue(rb_trial *trial, int64_t copy, rb_outputs outputs);

/* A graph of work that calls the strategy, or NULL where the device or the strategy allows none. */
void *rb_trial_record(const rb_trial *trial, rb_work *work, void *context);

/* A hook that fails may have spoilt the device's state, so the process ends. */
void rb_must_succeed(const char *failure);

/* One whole call on a poisoned output. Returns the seconds that the host waited. */
double rb_trial_call(rb_trial *trial);
