#include "analyze/lapses.h"

#include "analyze/case.h"
#include "analyze/doubt.h"
#include "analyze/workload.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

int rb_series_order(const rb_row *a, const rb_row *b) {
    const int order = rb_case_order(a, b);
    return order ? order : strcmp(a->device, b->device);
}

/* A run's successor is the next that repeats any of its cases. So a sibling shard, or a run on
 * another device, makes no case vanish. */
typedef struct timeline {
    const rb_row *rows;
    size_t *run_of;           /* by row */
    rb_dated_row *successors; /* by run: one of its successor's rows, if it has one */
} timeline;

static int by_run(const void *first, const void *second) {
    return rb_run_order(*(const rb_row *const *)first, *(const rb_row *const *)second);
}

static size_t run_of(const timeline *line, const rb_row *row) {
    return line->run_of[row - line->rows];
}

static timeline timeline_of(const rb_row *rows, const rb_dated_row *dated, size_t count) {
    const rb_row **sorted = rb_allocate(count, sizeof *sorted);
    for (size_t i = 0; i < count; i++) {
        sorted[i] = &rows[i];
    }
    qsort(sorted, count, sizeof *sorted, by_run);
    timeline line = {rows, rb_allocate(count, sizeof *line.run_of)};
    size_t last = 0;
    for (size_t i = 0; i < count; i++) {
        last += i > 0 && rb_run_order(sorted[i - 1], sorted[i]) != 0;
        line.run_of[sorted[i] - rows] = last;
    }
    free(sorted);
    line.successors = rb_allocate(last + 1, sizeof *line.successors);
    for (size_t i = 1; i < count; i++) {
        const rb_dated_row next = dated[i];
        const size_t run = run_of(&line, dated[i - 1].row);
        rb_dated_row *known = &line.successors[run];
        const bool sooner = !known->row || next.when < known->when ||
                            (next.when == known->when && next.row < known->row);
        if (sooner && run != run_of(&line, next.row) &&
            rb_series_order(dated[i - 1].row, next.row) == 0) {
            *known = next;
        }
    }
    return line;
}

/* One case, as far as it has been followed. */
typedef struct course {
    const rb_row *last, *last_verified;
    const char *amiss; /* NULL while all is well */
    bool was_judged, was_ok;
} course;

static const char *what_is_amiss(const course *past, const rb_row *row) {
    if (rb_row_is_result(row) && past->last_verified &&
        rb_inherits_failure(row, past->last_verified)) {
        return rb_row_doubt(past->last_verified);
    }
    const bool amiss =
        rb_status_is_finding(row->status) ||
        (rb_row_is_result(row) ? rb_row_failed_battery(row) || rb_row_is_far_beyond(row) ||
                                     (row->status == RB_INACCURATE && past->was_ok)
                               : past->was_judged);
    return amiss ? rb_row_state(row) : NULL;
}

static void move_to(rb_lapses *lapses, course *past, rb_lapse next) {
    if (past->amiss && next.what && strcmp(past->amiss, next.what) == 0) {
        return;
    }
    if (past->amiss) {
        lapses->items[lapses->count - 1].until = next.at;
    }
    if (next.what) {
        RB_APPEND(lapses, next);
    }
    past->amiss = next.what;
}

rb_lapses rb_find_lapses(const rb_row *rows, const rb_dated_row *dated, size_t count) {
    const timeline line = timeline_of(rows, dated, count);
    rb_lapses lapses = {0};
    course past = {0};
    for (size_t i = 0; i < count; i++) {
        const rb_row *row = dated[i].row;
        move_to(&lapses, &past, (rb_lapse){what_is_amiss(&past, row), row, past.last, row});
        past.last = row;
        past.last_verified = *row->battery ? row : past.last_verified;
        past.was_judged |= row->status != RB_SKIPPED && row->status != RB_LIMIT;
        past.was_ok |= row->status == RB_OK;

        const bool goes_on = i + 1 < count && rb_series_order(row, dated[i + 1].row) == 0;
        const rb_row *successor = line.successors[run_of(&line, row)].row;
        const size_t next_run = goes_on ? run_of(&line, dated[i + 1].row) : SIZE_MAX;
        if (past.was_judged && successor && next_run != run_of(&line, successor) &&
            next_run != run_of(&line, row)) {
            move_to(&lapses, &past, (rb_lapse){"missing", row, row, successor});
        }
        past = goes_on ? past : (course){0};
    }
    free(line.run_of);
    free(line.successors);
    return lapses;
}

size_t rb_standing_lapses(rb_lapses lapses) {
    size_t standing = 0;
    for (size_t i = 0; i < lapses.count; i++) {
        standing += !lapses.items[i].until;
    }
    return standing;
}
