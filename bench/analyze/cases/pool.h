/* One row for each case, from rows that may hold several runs of it. */
#pragma once

#include "analyze/cases/row_list.h"
#include "support/error.h"
#include "table/read/table.h"

/* Runs of one case become one row, kept in the empty table `pooled`, with all their rounds and the
 * worst status and battery. Fails if they differ in commit, build or device; `side` names the rows
 * in the message. `cases` is in case order, and the caller frees its `items` either way. */
bool rb_pool_cases(const rb_row *rows, size_t count, const char *side, rb_table *pooled,
                   rb_row_list *cases, rb_error *error);
