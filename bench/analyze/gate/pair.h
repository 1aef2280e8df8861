/* Two strategies as the two sides of the gate. */
#pragma once

#include "analyze/cases/group.h"

/* Appends to `side` the yardsticks' rows, and the strategy's under the name `as`. On each input
 * those are the rows of one setting: one that failed, or else the one that represents it. They lose
 * their settings, so that they are the same cases as another strategy's. False if the strategy has
 * none. */
bool rb_take_side(rb_groups groups, const char *strategy, const char *as, rb_rows *side);
