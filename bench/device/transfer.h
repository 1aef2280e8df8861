/* Moves a few scattered items of several arrays, in stream order and in one launch. */
#pragma once

#include "support/random.h"

#include <stdbool.h>
#include <string.h>

enum { RB_MOST_ARRAYS = 128 };

/* Item `places[k]` of array `a` pairs with item `k` of the table's row `rows[a]`. */
typedef struct rb_transfer {
    char *first_array;
    int64_t arrays, array_stride;
    const int64_t *places;
    int64_t place_count, item_bytes;
    char *table;
    uint8_t rows[RB_MOST_ARRAYS];
    bool to_table;
} rb_transfer;

RB_SHARED void rb_transfer_item(const rb_transfer *what, int64_t array, int64_t k) {
    char *item =
        what->first_array + array * what->array_stride + what->places[k] * what->item_bytes;
    char *cell = what->table + (what->rows[array] * what->place_count + k) * what->item_bytes;
    memcpy(what->to_table ? cell : item, what->to_table ? item : cell, (size_t)what->item_bytes);
}
