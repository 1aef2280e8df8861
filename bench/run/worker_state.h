/* What timing and proving share inside a worker process. */
#pragma once

#include "run/sweep.h"

/* What the worker sends after each step of a case. Its place is the case's number, a size_t. */
typedef struct rb_case_news {
    size_t number;
    rb_outcome outcome;
    bool has_timings;
    rb_timing timings[RB_MODE_COUNT];
} rb_case_news;

typedef struct rb_worker {
    rb_sweep *sweep;
    rb_stage stage;
    rb_watch timed, audited;
    bool has_timed_edits, has_audited_edits; /* for the staged input */
    uint64_t shuffle;
} rb_worker;

rb_outcome *rb_outcome_of(const rb_worker *self, size_t number);

/* From now on a crash or a hang is this case's. */
void rb_enter_case(size_t number);
void rb_send_outcome(const rb_worker *self, size_t number);
void rb_skip_case(const rb_worker *self, size_t number, const char *reason);

/* Sets the status, and a note that starts with `context`. */
void rb_record_verdict(rb_outcome *outcome, const rb_verdict *verdict, const rb_problem *problem,
                       const char *context);

/* If the problem is NULL or doesn't fit, skips this worker's cases of the input and is false. */
bool rb_stage_or_skip(rb_worker *self, const rb_sweep_input *input, const rb_problem *problem,
                      int64_t copies);
