/* Plans the edits of a problem. For a fold, the stretches between the places are folded once, so an
 * edit's answers cost next to nothing at any size. */
#pragma once

#include "check/edit_table.h"

/* An edit must change one term of a row, and for a formula only one row. Otherwise a view may be
 * broadcast. */
bool rb_can_edit(const rb_problem *problem);

/* For data that is being timed, and must stay nearly as it is: each edit replaces a few elements,
 * with some that move the answer if the type and the input's RB_HOLDS_ bits leave room for that. */
void rb_plan_light_edits(rb_edits *edits, const rb_problem *problem, uint64_t seed);

/* Only for an operation with test data. These are edits of the background in the problem's shape,
 * which `edits->problem` describes. They use every bit that no order of addition can round away. */
void rb_plan_proof_edits(rb_edits *edits, const rb_problem *problem, uint64_t seed);
