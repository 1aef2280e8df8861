/* Two ways of saving work that no single result proves. Each shows against the same strategy's
 * calls on new data. The input is as it was afterwards. */
#pragma once

#include "run/worker_state.h"

/* Whether a timed call is past the tolerance by far more than the strategy's own rounding explains.
 * `usual` is the most roundings of its calls so far. The trial is then of no more use. */
bool rb_is_worse_when_timed(rb_worker *self, size_t number, const rb_trial *trial,
                            const rb_verdict *timed, double usual);

/* How many times as fast the strategy is on data that it has seen as on new data, or 0 if it is not
 * surely faster. Only for an operation with test data. */
double rb_gain_from_kept_work(rb_worker *self, size_t number, rb_trial *trial);
