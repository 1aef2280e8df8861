/* When a run started. The reader spells each date that it understands as table/read/dates.h says.
 */
#pragma once

#include "analyze/cases/row_list.h"

/* Seconds since 1970, or NaN for other text. */
double rb_timestamp_seconds(const char *text);

/* Negative if `a` is the earlier. Other texts are equal, and before all dates. */
int rb_timestamp_order(const char *a, const char *b);

/* True for two copies of one measurement, as when a file is given twice. */
bool rb_rows_are_copies(const rb_row *a, const rb_row *b);

/* Refuses two runs of a case whose timestamps are there, but no longer say which is newer. */
bool rb_check_timestamps(rb_rows rows, rb_error *error);
