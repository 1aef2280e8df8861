/* The reference that a user's operator brings with it. */
#pragma once

#include "reference/answers.h"
#include "reference/fold.h"

/* Replaces answers that the operator gave for itself. The reference takes a whole row at once, so
 * of a scan it gives only the last prefix and those whose length is a power of two. */
void rb_apply_own_reference(const rb_problem *problem, const rb_answers *answers);
