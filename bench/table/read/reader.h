/* The one reader of results files, for every analysis command. */
#pragma once

#include "support/error.h"
#include "table/row.h"

typedef struct rb_table {
    rb_row *items;
    size_t count;
    struct rb_table_storage *storage; /* owns the rows' text and times */
} rb_table;

/* Appends a file's rows to a table that started zeroed. A header alone gives no rows. On failure
 * the message names the file, the line and the cause. */
bool rb_table_read(rb_table *table, const char *path, rb_error *error);

void rb_table_free(rb_table *table);
