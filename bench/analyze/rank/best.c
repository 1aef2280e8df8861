#include "analyze/rank/best.h"

#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

static const rb_row *row_of_same_strategy(rb_row_list rows, const rb_row *like) {
    return rb_least_tuned_row(rows, like->strategy);
}

bool rb_groups_are_partial(const rb_groups *groups) {
    bool partial = false;
    for (size_t i = 0; i < groups->count; i++) {
        for (size_t j = 0; j < groups->items[i].rows.count; j++) {
            partial |= groups->items[i].rows.items[j]->partial == RB_YES;
        }
    }
    return partial;
}

/* One size of the group. Both lists are sorted by rb_strategy_order. */
typedef struct ranked_size {
    rb_row_list all, contenders;
    const rb_row *fastest; /* NULL if nothing qualifies */
} ranked_size;

/* The first and the last size at which a strategy is the fastest. */
typedef struct winning_span {
    const char *strategy;
    size_t first, last;
} winning_span;

static int by_winner(const void *first, const void *second) {
    return strcmp(((const winning_span *)first)->strategy,
                  ((const winning_span *)second)->strategy);
}

/* Fills `spans` with one for each winner, by name, and returns how many. */
static size_t find_spans(const ranked_size *sizes, size_t count, winning_span *spans) {
    size_t wins = 0, winners = 0;
    for (size_t i = 0; i < count; i++) {
        if (sizes[i].fastest) {
            spans[wins++] = (winning_span){sizes[i].fastest->strategy, i, i};
        }
    }
    qsort(spans, wins, sizeof *spans, by_winner);
    for (size_t i = 0; i < wins; i++) {
        if (winners == 0 || by_winner(&spans[winners - 1], &spans[i]) != 0) {
            spans[winners++] = spans[i];
        }
        winning_span *span = &spans[winners - 1];
        span->first = spans[i].first < span->first ? spans[i].first : span->first;
        span->last = spans[i].last > span->last ? spans[i].last : span->last;
    }
    return winners;
}

/* Drops each size that lacks a strategy which wins both below and above it. Files with different
 * sizes would otherwise show a crossover where the winner was merely not tried. */
static size_t keep_sizes_with_the_winners(ranked_size *sizes, size_t count) {
    winning_span *spans = rb_allocate(count, sizeof *spans);
    const size_t winners = find_spans(sizes, count, spans);
    size_t kept = 0;
    for (size_t at = 0, open_spans = 0; at < count; at++) {
        const rb_row_list all = sizes[at].all;
        size_t present = 0, ending = 0;
        for (size_t i = 0; i < all.count; i++) {
            if (i > 0 && rb_same_strategy(all.items[i - 1], all.items[i])) {
                continue;
            }
            const winning_span key = {all.items[i]->strategy};
            const winning_span *span = bsearch(&key, spans, winners, sizeof key, by_winner);
            if (span) {
                open_spans += span->first == at;
                present += span->first <= at && at <= span->last;
                ending += span->last == at;
            }
        }
        if (present == open_spans) {
            sizes[kept++] = sizes[at];
        } else {
            free(sizes[at].contenders.items);
        }
        open_spans -= ending;
    }
    free(spans);
    return kept;
}

/* At how many sizes in a row, from the first, `find` meets the row among the contenders. */
static size_t consecutive_sizes(const ranked_size *sizes, size_t count, const rb_row *row,
                                const rb_row *(*find)(rb_row_list, const rb_row *)) {
    size_t length = 0;
    while (length < count && find(sizes[length].contenders, row)) {
        length++;
    }
    return length;
}

/* The contender that stays one over the most sizes, and of those the fastest. Its strategy's least
 * tuned settings are preferred if they last as long. */
static const rb_row *choose(const ranked_size *sizes, size_t count, size_t *length) {
    const rb_row_list first = sizes[0].contenders;
    const rb_row *pick = NULL;
    double least_cost = INFINITY;
    *length = 0;
    for (size_t i = 0; i < first.count; i++) {
        const rb_row *row = first.items[i];
        const size_t lasts = consecutive_sizes(sizes, count, row, rb_row_with_settings);
        double cost = 0;
        for (size_t j = 0; j < lasts; j++) {
            cost += log(rb_row_with_settings(sizes[j].contenders, row)->time_us);
        }
        const bool cheaper =
            cost < least_cost || (pick && cost == least_cost && rb_is_faster(row, pick));
        if (lasts > *length || (lasts == *length && cheaper)) {
            pick = row;
            least_cost = cost;
            *length = lasts;
        }
    }
    const rb_row *plain = pick ? rb_strategy_row(first, pick->strategy) : NULL;
    const bool plain_ties = plain && rb_tuning_level(plain) < rb_tuning_level(pick) &&
                            consecutive_sizes(sizes, count, plain, rb_row_with_settings) == *length;
    return plain_ties ? plain : pick;
}

static bool has_rival(const ranked_size *size, const rb_row *pick) {
    const rb_row_list rows = size->contenders;
    return !rb_same_strategy(rows.items[0], pick) ||
           !rb_same_strategy(rows.items[rows.count - 1], pick);
}

/* The sizes, from the first, over which the pick wins alone or else has the same rivals. */
static size_t list_ties(const ranked_size *sizes, size_t count, const rb_row *pick,
                        rb_row_list *rivals) {
    size_t length = 0;
    while (length < count && !has_rival(&sizes[length], pick)) {
        length++;
    }
    const rb_row_list first = sizes[0].contenders;
    for (size_t i = 0; i < first.count;) {
        const rb_row *rival = first.items[i];
        for (; i < first.count && rb_same_strategy(first.items[i], rival); i++) {
            rival = rb_is_faster(first.items[i], rival) ? first.items[i] : rival;
        }
        if (rb_same_strategy(rival, pick)) {
            continue;
        }
        const size_t lasts = consecutive_sizes(sizes, count, rival, row_of_same_strategy);
        if (lasts > length) {
            length = lasts;
            free(rivals->items);
            *rivals = (rb_row_list){0};
        }
        if (lasts == length) {
            RB_APPEND(rivals, rival);
        }
    }
    rb_sort_rows(*rivals, rb_time_order);
    return length;
}

/* Where the two picks' times cross between two sizes, on logarithmic scales. */
static int64_t crossover(const ranked_size *below, const ranked_size *above, const rb_row *old,
                         const rb_row *new, rb_best_options options) {
    const int64_t low = below->all.items[0]->n, high = above->all.items[0]->n;
    const rb_row *old_above = old ? rb_row_with_settings(above->all, old) : NULL;
    const rb_row *new_below = new ? rb_row_with_settings(below->all, new) : NULL;
    /* Neither is trusted past the last size at which it qualified. */
    if (!new_below || !rb_qualifies(new_below, below->all, options)) {
        return new ? high : low + 1;
    }
    if (!old_above || !rb_qualifies(old_above, above->all, options)) {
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

static void add_ratios(const rb_group *group, rb_best_range *range) {
    range->least_speedup = range->most_speedup = range->ceiling_share = NAN;
    for (size_t i = 0; i < range->picks.count; i++) {
        const rb_row *pick = range->picks.items[i];
        const double speedup = rb_speedup(group, pick);
        range->least_speedup = fmin(range->least_speedup, speedup);
        range->most_speedup = fmax(range->most_speedup, speedup);
        range->ceiling_share = rb_ceiling_share(group, pick);
        range->ceiling_disturbed = rb_ceiling_was_disturbed(group, pick);
        if (!rb_had_rival(rb_rows_of_size(group, pick->n), pick)) {
            RB_APPEND(&range->unopposed, pick);
        }
    }
}

static const rb_row *last_pick(const rb_best *best) {
    const rb_row_list picks = best->items[best->count - 1].picks;
    return picks.count ? picks.items[picks.count - 1] : NULL;
}

static rb_best split_into_ranges(const ranked_size *sizes, size_t count, rb_best_options options) {
    rb_best best = {0};
    const rb_row *pick = NULL;
    for (size_t at = 0, left = 0; at < count;) {
        rb_best_range range = {.first_n = sizes[at].all.items[0]->n, .takes_over = left == 0};
        if (range.takes_over) {
            pick = choose(sizes + at, count - at, &left);
            while (!pick && at + left < count && sizes[at + left].contenders.count == 0) {
                left++;
            }
        }
        if (best.count > 0) {
            range.from_n = range.takes_over ? crossover(&sizes[at - 1], &sizes[at],
                                                        last_pick(&best), pick, options)
                                            : range.first_n;
            range.is_estimate = range.from_n < range.first_n &&
                                range.from_n - 1 > best.items[best.count - 1].last_n;
        }
        const size_t length = pick ? list_ties(sizes + at, left, pick, &range.ties) : left;
        for (size_t i = 0; pick && i < length; i++) {
            RB_APPEND(&range.picks, rb_row_with_settings(sizes[at + i].contenders, pick));
        }
        at += length;
        left -= length;
        range.last_n = sizes[at - 1].all.items[0]->n;
        RB_APPEND(&best, range);
    }
    return best;
}

rb_best rb_find_best(const rb_group *group, rb_best_options options) {
    ranked_size *sizes = rb_allocate(group->sizes.count, sizeof *sizes);
    for (size_t i = 0; i < group->sizes.count; i++) {
        sizes[i].all = group->sizes.items[i];
        sizes[i].contenders = rb_contenders(group, sizes[i].all, options, &sizes[i].fastest);
    }
    const size_t count = keep_sizes_with_the_winners(sizes, group->sizes.count);
    rb_best best = split_into_ranges(sizes, count, options);
    for (size_t i = 0; i < best.count; i++) {
        add_ratios(group, &best.items[i]);
    }
    for (size_t i = 0; i < count; i++) {
        free(sizes[i].contenders.items);
    }
    free(sizes);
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
