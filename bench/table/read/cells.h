/* Turns the text of cells into a row's fields. */
#pragma once

#include "table/columns.h"
#include "table/read/reader.h"

/* What the rows under one header share. Starts zeroed but for `table`. */
typedef struct rb_cell_reader {
    rb_table *table;
    /* For '.' and for ',': whether a number had that mark, and one that reads both ways. */
    bool has_mark[2];
    char doubtful[2][16];
    const char *recent[1021]; /* texts already kept, by a hash of their start */
} rb_cell_reader;

/* Returns NULL, or what is wrong with the text. The field starts empty. */
const char *rb_read_cell(rb_cell_reader *reader, const rb_column *column, const char *text,
                         rb_row *row);

/* Checks that a row's cells make sense together, and gives a lone time its one round. */
bool rb_finish_row(rb_cell_reader *reader, rb_row *row, rb_error *error);
