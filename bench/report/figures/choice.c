#include "report/figures/choice.h"

#include "table/modes.h"

#include <stdlib.h>
#include <string.h>

enum { FEW_ENOUGH = 7, LEADERS = 2, MOST_PLUG_INS = 8, MOST_TUNED = 64 };

const char *const rb_side_modes[RB_SIDE_MODE_COUNT] = {"chained", "steady", "cold"};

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

const rb_row *rb_runner_up(const rb_input *input, const rb_row *winner) {
    return rb_fastest_rival(input, winner->strategy, (rb_rivals){.options = rb_report_rules()});
}

void rb_count_win(rb_win_counts *counts, const char *strategy, double lead) {
    size_t at = 0;
    while (at < counts->count && strcmp(counts->items[at].strategy, strategy) != 0) {
        at++;
    }
    if (at == counts->count) {
        RB_APPEND(counts, (rb_win_count){strategy});
    }
    counts->items[at].wins++;
    counts->items[at].log_leads += log(lead);
}

int rb_most_wins_first(const void *first, const void *second) {
    const rb_win_count *a = first, *b = second;
    return a->wins != b->wins ? RB_ORDER(b->wins, a->wins) : strcmp(a->strategy, b->strategy);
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
                      !strcmp(first->data, "uniform") + rb_mode_preference(first->mode) +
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
    int order = RB_ORDER(b->wins, a->wins);
    RB_THEN(order, RB_ORDER(a->lag, b->lag));
    return order ? order : strcmp(a->strategy, b->strategy);
}

static void score_size(rb_row_list size, record *records, size_t count) {
    const rb_row **rows = (const rb_row **)rb_allocate(count, sizeof *rows);
    double fastest = INFINITY;
    for (size_t i = 0; i < count; i++) {
        rows[i] = rb_strategy_row(size, records[i].strategy);
        fastest = rb_row_may_win(rows[i]) ? fmin(fastest, rows[i]->time_us) : fastest;
    }
    for (size_t i = 0; i < count && isfinite(fastest); i++) {
        const bool may_win = rb_row_may_win(rows[i]);
        records[i].wins += may_win && rows[i]->time_us == fastest;
        records[i].lag += log(may_win                            ? rows[i]->time_us / fastest
                              : rows[i] && rb_row_doubt(rows[i]) ? INFINITY
                                                                 : 100);
    }
    free((void *)rows);
}

rb_strings rb_ranked_strategies(rb_size_list sizes) {
    rb_strings names = {0};
    for (const rb_row_list *size = sizes.items; size < sizes.items + sizes.count; size++) {
        for (size_t i = 0; i < size->count; i++) {
            const rb_row *row = size->items[i];
            if (rb_row_is_result(row) &&
                (names.count == 0 || names.items[names.count - 1] != row->strategy)) {
                RB_APPEND(&names, row->strategy);
            }
        }
    }
    rb_sort_names(&names);
    record *records = rb_allocate(names.count, sizeof *records);
    for (size_t i = 0; i < names.count; i++) {
        records[i].strategy = names.items[i];
    }
    for (size_t i = 0; i < sizes.count; i += 1 + sizes.count / RB_MOST_POINTS) {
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

size_t rb_put_plug_ins_first(const rb_figures *figures, rb_strings names) {
    rb_strings others = {0};
    size_t moved = 0;
    for (size_t i = 0; i < names.count; i++) {
        if (rb_is_among_sorted(figures->palette.plug_ins, names.items[i])) {
            names.items[moved++] = names.items[i];
        } else {
            RB_APPEND(&others, names.items[i]);
        }
    }
    for (size_t i = 0; i < others.count; i++) {
        names.items[moved + i] = others.items[i];
    }
    free((void *)others.items);
    return moved;
}

rb_strings rb_featured_strategies(const rb_figures *figures, rb_strings ranked) {
    rb_strings featured = {0};
    const size_t plug_ins = rb_put_plug_ins_first(figures, ranked);
    for (size_t i = 0; i < ranked.count; i++) {
        const char *name = ranked.items[i];
        if (i < plug_ins ? i < MOST_PLUG_INS
                         : ranked.count - plug_ins <= FEW_ENOUGH || i - plug_ins < LEADERS ||
                               rb_is_always_shown(name)) {
            RB_APPEND(&featured, name);
        }
    }
    free(ranked.items);
    return featured;
}

rb_strings rb_tuned_strategies(const rb_figures *figures, const rb_device_results *device) {
    rb_strings tuned = {0};
    for (const rb_group *group = device->items; group < device->items + device->count; group++) {
        for (size_t i = 0; i < group->rows.count; i++) {
            const rb_row *row = group->rows.items[i];
            rb_list_once(&tuned, *row->params && tuned.count < MOST_TUNED ? row->strategy : "");
        }
    }
    rb_put_plug_ins_first(figures, tuned);
    return tuned;
}

rb_row_list rb_size_to_compare(const rb_group *group, bool (*counts)(const char *strategy)) {
    rb_row_list compared = {0};
    size_t most = 1;
    for (size_t i = 0; i < group->sizes.count; i++) {
        const rb_row_list size = group->sizes.items[i];
        const rb_row *last = NULL;
        size_t timed = 0;
        for (size_t j = 0; j < size.count; j++) {
            const rb_row *row = size.items[j];
            if (rb_row_is_result(row) && !(last && rb_same_strategy(last, row))) {
                timed += !counts || counts(row->strategy);
                last = row;
            }
        }
        /* A tenth may be missing, so that one slow strategy that was skipped at the large sizes
         * does not force a small one. */
        if (timed > 0 && 10 * timed >= 9 * most && group->sizes.items[i].items[0]->n > 0) {
            compared = group->sizes.items[i];
            most = timed > most ? timed : most;
        }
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
