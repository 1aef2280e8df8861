/* Every right answer of a problem, a batch at a time, so that host memory stays the same for any
 * size. Batches come in no fixed order. */
#pragma once

#include "reference/answers.h"
#include "reference/fold.h"

/* As rb_fold_elements(), with a user's operator kept from stalling, and on all threads if it may.
 */
void rb_fold_stretch(rb_fold *fold, rb_position from, int64_t end, bool may_fork);

void rb_reference(const rb_problem *problem,
                  void (*deliver)(const rb_answers *answers, void *context), void *context);
