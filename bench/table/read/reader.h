/* The one reader of results files, for every analysis command. */
#pragma once

#include "support/error.h"
#include "table/read/table.h"

enum { RB_MAX_TABLE_MIB = 1024, RB_MAX_TABLE_ROWS = 2000000 };

/* Appends a file's rows to a table that started zeroed. A header alone gives no rows. On failure
 * the message names the file, the line and the cause. A path of "-" is standard input. From then
 * on the program refuses to write over the file. */
bool rb_table_read(rb_table *table, const char *path, rb_error *error);

/* The same for a file's contents. */
bool rb_table_parse(rb_table *table, const char *name, const char *bytes, size_t size,
                    rb_error *error);
