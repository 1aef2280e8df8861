/* What other operations borrow from the extremes. */
#pragma once

#include "reference/batch.h"

/* The first element that none beats. NaN beats every number. */
int rb_best_in_batch(const rb_batch *batch, bool largest);

/* An element above the largest that the row's fold holds in its `bits`, if the type has room. */
uint64_t rb_larger_element(const rb_change *change);
