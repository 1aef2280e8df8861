/* Every right answer of a problem, a batch at a time, so that host memory stays the same for any
 * size. */
#pragma once

#include "check/problem.h"

typedef struct rb_answers {
    int64_t first, count;
    char *values;     /* in the problem's output layout */
    int64_t *indices; /* within each row */
    double *scales;   /* one for each field: see rb_fold_result() */
    /* A single sum of whole numbers, which any balanced order of addition gets exactly. */
    bool is_count;
} rb_answers;

void rb_reference(const rb_problem *problem,
                  void (*deliver)(const rb_answers *answers, void *context), void *context);
