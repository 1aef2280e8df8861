#include "report/figures/choice.h"

#include <stdlib.h>
#include <string.h>

enum { FEW_ENOUGH = 7, LEADERS = 2, PLUG_INS = 2 };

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

rb_winner rb_winner_of(const rb_group *group, rb_row_list size) {
    rb_winner winner = {0};
    const rb_row_list contenders = rb_contenders(group, size, rb_report_rules(), &winner.row);
    for (size_t i = 0; i < contenders.count; i++) {
        winner.is_tied |= !rb_same_strategy(contenders.items[i], winner.row);
    }
    free(contenders.items);
    return winner;
}

static bool is_whole_array(const rb_group *group) {
    return !*group->first->segment && !rb_row_is_scan(group->first) &&
           !rb_row_is_tensor(group->first);
}

/* Each usual value doubles the count of results. */
static double weight(const rb_group *group) {
    double results = 0;
    for (size_t i = 0; i < group->rows.count; i++) {
        results += rb_row_is_result(group->rows.items[i]);
    }
    const rb_row *first = group->first;
    const int usual = !strcmp(first->type, "f32") + !strcmp(first->op, "sum") +
                      !strcmp(first->data, "uniform") + !strcmp(first->mode, "steady") +
                      (first->offset == 0) + 4 * is_whole_array(group);
    return ldexp(results, usual);
}

const rb_group *rb_main_group(const rb_device_results *device, rb_group_test *test) {
    const rb_group *chosen = NULL;
    double most = -1;
    for (const rb_group *item = device->items; item < device->items + device->count; item++) {
        const double score = !test || test(item) ? weight(item) : -1;
        if (score > most) {
            most = score;
            chosen = item;
        }
    }
    return chosen;
}

const rb_group *rb_counterpart(const rb_group *items, size_t count, const rb_group *like) {
    for (size_t i = 0; i < count; i++) {
        if (rb_alike_but_for(RB_BY_DEVICE, items[i].first, like->first)) {
            return &items[i];
        }
    }
    return NULL;
}

const rb_group *rb_in_mode(const rb_device_results *device, const rb_group *like,
                           const char *mode) {
    for (const rb_group *item = device->items; item < device->items + device->count; item++) {
        if (rb_alike_but_for(RB_BY_MODE, item->first, like->first) &&
            strcmp(item->first->mode, mode) == 0) {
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

static void score_size(rb_row_list size, record *records, size_t count) {
    double *times = rb_allocate(count, sizeof *times), fastest = INFINITY;
    for (size_t i = 0; i < count; i++) {
        const rb_row *row = rb_strategy_row(size, records[i].strategy);
        times[i] = rb_row_may_win(row) ? row->time_us : INFINITY;
        fastest = fmin(fastest, times[i]);
    }
    for (size_t i = 0; i < count && isfinite(fastest); i++) {
        records[i].wins += times[i] == fastest;
        const rb_row *row = rb_strategy_row(size, records[i].strategy);
        const double lag_without_time = row && rb_row_doubt(row) ? INFINITY : 100;
        records[i].lag += log(isfinite(times[i]) ? times[i] / fastest : lag_without_time);
    }
    free(times);
}

rb_strings rb_ranked_strategies(rb_size_list sizes) {
    rb_strings names = {0};
    for (const rb_row_list *size = sizes.items; size < sizes.items + sizes.count; size++) {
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

rb_strings rb_ranked_in(const rb_group *group) {
    return rb_ranked_strategies(group->sizes);
}

rb_strings rb_featured_strategies(rb_strings ranked) {
    rb_strings featured = {0};
    for (size_t i = 0, plug_ins = 0; i < ranked.count; i++) {
        const char *name = ranked.items[i];
        const bool plug_in = !rb_is_built_in(name) && ++plug_ins <= PLUG_INS;
        if (ranked.count <= FEW_ENOUGH || i < LEADERS || plug_in || rb_is_always_shown(name)) {
            RB_APPEND(&featured, name);
        }
    }
    free(ranked.items);
    return featured;
}

rb_row_list rb_size_to_compare(const rb_group *group, bool (*counts)(const char *strategy)) {
    rb_row_list compared = {0};
    size_t most = 1;
    for (size_t i = 0; i < group->sizes.count; i++) {
        rb_strings names = rb_ranked_strategies((rb_size_list){&group->sizes.items[i], 1});
        size_t timed = 0;
        for (size_t j = 0; j < names.count; j++) {
            timed += !counts || counts(names.items[j]);
        }
        /* A tenth may be missing, so that one slow strategy that was skipped at the large sizes
         * does not force a small one. */
        if (timed > 0 && 10 * timed >= 9 * most && group->sizes.items[i].items[0]->n > 0) {
            compared = group->sizes.items[i];
            most = timed > most ? timed : most;
        }
        free(names.items);
    }
    return compared;
}

bool rb_is_doubted(const rb_group *group, const char *strategy) {
    const rb_row_list doubted = rb_doubted_strategies(group);
    bool found = false;
    for (size_t i = 0; i < doubted.count; i++) {
        found |= strcmp(doubted.items[i]->strategy, strategy) == 0;
    }
    free(doubted.items);
    return found;
}
