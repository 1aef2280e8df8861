/* Calls a user's formula, and finds bounds for its values. Nothing is known of its terms, so the
 * bounds are how far the values move when the inputs are disturbed. */
#pragma once

#include "reference/formula.h"

void rb_bound_declared(const rb_block *block);

/* Whether it gives the same on some rows together as on each alone, which all else relies on. */
bool rb_takes_rows_apart(const rb_operation *operation);
