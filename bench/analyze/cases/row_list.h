/* Lists of pointers to rows: sorting and searching. */
#pragma once

#include "support/sort.h"
#include "table/row.h"

/* Borrows its rows. */
typedef struct rb_row_list {
    const rb_row **items;
    size_t count;
} rb_row_list;

typedef int rb_row_order(const rb_row *a, const rb_row *b);

/* Equal rows come in the order in which they were read. */
void rb_sort_rows(rb_row_list rows, rb_row_order *order);

/* The caller frees `items`. */
rb_row_list rb_sorted_rows(const rb_row *rows, size_t count, rb_row_order *order);

/* Both search a list that is sorted by `order`, for the first row or all the rows that equal `key`.
 */
const rb_row *rb_find_row(rb_row_list rows, const rb_row *key, rb_row_order *order);
rb_row_list rb_equal_rows(rb_row_list rows, const rb_row *key, rb_row_order *order);
