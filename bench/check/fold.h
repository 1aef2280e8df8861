/* The right answer for a stretch of one row: exact for the built-in operators, and a left to
 * right fold for a user's. It shares no arithmetic with any strategy. */
#pragma once

#include "check/problem.h"
#include "check/superaccumulator.h"

typedef struct rb_fold {
    const rb_problem *problem;
    uint64_t bits;                /* the wrapped integer sum, or the extreme */
    int64_t index;                /* of the extreme, among those folded; -1 for none */
    int64_t count;                /* elements so far */
    bool has_fraction;            /* some term is no whole number */
    double scales[RB_MAX_FIELDS]; /* the sum of the terms' magnitudes, or a field's largest */
    rb_value user;
    rb_superaccumulator exact;
} rb_fold;

void rb_fold_start(rb_fold *fold, const rb_problem *problem);
void rb_fold_run(rb_fold *fold, rb_run run);
/* Up to element `end` of the row. */
void rb_fold_elements(rb_fold *fold, rb_position from, int64_t end);
/* `later` covers the elements that follow. */
void rb_fold_merge(rb_fold *fold, const rb_fold *later);

/* Writes the value as a strategy should, and for each field what its error is relative to. */
void rb_fold_result(const rb_fold *fold, void *value, double *scales);
