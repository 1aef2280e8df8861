#include "analyze/cases/pool.h"

#include "analyze/cases/case.h"
#include "analyze/cases/timestamp.h"
#include "support/median.h"

#include <string.h>

static int severity(const rb_row *row) {
    static const int of_status[RB_STATUS_COUNT] = {[RB_OK] = 1,      [RB_INACCURATE] = 2,
                                                   [RB_LIMIT] = 4,   [RB_WRONG] = 5,
                                                   [RB_CRASHED] = 5, [RB_TIMEOUT] = 5};
    return rb_row_is_far_beyond(row) && rb_status_is_timed(row->status) ? 3
                                                                        : of_status[row->status];
}

static bool repeats_earlier(const rb_row *const *runs, size_t index) {
    /* Looking only so far back keeps the time linear. */
    enum { REACH = 200 };
    for (size_t i = index > REACH ? index - REACH : 0; i < index; i++) {
        if (rb_rows_are_copies(runs[i], runs[index])) {
            return true;
        }
    }
    return false;
}

static rb_row pool(const rb_row *const *runs, size_t count) {
    rb_row row = *runs[0];
    size_t most = 0;
    for (size_t i = 0; i < count; i++) {
        row = severity(runs[i]) > severity(&row) ? *runs[i] : row;
        most += runs[i]->round_us.count;
    }
    for (size_t i = 0; i < count; i++) {
        row.repeatable = runs[i]->repeatable == RB_NO ? RB_NO : row.repeatable;
        row.partial = runs[i]->partial == RB_YES ? RB_YES : row.partial;
        row.battery =
            !*row.battery || rb_row_failed_battery(runs[i]) ? runs[i]->battery : row.battery;
        row.shared_doubt = row.shared_doubt ? row.shared_doubt : runs[i]->shared_doubt;
    }
    if (rb_row_is_far_beyond(&row)) {
        return row; /* the other runs' rounds would hide it */
    }
    double *rounds = rb_arena_allocate(most, sizeof *rounds);
    size_t used = 0;
    for (size_t i = 0; i < count; i++) {
        if (rb_status_is_timed(runs[i]->status) && !repeats_earlier(runs, i)) {
            memcpy(rounds + used, runs[i]->round_us.items,
                   runs[i]->round_us.count * sizeof *rounds);
            used += runs[i]->round_us.count;
        }
    }
    row.round_us = (rb_times){rounds, used};
    row.time_us = rb_median(rounds, used);
    return row;
}

static bool check_same_origin(const rb_row *a, const rb_row *b, const char *side, rb_error *error) {
    const char *const origins[][3] = {
        {"devices", a->device, b->device},
        {"commits", a->commit, b->commit},
        {"builds", *b->build ? a->build : "", *a->build ? b->build : ""}};
    for (size_t i = 0; i < RB_COUNT(origins); i++) {
        if (strcmp(origins[i][1], origins[i][2]) != 0) {
            return rb_error_set(error,
                                "%s has '%s' from two %s, '%s' and '%s'; give it the runs of one",
                                side, rb_case_name(a), origins[i][0], origins[i][1], origins[i][2]);
        }
    }
    return true;
}

bool rb_pool_cases(rb_rows rows, const char *side, rb_row_list *cases, rb_error *error) {
    rb_row_list rest = rb_sorted_rows(rows, rb_case_order), runs;
    *cases = (rb_row_list){rest.items, 0};
    while ((runs = rb_take_equal_rows(&rest, rb_case_order)).count) {
        for (size_t i = 1; i < runs.count; i++) {
            if (!check_same_origin(runs.items[0], runs.items[i], side, error)) {
                return false;
            }
        }
        rb_row *pooled = runs.count > 1 ? rb_arena_allocate(1, sizeof *pooled) : NULL;
        if (pooled) {
            *pooled = pool(runs.items, runs.count);
        }
        cases->items[cases->count++] = pooled ? pooled : runs.items[0];
    }
    return true;
}
