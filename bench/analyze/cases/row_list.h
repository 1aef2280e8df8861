/* Rows as they were read, and lists of pointers to them: sorting and searching. */
#pragma once

#include "support/arena.h"
#include "support/each.h"
#include "support/sort.h"
#include "table/row.h"

typedef struct rb_rows {
    rb_row *items;
    size_t count;
} rb_rows;

typedef struct rb_file {
    const char *path;
    rb_rows rows;
} rb_file;

typedef struct rb_files {
    rb_rows all; /* those of each file in turn */
    rb_file *items;
    size_t count;
} rb_files;

typedef struct rb_row_list {
    const rb_row **items;
    size_t count;
} rb_row_list;

/* `field` is the offset of a column of text. */
static inline const char *rb_text_cell(const rb_row *row, size_t field) {
    return *(const char *const *)((const char *)row + field);
}

typedef int rb_row_order(const rb_row *a, const rb_row *b);

/* Equal rows come in the order in which they were read. */
void rb_sort_rows(rb_row_list rows, rb_row_order *order);

rb_row_list rb_sorted_rows(rb_rows rows, rb_row_order *order);

/* Takes the rows that equal the first off the front of a list. None once it is empty. */
rb_row_list rb_take_equal_rows(rb_row_list *rows, rb_row_order *order);

/* Both search a list that is sorted by `order`, for the first row or all the rows that equal `key`.
 */
const rb_row *rb_find_row(rb_row_list rows, const rb_row *key, rb_row_order *order);
rb_row_list rb_equal_rows(rb_row_list rows, const rb_row *key, rb_row_order *order);
