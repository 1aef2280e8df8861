#include "report/figures/choice.h"

enum { FEW_ENOUGH = 7, LEADERS = 2, MOST_PLUG_INS = 8, MOST_MODES = 6 };

rb_best_options rb_report_rules(void) {
    rb_best_options options = RB_BEST_DEFAULTS;
    options.own_launch = true;
    return options;
}

/* Each usual value doubles the count of results. */
static double weight(const rb_group *group) {
    double results = 0;
    RB_EACH(row, group->rows) {
        results += rb_row_is_result(row);
    }
    const rb_row *first = group->first;
    const bool is_whole_array = !*first->segment && !rb_row_is_scan(first) &&
                                !rb_row_is_tensor(first) && !rb_row_is_keyed(first);
    const int usual = !strcmp(first->type, "f32") + !strcmp(first->op, "sum") +
                      !strcmp(first->data, "uniform") + rb_mode_preference(first->mode) +
                      (first->offset == 0) + 4 * is_whole_array;
    return ldexp(results, usual);
}

const rb_group *rb_main_group(rb_groups groups, bool (*test)(const rb_group *group)) {
    const rb_group *chosen = NULL;
    double most = -1;
    RB_EACH_AT(item, groups) {
        const double score = !test || test(item) ? weight(item) : -1;
        if (score > most) {
            most = score;
            chosen = item;
        }
    }
    return chosen;
}

rb_groups rb_similar_groups(rb_groups groups, const rb_row *like, unsigned columns, size_t most) {
    rb_groups similar = {0};
    for (size_t i = 0; i < groups.count && similar.count < most; i++) {
        if (rb_alike_but_for(columns, groups.items[i].first, like)) {
            RB_ADD(&similar, groups.items[i]);
        }
    }
    return similar;
}

const rb_group *rb_in_mode(const rb_device_results *device, const char *mode) {
    rb_row like = *device->main_group->first;
    like.mode = mode;
    return rb_similar_groups(device->groups, &like, 0, 1).items;
}

rb_groups rb_side_groups(const rb_device_results *device) {
    static const char *const modes[] = {"chained", "steady", "cold"};
    rb_groups sides = {0};
    for (size_t i = 0; i < RB_COUNT(modes); i++) {
        const rb_group *side = rb_in_mode(device, modes[i]);
        if (side && side->first != device->main_group->first) {
            RB_ADD(&sides, *side);
        }
    }
    return sides;
}

const rb_input_rows *rb_input_to_compare(const rb_group *group, rb_strings counted) {
    const rb_input_rows *compared = NULL;
    for (size_t i = 0, most = 1; i < group->inputs.count; i++) {
        const rb_input_rows *input = group->inputs.items[i];
        const rb_row *last = NULL;
        size_t timed = 0;
        RB_EACH(row, input->rows) {
            if (rb_row_is_result(row) && !(last && rb_same_strategy(last, row))) {
                timed += counted.count == 0 || rb_is_listed(counted, row->strategy);
                last = row;
            }
        }
        /* A tenth may be missing, so that one slow strategy that was skipped at the large sizes
         * does not force a small one. */
        if (timed > 0 && 10 * timed >= 9 * most && input->first->n > 0) {
            compared = input;
            most = timed > most ? timed : most;
        }
    }
    return compared;
}

rb_case_lists rb_find_case_lists(const rb_device_results *device, bool keyed) {
    rb_inputs listed = {0};
    rb_strings modes = {0};
    RB_EACH(input, device->inputs) {
        const rb_row *row = input->first;
        if (rb_row_is_keyed(row) ? keyed : !keyed && *row->shape) {
            RB_ADD(&listed, input);
            rb_add_once(&modes, rb_row_is_listed(row) && modes.count < MOST_MODES ? row->mode : "");
        }
    }
    rb_case_lists lists = {keyed ? "keyed case" : "tensor"};
    for (int others = 0; others < 2; others++) {
        RB_EACH(mode, modes) {
            if ((strcmp(mode, device->main_group->first->mode) != 0) == others) {
                RB_ADD(&lists, rb_inputs_in_mode(listed, mode));
            }
        }
    }
    return lists;
}

bool rb_is_only_listed(const rb_group *group) {
    return rb_row_is_listed(group->first) && group->inputs.count == 1;
}

bool rb_has_only_lists(const rb_device_results *device) {
    RB_EACH(input, device->inputs) {
        if (!rb_is_only_listed(input->group) &&
            (!*input->first->shape || rb_row_is_keyed(input->first))) {
            return false;
        }
    }
    return rb_row_is_listed(device->groups.items[device->groups.count - 1].first);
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

static void score(rb_row_list rows, record *records, size_t count) {
    double fastest = INFINITY;
    for (size_t i = 0; i < count; i++) {
        const rb_row *row = rb_strategy_row(rows, records[i].strategy);
        fastest = rb_row_may_win(row) ? fmin(fastest, row->time_us) : fastest;
    }
    for (size_t i = 0; i < count && isfinite(fastest); i++) {
        const rb_row *row = rb_strategy_row(rows, records[i].strategy);
        records[i].wins += rb_row_may_win(row) && row->time_us == fastest;
        records[i].lag += log(rb_row_may_win(row)        ? row->time_us / fastest
                              : row && rb_row_doubt(row) ? INFINITY
                                                         : 100);
    }
}

rb_strings rb_ranked_strategies(rb_inputs inputs) {
    rb_strings names = {0};
    RB_EACH(input, inputs) {
        RB_EACH(row, input->rows) {
            if (rb_row_is_result(row) &&
                (names.count == 0 || names.items[names.count - 1] != row->strategy)) {
                RB_ADD(&names, row->strategy);
            }
        }
    }
    rb_sort_names(&names);
    record *records = rb_arena_allocate(names.count, sizeof *records);
    for (size_t i = 0; i < names.count; i++) {
        records[i].strategy = names.items[i];
    }
    for (size_t i = 0; i < inputs.count; i += 1 + inputs.count / RB_MOST_POINTS) {
        score(inputs.items[i]->rows, records, names.count);
    }
    qsort(records, names.count, sizeof *records, by_record);
    for (size_t i = 0; i < names.count; i++) {
        names.items[i] = records[i].strategy;
    }
    return names;
}

rb_strings rb_plug_ins_first(const rb_figures *figures, rb_strings names, size_t most) {
    rb_strings ordered = {0};
    for (int others = 0; others < 2; others++) {
        for (size_t i = 0; i < names.count && (others || ordered.count < most); i++) {
            if (rb_is_plug_in(&figures->palette, names.items[i]) != others) {
                RB_ADD(&ordered, names.items[i]);
            }
        }
    }
    return ordered;
}

rb_strings rb_featured_strategies(const rb_figures *figures, rb_inputs inputs) {
    const rb_strings ranked =
        rb_plug_ins_first(figures, rb_ranked_strategies(inputs), MOST_PLUG_INS);
    rb_strings featured = {0};
    for (size_t i = 0, plug_ins = 0; i < ranked.count; i++) {
        plug_ins += rb_is_plug_in(&figures->palette, ranked.items[i]);
        if (i < plug_ins + LEADERS || ranked.count - plug_ins <= FEW_ENOUGH ||
            rb_is_always_shown(ranked.items[i])) {
            RB_ADD(&featured, ranked.items[i]);
        }
    }
    return featured;
}

rb_strings rb_first_names_and(rb_strings names, size_t most, const char *more) {
    rb_strings all = {0};
    for (size_t i = 0; i < names.count && i < most; i++) {
        rb_add_once(&all, names.items[i]);
    }
    rb_add_once(&all, more);
    return all;
}

bool rb_is_doubted(const rb_group *group, const char *strategy) {
    bool found = false;
    RB_EACH(row, group->rows) {
        found |= rb_row_is_doubted(row) && strcmp(row->strategy, strategy) == 0;
    }
    return found;
}

static int most_wins_first(const void *first, const void *second) {
    const rb_wins *a = first, *b = second;
    const int order = RB_ORDER(b->leads.count, a->leads.count);
    return order ? order : strcmp(a->strategy, b->strategy);
}

void rb_count_win(rb_winners *winners, const char *strategy, double lead) {
    size_t at = 0;
    while (at < winners->count && strcmp(winners->items[at].strategy, strategy) != 0) {
        at++;
    }
    if (at == winners->count) {
        RB_ADD(winners, (rb_wins){strategy});
    }
    RB_ADD(&winners->items[at].leads, lead);
    RB_SORT(*winners, most_wins_first);
}
