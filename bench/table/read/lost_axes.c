#include "table/read/lost_axes.h"

#include "support/memory.h"
#include "support/random.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct rb_seen_row {
    uint64_t hash;      /* of its case and its run */
    uint32_t row, line; /* line 0 for an empty place */
} seen_row;

void rb_lost_axes_free(rb_lost_axes *lost) {
    free(lost->seen);
    *lost = (rb_lost_axes){0};
}

void rb_find_lost_axes(rb_lost_axes *lost, const rb_header *header) {
    rb_lost_axes_free(lost);
    for (const rb_column *column = rb_columns; column < rb_columns + rb_column_count; column++) {
        if (column->is_axis && !rb_header_column(header, column->name)) {
            const size_t used = strlen(lost->names);
            snprintf(lost->names + used, sizeof lost->names - used, "%s%s", used ? ", " : "",
                     column->name);
            lost->lacks_old |= !strstr("shape axes strides keys attrs params", column->name);
        }
    }
}

/* The reader keeps each text once, so its address stands for it. A sum of independent terms is
 * quicker than a chain. */
static uint64_t hash_of(const rb_row *row) {
    const char *const runs[] = {row->device, row->run,   row->timestamp,
                                row->commit, row->label, row->shard};
    uint64_t hash = 0;
    for (size_t i = 0; i < RB_COUNT(runs); i++) {
        hash += *runs[i] ? rb_random_at(~i, (uintptr_t)runs[i]) : 0;
    }
    for (const rb_column *column = rb_first_axis(); column->is_axis; column++) {
        const void *cell = (const char *)row + column->offset;
        if (column->kind == RB_CELL_INTEGER) {
            hash += rb_random_at(column->offset, *(const uint64_t *)cell);
        } else if (**(const char *const *)cell) {
            hash += rb_random_at(column->offset, (uintptr_t)*(const char *const *)cell);
        }
    }
    return hash;
}

static seen_row *place_of(const rb_lost_axes *lost, uint64_t hash) {
    size_t at = hash & (lost->capacity - 1);
    while (lost->seen[at].line && lost->seen[at].hash != hash) {
        at = (at + 1) & (lost->capacity - 1);
    }
    return &lost->seen[at];
}

static void make_room(rb_lost_axes *lost) {
    if (2 * lost->count < lost->capacity) {
        return;
    }
    seen_row *old = lost->seen;
    const size_t old_capacity = lost->capacity;
    lost->capacity = old_capacity ? 2 * old_capacity : 256;
    lost->seen = rb_allocate(lost->capacity, sizeof *lost->seen);
    for (size_t i = 0; i < old_capacity; i++) {
        if (old[i].line) {
            *place_of(lost, old[i].hash) = old[i];
        }
    }
    free(old);
}

static bool is_copy(const rb_row *a, const rb_row *b) {
    const size_t rounds = a->round_us.count;
    return a->status == b->status && rounds == b->round_us.count &&
           (!rounds || memcmp(a->round_us.items, b->round_us.items, rounds * sizeof(double)) == 0);
}

bool rb_check_last_row(rb_lost_axes *lost, const rb_table *table, size_t line, rb_error *error) {
    const rb_row *row = &table->items[table->count - 1];
    /* A run has each case once. Rows of no known run may be repeats, if they have an old file's
     * columns. */
    if (!*lost->names || !(*row->run || lost->lacks_old)) {
        return true;
    }
    make_room(lost);
    const uint64_t hash = hash_of(row);
    seen_row *place = place_of(lost, hash);
    if (!place->line) {
        *place = (seen_row){hash, (uint32_t)(table->count - 1), (uint32_t)line};
        lost->count++;
    }
    return is_copy(row, &table->items[place->row]) ||
           rb_error_set(error,
                        "nothing tells this row's case from that of line %u, as the file lacks the "
                        "columns %s; keep those%s",
                        place->line, lost->names, *row->run ? "" : ", and `run` for repeated runs");
}
