#include "analyze/history.h"

#include "analyze/case.h"
#include "analyze/pool.h"
#include "analyze/ratio.h"
#include "analyze/timestamp.h"
#include "support/median.h"
#include "support/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Of a run with one round, where no other run shows more. */
static const double noise_when_unknown = 0.03;

typedef struct dated_row {
    const rb_row *row;
    double when;
} dated_row;

static int series_order(const rb_row *a, const rb_row *b) {
    const int order = rb_case_order(a, b);
    return order ? order : strcmp(a->device, b->device);
}

static int by_series_and_date(const void *left, const void *right) {
    const dated_row *a = left;
    const dated_row *b = right;
    int order = series_order(a->row, b->row);
    order = order ? order : (a->when > b->when) - (a->when < b->when);
    return order ? order : (a->row > b->row) - (a->row < b->row);
}

static void search_series(rb_series *series, double threshold, size_t series_count) {
    double *times = rb_allocate(series->count, sizeof *times);
    double *errors = rb_allocate(series->count, sizeof *errors);
    size_t known = 0;
    int freedom = 0;
    for (size_t i = 0; i < series->count; i++) {
        const rb_times rounds = series->items[i]->round_us;
        const rb_noise noise = rb_noise_of(rounds, (rb_times){0});
        times[i] = series->items[i]->time_us;
        errors[known] = noise.deviation * rb_median_error(rounds.count);
        known += noise.freedom > 0;
        freedom += noise.freedom;
    }
    enum { ENOUGH_RUNS = 8 };
    const double fallback = series->count < ENOUGH_RUNS ? noise_when_unknown : 0;
    /* A median of deviations is worth about half their degrees of freedom. */
    const rb_level_search search = {threshold, known ? rb_median(errors, known) : fallback,
                                    series_count, (freedom + 1) / 2};
    series->changes = rb_find_level_changes(times, series->count, search);
    free(errors);
    free(times);
}

static void group_into_series(const dated_row *dated, size_t count, rb_history *result) {
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || series_order(dated[i - 1].row, dated[i].row) != 0) {
            RB_APPEND(result, (rb_series){0});
        } else if (rb_rows_are_copies(dated[i - 1].row, dated[i].row) && *dated[i].row->run) {
            continue;
        }
        RB_APPEND(&result->items[result->count - 1], dated[i].row);
    }
}

bool rb_find_history(const rb_row *rows, size_t count, rb_history_options options,
                     rb_history *result, rb_error *error) {
    *result = (rb_history){0};
    bool by_date = false;
    for (size_t i = 0; i < count && !options.keep_order; i++) {
        by_date |= *rows[i].timestamp != '\0';
    }
    dated_row *dated = rb_allocate(count, sizeof *dated);
    size_t timed = 0;
    for (const rb_row *row = rows; row < rows + count; row++) {
        const double when = by_date ? rb_timestamp_seconds(row->timestamp) : 0;
        if (isnan(when)) {
            free(dated);
            return rb_error_set(error,
                                "the timestamp '%s' is not like 2026-01-31T12:00:00Z; "
                                "--keep-order takes the runs in the order given",
                                row->timestamp);
        }
        if (rb_status_is_timed(row->status)) {
            dated[timed++] = (dated_row){row, when};
        }
    }
    qsort(dated, timed, sizeof *dated, by_series_and_date);
    group_into_series(dated, timed, result);
    free(dated);
    for (size_t i = 0; i < result->count; i++) {
        search_series(&result->items[i], options.threshold, result->count);
    }
    return true;
}

void rb_history_free(rb_history *history) {
    for (size_t i = 0; i < history->count; i++) {
        free(history->items[i].items);
        free(history->items[i].changes.items);
    }
    free(history->items);
    *history = (rb_history){0};
}
