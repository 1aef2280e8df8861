/* Recognises a header line, and says which cell holds each column. */
#pragma once

#include "support/csv.h"
#include "support/each.h"
#include "support/error.h"
#include "table/columns.h"

/* The axes follow each other in the table, and facts follow them. */
static inline const rb_column *rb_first_axis(void) {
    const rb_column *column = rb_columns;
    while (!column->is_axis) {
        column++;
    }
    return column;
}

typedef struct rb_placed_column {
    const rb_column *column;
    size_t cell;
} rb_placed_column;

typedef struct rb_header {
    rb_placed_column *items; /* from left to right */
    size_t count;
    size_t width; /* cells up to the last one that has a name, known or not */
    char separator;
} rb_header;

/* True if the line at `start` is a header, with any separator. `record` then holds its cells. */
bool rb_header_find(rb_header *header, rb_record *record, const char *start, const char *limit);

/* Refuses a header that repeats a column, or lacks one that no command can do without. */
bool rb_header_check(const rb_header *header, rb_error *error);

/* NULL if the header lacks the column. */
const rb_placed_column *rb_header_column(const rb_header *header, const char *name);
