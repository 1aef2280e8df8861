/* The edits of a formula's first input. Each needs the rows of its places to be worked out again,
 * so the longer those are, the fewer of the edits differ. */
#pragma once

#include "check/edit_table.h"

/* A proof's edits set markers in its background, and any other's set outliers. */
void rb_plan_formula_edits(rb_edits *edits, const rb_problem *problem, uint64_t seed);
