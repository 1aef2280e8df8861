/* Doubts: reasons not to believe a time, some of which only other rows show. */
#pragma once

#include "analyze/cases/row_list.h"

/* Gives rows without a `ceiling_us` that of their own run's yardstick, unless it was disturbed.
 * The yardstick's note then says so. A yardstick counts as disturbed if a built-in strategy, or one
 * of its own rounds, is far faster. */
void rb_fill_in_ceilings(rb_rows rows);

/* Sets `shared_doubt`. A failed battery counts against the same build in other runs, and a time far
 * beyond the ceiling against the group's other sizes and settings in the same run. */
void rb_share_doubts(rb_rows rows);

/* Whether `row` skipped the battery, but is of the build that failed it in `other`. */
bool rb_inherits_failure(const rb_row *row, const rb_row *other);

/* The status, or for a time in doubt the reason. */
const char *rb_row_state(const rb_row *row);

bool rb_any_partial(rb_rows rows);

/* Follows the name of a file or a run. */
#define RB_PARTIAL_TEXT "is partial: it did not finish, so cases or rounds are missing"
