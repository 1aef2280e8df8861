#include "analyze/best.h"

#include "analyze/ratio.h"
#include "support/memory.h"
#include "table/read/rounds.h"

#include <stdlib.h>
#include <string.h>

static bool same_strategy(const rb_row *a, const rb_row *b) {
    return strcmp(a->strategy, b->strategy) == 0;
}

static bool same_choice(const rb_row *a, const rb_row *b) {
    return same_strategy(a, b) && ((rb_row_has_own_launch(a) && rb_row_has_own_launch(b)) ||
                                   (!strcmp(a->block, b->block) && !strcmp(a->grid, b->grid) &&
                                    !strcmp(a->items, b->items)));
}

static const rb_row *find(rb_rows rows, const rb_row *like,
                          bool (*same)(const rb_row *, const rb_row *)) {
    for (size_t i = 0; i < rows.count; i++) {
        if (same(rows.items[i], like)) {
            return rows.items[i];
        }
    }
    return NULL;
}

/* An error that was not recorded meets a limit only if the result is the expected one. */
static bool within(const rb_row *row, double error, double limit) {
    return isinf(limit) || error <= limit ||
           (isnan(error) && *row->value && strcmp(row->value, row->expected) == 0);
}

static bool qualifies(const rb_row *row, rb_rows size, rb_best_options options) {
    if (!rb_row_may_win(row) || !within(row, row->rel_error, options.max_rel_error) ||
        !within(row, row->ulp_error, options.max_ulp_error) ||
        (options.deterministic && (row->deterministic != RB_YES || row->repeatable == RB_NO))) {
        return false;
    }
    return !options.own_launch || rb_row_has_own_launch(row) ||
           !rb_row_has_own_launch(rb_standing_row(size, row->strategy));
}

static bool ties(const rb_row *row, const rb_row *fastest, double threshold) {
    if (row->time_us <= fastest->time_us * (1 + threshold)) {
        return true;
    }
    /* Two noisy rounds give an interval that takes in anything, so the rounds must overlap too. */
    return rb_range_of_rounds(row).least <= rb_range_of_rounds(fastest).most &&
           rb_ratio_of(row->round_us, fastest->round_us).low <= 1;
}

static int by_time(const void *first, const void *second) {
    const rb_row *a = *(const rb_row *const *)first, *b = *(const rb_row *const *)second;
    return a->time_us != b->time_us ? (a->time_us > b->time_us) - (a->time_us < b->time_us)
                                    : (a > b) - (a < b);
}

rb_rows rb_contenders(const rb_workload *workload, rb_rows size, rb_best_options options) {
    rb_rows found = {0};
    for (size_t i = 0; i < size.count; i++) {
        const rb_row *row = size.items[i];
        if (qualifies(row, size, options) && !find(workload->faults, row, same_strategy)) {
            RB_APPEND(&found, row);
        }
    }
    if (found.count > 1) {
        qsort(found.items, found.count, sizeof(const rb_row *), by_time);
        size_t kept = 1;
        for (size_t i = 1; i < found.count; i++) {
            if (ties(found.items[i], found.items[0], options.threshold)) {
                found.items[kept++] = found.items[i];
            }
        }
        found.count = kept;
    }
    return found;
}

bool rb_had_rival(rb_rows size, const rb_row *row) {
    for (size_t i = 0; i < size.count; i++) {
        const rb_row *other = size.items[i];
        if (other->status != RB_SKIPPED && other->status != RB_LIMIT &&
            !same_strategy(other, row)) {
            return true;
        }
    }
    return false;
}

rb_rows rb_doubted_strategies(const rb_workload *workload) {
    rb_rows doubted = {0};
    /* A row's own doubt says more than one that it shares. */
    for (int shared = 0; shared < 2; shared++) {
        for (size_t i = 0; i < workload->rows.count; i++) {
            const rb_row *row = workload->rows.items[i];
            const char *doubt = rb_row_is_result(row) ? rb_row_doubt(row) : NULL;
            if (doubt && (doubt == row->shared_doubt) == shared &&
                !find(doubted, row, same_strategy)) {
                RB_APPEND(&doubted, row);
            }
        }
    }
    return doubted;
}

bool rb_workloads_are_partial(const rb_workloads *workloads) {
    bool partial = false;
    for (size_t i = 0; i < workloads->count; i++) {
        for (size_t j = 0; j < workloads->items[i].rows.count; j++) {
            partial |= workloads->items[i].rows.items[j]->partial == RB_YES;
        }
    }
    return partial;
}

/* One size of the workload. */
typedef struct heat {
    rb_rows all, contenders;
} heat;

/* Files with different sizes must not show a crossover where the winner was merely not tried. */
static bool lacks_the_winner(const heat *heats, size_t count, size_t at) {
    for (size_t before = 0; before < at; before++) {
        const rb_rows earlier = heats[before].contenders;
        if (earlier.count == 0 || find(heats[at].all, earlier.items[0], same_strategy)) {
            continue;
        }
        for (size_t after = at + 1; after < count; after++) {
            const rb_rows later = heats[after].contenders;
            if (later.count > 0 && same_strategy(later.items[0], earlier.items[0])) {
                return true;
            }
        }
    }
    return false;
}

/* For how many of the heats, from the first, the row stays a contender. */
static size_t reach(const heat *heats, size_t count, const rb_row *row,
                    bool (*same)(const rb_row *, const rb_row *)) {
    size_t length = 0;
    while (length < count && find(heats[length].contenders, row, same)) {
        length++;
    }
    return length;
}

/* The contender that lasts longest; of those the fastest, with its own launch shape if that ties.
 */
static const rb_row *choose(const heat *heats, size_t count, size_t *length) {
    const rb_rows first = heats[0].contenders;
    const rb_row *pick = NULL;
    double least_cost = INFINITY;
    *length = 0;
    for (size_t i = 0; i < first.count; i++) {
        const size_t lasts = reach(heats, count, first.items[i], same_choice);
        double cost = 0;
        for (size_t j = 0; j < lasts; j++) {
            cost += log(find(heats[j].contenders, first.items[i], same_choice)->time_us);
        }
        if (lasts > *length || (lasts == *length && cost < least_cost)) {
            pick = first.items[i];
            least_cost = cost;
            *length = lasts;
        }
    }
    const rb_row *own = pick ? rb_standing_row(first, pick->strategy) : NULL;
    const bool own_ties =
        own && rb_row_has_own_launch(own) && reach(heats, count, own, same_choice) == *length;
    return own_ties ? own : pick;
}

static bool has_rival(const heat *size, const rb_row *pick) {
    bool found = false;
    for (size_t i = 0; i < size->contenders.count; i++) {
        found |= !same_strategy(size->contenders.items[i], pick);
    }
    return found;
}

/* The sizes, from the first, over which the pick wins alone or else has the same rivals. */
static size_t list_ties(const heat *heats, size_t count, const rb_row *pick, rb_rows *rivals) {
    size_t length = 0;
    while (length < count && !has_rival(&heats[length], pick)) {
        length++;
    }
    const rb_rows first = heats[0].contenders;
    for (size_t i = 0; i < first.count; i++) {
        const rb_row *rival = first.items[i];
        if (same_strategy(rival, pick) || find(*rivals, rival, same_strategy)) {
            continue;
        }
        const size_t lasts = reach(heats, count, rival, same_strategy);
        if (lasts > length) {
            length = lasts;
            free(rivals->items);
            *rivals = (rb_rows){0};
        }
        if (lasts == length) {
            RB_APPEND(rivals, rival);
        }
    }
    return length;
}

/* Where the two picks' times cross between two sizes, on logarithmic scales. */
static int64_t crossover(const heat *below, const heat *above, const rb_row *old, const rb_row *new,
                         rb_best_options options) {
    const int64_t low = below->all.items[0]->n, high = above->all.items[0]->n;
    const rb_row *old_above = old ? find(above->all, old, same_choice) : NULL;
    const rb_row *new_below = new ? find(below->all, new, same_choice) : NULL;
    /* Neither is trusted past the last size at which it qualified. */
    if (!new_below || !qualifies(new_below, below->all, options)) {
        return new ? high : low + 1;
    }
    if (!old_above || !qualifies(old_above, above->all, options)) {
        return low + 1;
    }
    const double lead = fmax(0, log(new_below->time_us / old->time_us));
    const double lag = fmax(0, log(old_above->time_us / new->time_us));
    const double start = fmax(1, (double)low);
    const double n = start * pow((double)high / start, lead + lag > 0 ? lead / (lead + lag) : 0.5);
    /* More than three or four bits would be false precision. */
    const double unit = exp2(floor(log2(n)) - 3), rounded = round(n / unit) * unit;
    return rounded >= (double)high  ? high
           : rounded <= (double)low ? low + 1
                                    : (int64_t)ceil(rounded);
}

static void hold_against_others(const rb_workload *workload, rb_best_range *range) {
    range->least_speedup = range->most_speedup = range->ceiling_share = NAN;
    for (size_t i = 0; i < range->picks.count; i++) {
        const rb_row *pick = range->picks.items[i];
        const double speedup = rb_speed_against(workload, pick, rb_baseline_name(pick));
        range->least_speedup = fmin(range->least_speedup, speedup);
        range->most_speedup = fmax(range->most_speedup, speedup);
        range->ceiling_share = rb_speed_against(workload, pick, rb_ceiling_name(pick));
        range->ceiling_disturbed = rb_ceiling_was_disturbed(workload, pick);
        if (!rb_had_rival(rb_rows_of_size(workload, pick->n), pick)) {
            RB_APPEND(&range->unopposed, pick);
        }
    }
}

static const rb_row *last_pick(const rb_best *best) {
    const rb_rows picks = best->items[best->count - 1].picks;
    return picks.count ? picks.items[picks.count - 1] : NULL;
}

static rb_best divide(const heat *heats, size_t count, rb_best_options options) {
    rb_best best = {0};
    const rb_row *pick = NULL;
    for (size_t at = 0, left = 0; at < count;) {
        rb_best_range range = {.first_n = heats[at].all.items[0]->n, .takes_over = left == 0};
        if (range.takes_over) {
            pick = choose(heats + at, count - at, &left);
            while (!pick && at + left < count && heats[at + left].contenders.count == 0) {
                left++;
            }
        }
        if (best.count > 0) {
            range.from_n = range.takes_over ? crossover(&heats[at - 1], &heats[at],
                                                        last_pick(&best), pick, options)
                                            : range.first_n;
            range.is_estimate = range.from_n < range.first_n &&
                                range.from_n - 1 > best.items[best.count - 1].last_n;
        }
        const size_t length = pick ? list_ties(heats + at, left, pick, &range.ties) : left;
        for (size_t i = 0; pick && i < length; i++) {
            RB_APPEND(&range.picks, find(heats[at + i].contenders, pick, same_choice));
        }
        at += length;
        left -= length;
        range.last_n = heats[at - 1].all.items[0]->n;
        RB_APPEND(&best, range);
    }
    return best;
}

rb_best rb_find_best(const rb_workload *workload, rb_best_options options) {
    const size_t count = workload->sizes.count;
    heat *heats = rb_allocate(count, sizeof *heats), *full = rb_allocate(count, sizeof *full);
    for (size_t i = 0; i < count; i++) {
        const rb_rows size = workload->sizes.items[i];
        heats[i] = (heat){size, rb_contenders(workload, size, options)};
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (!lacks_the_winner(heats, count, i)) {
            full[kept++] = heats[i];
        }
    }
    rb_best best = divide(full, kept, options);
    for (size_t i = 0; i < best.count; i++) {
        hold_against_others(workload, &best.items[i]);
    }
    for (size_t i = 0; i < count; i++) {
        free(heats[i].contenders.items);
    }
    free(heats);
    free(full);
    return best;
}

void rb_best_free(rb_best *best) {
    for (size_t i = 0; i < best->count; i++) {
        free(best->items[i].picks.items);
        free(best->items[i].ties.items);
        free(best->items[i].unopposed.items);
    }
    free(best->items);
    *best = (rb_best){0};
}
