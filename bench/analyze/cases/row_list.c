#include "analyze/cases/row_list.h"

static int compare(const void *first, const void *second, void *order) {
    const rb_row *a = *(const rb_row *const *)first, *b = *(const rb_row *const *)second;
    const int result = (*(rb_row_order **)order)(a, b);
    return result ? result : RB_ORDER(a, b);
}

void rb_sort_rows(rb_row_list rows, rb_row_order *order) {
    if (rows.count > 1) {
        qsort_r(rows.items, rows.count, sizeof(const rb_row *), compare, &order);
    }
}

rb_row_list rb_sorted_rows(rb_rows rows, rb_row_order *order) {
    const rb_row_list sorted = {rb_arena_allocate(rows.count, sizeof(const rb_row *)), rows.count};
    for (size_t i = 0; i < rows.count; i++) {
        sorted.items[i] = &rows.items[i];
    }
    rb_sort_rows(sorted, order);
    return sorted;
}

rb_row_list rb_take_equal_rows(rb_row_list *rows, rb_row_order *order) {
    rb_row_list equal = {rows->items, rows->count > 0};
    while (equal.count < rows->count && order(equal.items[0], equal.items[equal.count]) == 0) {
        equal.count++;
    }
    *rows = (rb_row_list){rows->items + equal.count, rows->count - equal.count};
    return equal;
}

/* The place of the first row that is not before `key`. */
static size_t lower_bound(rb_row_list rows, const rb_row *key, rb_row_order *order) {
    size_t low = 0;
    for (size_t high = rows.count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (order(rows.items[middle], key) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

const rb_row *rb_find_row(rb_row_list rows, const rb_row *key, rb_row_order *order) {
    const size_t at = lower_bound(rows, key, order);
    return at < rows.count && order(rows.items[at], key) == 0 ? rows.items[at] : NULL;
}

rb_row_list rb_equal_rows(rb_row_list rows, const rb_row *key, rb_row_order *order) {
    const size_t first = lower_bound(rows, key, order);
    size_t end = first;
    while (end < rows.count && order(rows.items[end], key) == 0) {
        end++;
    }
    return (rb_row_list){end > first ? rows.items + first : NULL, end - first};
}
