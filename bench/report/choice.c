#include "report/choice.h"

#include <stdlib.h>
#include <string.h>

enum { FEW_ENOUGH = 7, LEADERS = 2, STRANGERS = 2 };

const char *const rb_side_modes[RB_SIDE_MODE_COUNT] = {"chained", "cold"};

bool rb_is_listed(rb_strings names, const char *name) {
    for (size_t i = 0; i < names.count; i++) {
        if (strcmp(names.items[i], name) == 0) {
            return true;
        }
    }
    return false;
}

void rb_list_once(rb_strings *names, const char *name) {
    if (*name && !rb_is_listed(*names, name)) {
        RB_APPEND(names, name);
    }
}

rb_best_options rb_report_rules(void) {
    rb_best_options options = RB_BEST_DEFAULTS;
    options.own_launch = true;
    return options;
}

static bool is_whole_array(const rb_workload *workload) {
    return !*workload->axes->segment && !rb_row_is_scan(workload->axes);
}

static double fullness(const rb_workload *workload) {
    double results = 0;
    for (size_t i = 0; i < workload->rows.count; i++) {
        results += rb_row_is_result(workload->rows.items[i]);
    }
    const rb_row *axes = workload->axes;
    const int usual = !strcmp(axes->type, "f32") + !strcmp(axes->op, "sum") +
                      !strcmp(axes->data, "uniform") + !strcmp(axes->mode, "steady") +
                      (axes->offset == 0) + 4 * is_whole_array(workload);
    return ldexp(results, usual);
}

const rb_workload *rb_fullest_workload(const rb_device *device, rb_workload_test *test) {
    const rb_workload *fullest = NULL;
    double most = -1;
    for (const rb_workload *item = device->items; item < device->items + device->count; item++) {
        const double score = !test || test(item) ? fullness(item) : -1;
        if (score > most) {
            most = score;
            fullest = item;
        }
    }
    return fullest;
}

const rb_workload *rb_counterpart(const rb_workload *items, size_t count, const rb_workload *like) {
    for (size_t i = 0; i < count; i++) {
        if (rb_alike_but_for(RB_BY_DEVICE, items[i].axes, like->axes)) {
            return &items[i];
        }
    }
    return NULL;
}

const rb_workload *rb_in_mode(const rb_device *device, const rb_workload *like, const char *mode) {
    for (const rb_workload *item = device->items; item < device->items + device->count; item++) {
        if (rb_alike_but_for(RB_BY_MODE, item->axes, like->axes) &&
            strcmp(item->axes->mode, mode) == 0) {
            return item;
        }
    }
    return NULL;
}

typedef struct record {
    const char *strategy;
    size_t wins;
    double lag; /* the sum of log(time / the fastest time) */
} record;

static int by_record(const void *first, const void *second) {
    const record *a = first, *b = second;
    if (a->wins != b->wins) {
        return a->wins > b->wins ? -1 : 1;
    }
    return a->lag != b->lag ? (a->lag > b->lag ? 1 : -1) : strcmp(a->strategy, b->strategy);
}

static void score_size(rb_rows size, record *records, size_t count) {
    double *times = rb_allocate(count, sizeof *times), fastest = INFINITY;
    for (size_t i = 0; i < count; i++) {
        const rb_row *row = rb_standing_row(size, records[i].strategy);
        times[i] = rb_row_may_win(row) ? row->time_us : INFINITY;
        fastest = fmin(fastest, times[i]);
    }
    for (size_t i = 0; i < count && isfinite(fastest); i++) {
        records[i].wins += times[i] == fastest;
        const rb_row *row = rb_standing_row(size, records[i].strategy);
        const double lag_without_time = row && rb_row_doubt(row) ? INFINITY : 100;
        records[i].lag += log(isfinite(times[i]) ? times[i] / fastest : lag_without_time);
    }
    free(times);
}

rb_strings rb_ranked_strategies(rb_sizes sizes) {
    rb_strings names = {0};
    for (const rb_rows *size = sizes.items; size < sizes.items + sizes.count; size++) {
        for (size_t i = 0; i < size->count; i++) {
            rb_list_once(&names, rb_row_is_result(size->items[i]) ? size->items[i]->strategy : "");
        }
    }
    record *records = rb_allocate(names.count, sizeof *records);
    for (size_t i = 0; i < names.count; i++) {
        records[i].strategy = names.items[i];
    }
    for (size_t i = 0; i < sizes.count; i++) {
        score_size(sizes.items[i], records, names.count);
    }
    qsort(records, names.count, sizeof *records, by_record);
    for (size_t i = 0; i < names.count; i++) {
        names.items[i] = records[i].strategy;
    }
    free(records);
    return names;
}

rb_strings rb_ranked_in(const rb_workload *workload) {
    return rb_ranked_strategies((rb_sizes){workload->sizes.items, workload->sizes.count});
}

rb_strings rb_featured_strategies(rb_strings ranked) {
    rb_strings featured = {0};
    for (size_t i = 0, strangers = 0; i < ranked.count; i++) {
        const char *name = ranked.items[i];
        const bool stranger = !rb_is_built_in(name) && ++strangers <= STRANGERS;
        if (ranked.count <= FEW_ENOUGH || i < LEADERS || stranger || rb_is_landmark(name)) {
            RB_APPEND(&featured, name);
        }
    }
    free(ranked.items);
    return featured;
}

rb_rows rb_showcase_size(const rb_workload *workload, bool (*counts)(const char *strategy)) {
    rb_rows showcase = {0};
    size_t most = 1;
    for (size_t i = 0; i < workload->sizes.count; i++) {
        rb_strings names = rb_ranked_strategies((rb_sizes){&workload->sizes.items[i], 1});
        size_t timed = 0;
        for (size_t j = 0; j < names.count; j++) {
            timed += !counts || counts(names.items[j]);
        }
        /* One hopeless strategy that was skipped must not hold the figure to a small size. */
        if (timed > 0 && 10 * timed >= 9 * most && workload->sizes.items[i].items[0]->n > 0) {
            showcase = workload->sizes.items[i];
            most = timed > most ? timed : most;
        }
        free(names.items);
    }
    return showcase;
}

bool rb_is_doubted(const rb_workload *workload, const char *strategy) {
    const rb_rows doubted = rb_doubted_strategies(workload);
    bool found = false;
    for (size_t i = 0; i < doubted.count; i++) {
        found |= strcmp(doubted.items[i]->strategy, strategy) == 0;
    }
    free(doubted.items);
    return found;
}
