/* Turns the text of cells into a row's fields. */
#pragma once

#include "table/read/marks.h"
#include "table/read/table.h"

/* What the rows under one header share. */
typedef struct rb_cell_reader {
    rb_table *table;
    rb_marks marks;
} rb_cell_reader;

/* Replaces the column's field. Returns NULL, or what is wrong with the text. */
const char *rb_read_cell(rb_cell_reader *reader, const rb_column *column, const char *text,
                         rb_row *row);
