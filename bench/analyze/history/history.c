#include "analyze/history/history.h"

#include "analyze/cases/case.h"
#include "analyze/cases/doubt.h"
#include "analyze/cases/timestamp.h"
#include "analyze/stats/ratio.h"
#include "support/median.h"

#include <math.h>

/* Of a run with one round, where no other run shows more. */
static const double noise_when_unknown = 0.03;

static int by_series_and_date(const void *left, const void *right) {
    const rb_dated_row *a = left, *b = right;
    int order = rb_case_and_device_order(a->row, b->row);
    RB_THEN(order, RB_ORDER(a->when, b->when));
    return order ? order : RB_ORDER(a->row, b->row);
}

static void search_series(rb_case_history *series, double threshold, size_t series_count) {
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

static void group_into_series(const rb_dated_row *dated, size_t count, rb_history *result) {
    const rb_row *last = NULL;
    for (size_t i = 0; i < count; i++) {
        const rb_row *row = dated[i].row;
        if (!rb_status_is_timed(row->status)) {
            continue;
        }
        if (!last || rb_case_and_device_order(last, row) != 0) {
            RB_ADD(result, (rb_case_history){0});
        } else if ((rb_rows_are_copies(last, row) && *row->run) ||
                   (row->status == RB_LIMIT && last->status != RB_LIMIT)) {
            continue; /* a case that became a yardstick may no longer do the work */
        }
        RB_ADD(&result->items[result->count - 1], row);
        last = row;
    }
}

bool rb_find_history(rb_rows rows, rb_history_options options, rb_history *result,
                     rb_error *error) {
    *result = (rb_history){.partial = rb_any_partial(rows)};
    bool by_date = false;
    for (size_t i = 0; i < rows.count && !options.keep_order; i++) {
        by_date |= *rows.items[i].timestamp != '\0';
    }
    rb_dated_row *dated = rb_arena_allocate(rows.count, sizeof *dated);
    for (size_t i = 0; i < rows.count; i++) {
        const rb_row *row = &rows.items[i];
        dated[i] = (rb_dated_row){row, by_date ? rb_timestamp_seconds(row->timestamp) : 0};
        if (isnan(dated[i].when)) {
            return rb_error_set(error,
                                "the timestamp '%s' is not like 2026-01-31T12:00:00Z; "
                                "--keep-order takes the runs in the order given",
                                row->timestamp);
        }
    }
    if (by_date && !rb_check_timestamps(rows, error)) {
        return false;
    }
    qsort(dated, rows.count, sizeof *dated, by_series_and_date);
    group_into_series(dated, rows.count, result);
    result->findings = rb_find_findings(rows, dated);
    RB_EACH_AT(item, *result) {
        search_series(item, options.threshold, result->count);
    }
    return true;
}
