/* One strategy on one input, inside a worker. */
#pragma once

#include "cases/problems.h"
#include "check/watch.h"
#include "verify/battery.h"

/* One strategy on one input. The supervisor gets a copy, whose pointers were made before the fork.
 */
typedef struct rb_verify_case {
    size_t group, step; /* how far the battery has got */
    size_t entry;
    const rb_operation *operation;
    rb_type type;
    rb_verify_input input;
    int64_t pass;
} rb_verify_case;

typedef struct rb_examiner {
    const rb_request *request;
    rb_stage stage;
    rb_watch watch;
    rb_row_storage rows;
    rb_array elements; /* of a pattern that is made on the host */
    bool is_staged;
    rb_verify_case staged;
} rb_examiner;

typedef struct rb_result {
    enum { RB_PASSED, RB_DECLINED, RB_REFUSED, RB_NO_ROOM, RB_FAILED } kind;
    rb_verdict verdict;
    int call; /* which call failed, from 0 */
    bool in_audit;
    double call_s;
    const char *reason; /* why it declined, or what a variant that did not launch said */
} rb_result;

/* Opens the device. */
void rb_examiner_open(rb_examiner *examiner, const rb_verification *verification);
void rb_examiner_free(rb_examiner *examiner);

/* Without its pattern. Generated rows go into the examiner's storage. */
rb_problem rb_case_problem(rb_examiner *examiner, const rb_verify_case *one);

/* How many inputs its pattern makes. */
int64_t rb_case_passes(rb_examiner *examiner, const rb_verify_case *one, bool quick);

/* Calls the strategy several times on one scratch, and judges each call. */
rb_result rb_examine(rb_examiner *examiner, const rb_verify_case *one);

/* Stages its input, unless that is there already. False if it doesn't fit. */
bool rb_stage_case(rb_examiner *examiner, const rb_verify_case *one);
