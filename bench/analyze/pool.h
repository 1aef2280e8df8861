/* One row for each case, from rows that may hold several runs of it. */
#pragma once

#include "table/read/reader.h"

typedef struct rb_case_list {
    const rb_row **items; /* in case order */
    size_t count;
} rb_case_list;

/* Runs of one case become one row, kept in the empty table `pooled`, with all their rounds and the
 * worst status and battery. Fails if they differ in commit, build or device; `side` names the rows
 * in the message. The caller frees `items` either way. */
bool rb_pool_cases(const rb_row *rows, size_t count, const char *side, rb_table *pooled,
                   rb_case_list *cases, rb_error *error);

/* True for two copies of one measurement, as when a file is given twice. */
bool rb_rows_are_copies(const rb_row *a, const rb_row *b);
