#include "model/rows.h"

#include "support/memory.h"

#include <inttypes.h>
#include <stdlib.h>

static void end_row_at(rb_ragged_rows *rows, int64_t end) {
    const int64_t length = end - rows->offsets[rows->count];
    rows->longest = length > rows->longest ? length : rows->longest;
    rows->has_empty |= length == 0;
    rows->count++;
    rows->offsets = rb_make_room(rows->offsets, (size_t)rows->count, sizeof *rows->offsets);
    rows->offsets[rows->count] = end;
}

rb_ragged_rows rb_skewed_rows(int64_t n, int64_t mean, rb_empty_rows empty, uint64_t seed) {
    const double spread = 1.5;
    const double median = (double)mean * 8 / 7 / exp(spread * spread / 2);
    const int at_each_end = empty == RB_ENDS_EMPTY ? 2 : 0;
    rb_ragged_rows rows = {.offsets = rb_allocate(1, sizeof *rows.offsets)};
    for (int i = 0; i < at_each_end; i++) {
        end_row_at(&rows, 0);
    }
    int64_t end = 0;
    do {
        const uint64_t random = rb_random_next(&seed);
        const double deviations = rb_real_of(RB_F64, rb_normal_bits(RB_F64, rb_random_next(&seed)));
        const int64_t length = random % 8 == 0 ? 0 : llround(median * exp(spread * deviations));
        end += length == 0 && empty == RB_NONE_EMPTY ? 1 : length;
        end_row_at(&rows, end < n ? end : n);
    } while (end < n);
    for (int i = 0; i < at_each_end; i++) {
        end_row_at(&rows, n);
    }
    return rows;
}

bool rb_rows_from_offsets(const rb_array *array, rb_ragged_rows *rows, rb_error *error) {
    const int64_t *offsets = array->data;
    if (array->count < 2 || offsets[0] != 0) {
        return rb_error_set(error, "row offsets must start with 0 and end with the array's length");
    }
    for (int64_t i = 1; i < array->count; i++) {
        if (offsets[i] < 0 || offsets[i] > RB_LARGEST_SIZE) {
            return rb_error_set(error, "row offset %" PRId64 " is negative or too large", i);
        }
        if (offsets[i] < offsets[i - 1]) {
            return rb_error_set(error, "row offset %" PRId64 " is less than the one before it", i);
        }
    }
    *rows = (rb_ragged_rows){.offsets = rb_allocate(1, sizeof *rows->offsets)};
    for (int64_t i = 1; i < array->count; i++) {
        end_row_at(rows, offsets[i]);
    }
    return true;
}
