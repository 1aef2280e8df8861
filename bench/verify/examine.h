/* One strategy on one probe, inside a worker; and the search for a smaller probe that fails too. */
#pragma once

#include "check/watch.h"
#include "verify/battery.h"

/* The supervisor's view of what a worker is doing. Its pointers were made before the fork. */
typedef struct rb_attempt {
    size_t group, step; /* how far the battery has got */
    size_t entry;
    const rb_task *task;
    rb_type type;
    rb_probe probe;
    int64_t pass;
} rb_attempt;

typedef struct rb_examiner {
    const rb_axes *axes;
    rb_stage stage;
    rb_watch watch;
    rb_rows rows;
    bool is_staged;
    rb_attempt staged;
} rb_examiner;

typedef struct rb_result {
    enum { RB_PASSED, RB_DECLINED, RB_NO_ROOM, RB_FAILED } kind;
    rb_verdict verdict;
    int call; /* which call failed, from 0 */
    bool in_audit;
    double call_s;
} rb_result;

/* Without its pattern. Generated rows go into the examiner's storage. */
rb_problem rb_attempt_problem(rb_examiner *examiner, const rb_attempt *attempt);

/* Calls the strategy several times on one scratch, and judges each call. */
rb_result rb_examine(rb_examiner *examiner, const rb_attempt *attempt);

/* Simplifies the attempt while it keeps failing, for a second or two, and leaves it staged. */
void rb_shrink(rb_examiner *examiner, rb_attempt *attempt, rb_result *result);
