/* Checks every call of a series with no wait between them. Edits go into the input and results into
 * a log, both in stream order, and the log is judged afterwards. */
#pragma once

#include "check/edits.h"
#include "check/verdict.h"

typedef struct rb_watch {
    const rb_stage *stage;
    rb_edits edits;
    struct rb_watch_memory *memory; /* on the device */
    struct rb_log *log;             /* the host's copy */
    uint64_t digests[RB_EDITS + 1]; /* of the results first seen for each edit; 0 for none */
    uint64_t random;                /* for the choice among the edits */
    bool repeats;                   /* no edit has given two different results */
} rb_watch;

typedef void rb_edit_planner(rb_edits *edits, const rb_problem *problem, uint64_t seed);

/* For the staged problem. A watch starts zeroed, and may be planned again for the next. */
void rb_watch_plan(rb_watch *watch, const rb_stage *stage, rb_edit_planner *planner, uint64_t seed);
void rb_watch_free(rb_watch *watch);

/* Forgets the results of another trial. */
void rb_watch_restart(rb_watch *watch);

/* Gives each of these copies of the input its edit. Edit 0 puts a copy back as it was. */
void rb_watch_edit(const rb_watch *watch, int64_t first_copy, int64_t copies, const uint8_t *edits);

/* Poisons the results that are logged, or a call could skip the stores that change nothing. */
void rb_poison_checked_outputs(const rb_watch *watch);

/* Brings as much of a call's returned results to the stage as the log takes. */
void rb_collect_checked_outputs(const rb_watch *watch, const rb_returned *returned, rb_outputs to);

/* Logs the stage's first outputs as the results of these calls. */
void rb_log_calls(const rb_watch *watch, int64_t first_call, int64_t calls);

/* Waits for the log, and gives the worst verdict on its first calls, which had these edits. */
rb_verdict rb_judge_log(rb_watch *watch, const rb_trial *trial, int64_t calls,
                        const uint8_t *edits);
