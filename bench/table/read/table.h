/* The rows that were read, and the memory that holds their text and times. */
#pragma once

#include "table/row.h"

/* A row whose status is timed has a positive `time_us` and at least one round. Every row has an
 * `offset`, and its text is UTF-8. */
typedef struct rb_table {
    rb_row *items;
    size_t count;
    double *block; /* the rows' text and times are cut from blocks of the arena */
    size_t free_words;
    void *texts; /* a tsearch tree of the texts that are there already */
} rb_table;

/* Aligned for a double. */
void *rb_table_allocate(rb_table *table, size_t size);

/* The table's one copy of this text, so that equal texts have equal addresses. */
const char *rb_table_text(rb_table *table, const char *text);

/* All but those blocks. */
void rb_table_free(rb_table *table);
