#include "analyze/doubt.h"

#include "analyze/workload.h"
#include "support/memory.h"
#include "table/read/rounds.h"

#include <stdlib.h>
#include <string.h>

bool rb_row_is_disturbed(const rb_row *row) {
    return row->status == RB_LIMIT && strncmp(row->note, "disturbed", strlen("disturbed")) == 0;
}

static int input_order(const rb_row *a, const rb_row *b) {
    int order = (a->n > b->n) - (a->n < b->n);
    order = order ? order : rb_workload_order(a, b);
    return order ? order : rb_run_order(a, b);
}

static int by_input(const void *first, const void *second) {
    return input_order(*(rb_row *const *)first, *(rb_row *const *)second);
}

/* The rows are one run's, of one input and mode. */
static void fill_in_ceiling(rb_row **rows, size_t count, rb_strategy_test *is_built_in) {
    double quickest_built_in_us = INFINITY;
    for (size_t i = 0; i < count; i++) {
        if (rb_row_is_result(rows[i]) && rows[i]->time_us < quickest_built_in_us &&
            !*rows[i]->build && !rb_row_doubt(rows[i]) && is_built_in(rows[i]->strategy)) {
            quickest_built_in_us = rows[i]->time_us;
        }
    }
    double ceiling_us = NAN;
    for (size_t i = 0; i < count; i++) {
        rb_row *row = rows[i];
        if (row->status != RB_LIMIT || strcmp(row->strategy, rb_ceiling_name(row)) != 0 ||
            rb_row_is_disturbed(row)) {
            continue;
        }
        /* Other work only ever adds time, so the fastest round is the safest to accuse by. */
        const double least_us = rb_range_of_rounds(row).least;
        if (!rb_is_far_beyond(fmin(quickest_built_in_us, least_us), row->time_us)) {
            ceiling_us = fmin(ceiling_us, least_us);
        } else if (rb_row_has_own_launch(row)) {
            row->note = "disturbed: a built-in strategy, or one of its own rounds, was far quicker";
        }
    }
    for (size_t i = 0; i < count; i++) {
        rows[i]->ceiling_us = isnan(rows[i]->ceiling_us) ? ceiling_us : rows[i]->ceiling_us;
    }
}

void rb_fill_in_ceilings(rb_row *rows, size_t count, rb_strategy_test *is_built_in) {
    rb_row **sorted = rb_allocate(count, sizeof *sorted);
    size_t timed = 0;
    for (size_t i = 0; i < count; i++) {
        if (rb_row_has_time(&rows[i])) {
            sorted[timed++] = &rows[i];
        }
    }
    qsort(sorted, timed, sizeof *sorted, by_input);
    for (size_t first = 0, end = 0; first < timed; first = end) {
        while (end < timed && input_order(sorted[first], sorted[end]) == 0) {
            end++;
        }
        fill_in_ceiling(sorted + first, end - first, is_built_in);
    }
    free(sorted);
}

/* A built-in strategy has no hash, and goes by the program's commit. */
static bool same_build(const rb_row *a, const rb_row *b) {
    return strcmp(a->strategy, b->strategy) == 0 && strcmp(a->build, b->build) == 0 &&
           (*a->build || strcmp(a->commit, b->commit) == 0) &&
           !(rb_differing_axes(a, b) & RB_BY_DEVICE);
}

bool rb_inherits_failure(const rb_row *row, const rb_row *other) {
    return !*row->battery && rb_row_failed_battery(other) && same_build(row, other);
}

/* A race can pass once. Without a hash, though, a pass may be of an edit that mended the fault. */
static const char *doubt_from(const rb_row *row, const rb_row *culprit) {
    if (!same_build(row, culprit)) {
        return NULL;
    }
    if (rb_row_failed_battery(culprit)) {
        return *row->build || !*row->battery ? "failed the battery in another run" : NULL;
    }
    return rb_alike_but_for(0, row, culprit) && rb_run_order(row, culprit) == 0
               ? "far beyond the ceiling in another case"
               : NULL;
}

static const char *first_doubt_from(const rb_row *row, rb_rows culprits) {
    const char *doubt = NULL;
    for (size_t i = 0; !doubt && i < culprits.count; i++) {
        doubt = doubt_from(row, culprits.items[i]);
    }
    return doubt;
}

static bool is_known(const rb_row *row, rb_rows culprits) {
    for (size_t i = culprits.count; i-- > 0;) {
        const rb_row *known = culprits.items[i];
        if (rb_row_failed_battery(row) ? rb_row_failed_battery(known) && same_build(row, known)
                                       : doubt_from(row, known) != NULL) {
            return true;
        }
    }
    return false;
}

void rb_share_doubts(rb_row *rows, size_t count) {
    rb_rows culprits = {0};
    for (const rb_row *row = rows; row < rows + count; row++) {
        if (rb_row_doubt(row) && !is_known(row, culprits)) {
            RB_APPEND(&culprits, row);
        }
    }
    for (rb_row *row = rows; row < rows + count; row++) {
        row->shared_doubt = first_doubt_from(row, culprits);
    }
    free(culprits.items);
}

const char *rb_row_state(const rb_row *row) {
    const char *doubt = rb_row_is_result(row) ? rb_row_doubt(row) : NULL;
    return doubt ? doubt : rb_status_names[row->status];
}

bool rb_any_partial(const rb_row *rows, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (rows[i].partial == RB_YES) {
            return true;
        }
    }
    return false;
}
