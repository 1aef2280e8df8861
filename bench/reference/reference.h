/* Every right answer of a problem, a batch at a time, so that host memory stays the same for any
 * size. Batches come in no fixed order. */
#pragma once

#include "reference/fold.h"

typedef struct rb_answers {
    int64_t first, count;
    char *values;     /* in the problem's output layout */
    int64_t *indices; /* within each row */
    double *scales;   /* one for each field: see rb_fold_result(). Unset where nothing rounds */
    /* A single sum of whole numbers, which any balanced order of addition gets exactly. */
    bool is_count;
} rb_answers;

/* As rb_fold_elements(), with a user's operator kept from stalling, and on all threads if it may.
 */
void rb_fold_stretch(rb_fold *fold, rb_position from, int64_t end, bool may_fork);

void rb_reference(const rb_problem *problem,
                  void (*deliver)(const rb_answers *answers, void *context), void *context);
