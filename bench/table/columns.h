/* The one table of columns, which drives the writer, the reader and the manual's page. */
#pragma once

#include "table/row.h"

typedef enum rb_cell_kind {
    RB_CELL_TEXT,    /* const char * */
    RB_CELL_DECIMAL, /* const char *: numbers kept as text, so that no digit is lost */
    RB_CELL_INTEGER, /* int64_t */
    RB_CELL_REAL,    /* double */
    RB_CELL_TIMES,   /* rb_times */
    RB_CELL_STATUS,  /* rb_status */
    RB_CELL_ANSWER   /* rb_answer */
} rb_cell_kind;

typedef struct rb_column {
    const char *name;
    size_t offset; /* in rb_row */
    rb_cell_kind kind;
    bool is_axis; /* rows that agree in all of these are one case; they follow each other */
    const char *meaning;
} rb_column;

extern const rb_column rb_columns[];
extern const size_t rb_column_count;

/* Every cell empty. */
rb_row rb_empty_row(void);
void rb_clear_cell(rb_row *row, const rb_column *column);
