/* One row for each case, from rows that may hold several runs of it. */
#pragma once

#include "analyze/cases/row_list.h"

/* Runs of one case become one row, with all their rounds and the worst status and battery. Fails if
 * they differ in commit, build or device; `side` names the rows in the message. `cases` is in case
 * order. */
bool rb_pool_cases(rb_rows rows, const char *side, rb_row_list *cases, rb_error *error);
