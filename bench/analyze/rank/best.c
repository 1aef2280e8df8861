#include "analyze/rank/best.h"

static const rb_row *row_of_same_strategy(rb_row_list rows, const rb_row *like) {
    return rb_least_tuned_row(rows, like->strategy);
}

/* The fastest and those that tie with it, by rb_strategy_order. */
static rb_row_list contenders_on(const rb_input_rows *input, rb_best_options options) {
    rb_row_list contenders = {0};
    const rb_row *fastest = rb_fastest_rival(input, "", options);
    for (size_t i = 0; fastest && i < input->rows.count; i++) {
        const rb_row *row = input->rows.items[i];
        if (rb_qualifies(input, row, options) && rb_ties_with(row, fastest, options)) {
            RB_ADD(&contenders, row);
        }
    }
    return contenders;
}

static int strategy_then_smallest(const rb_row *a, const rb_row *b) {
    return rb_same_strategy(a, b) ? RB_ORDER(a->n, b->n) : rb_strategy_name_order(a, b);
}

static int strategy_then_largest(const rb_row *a, const rb_row *b) {
    return rb_same_strategy(a, b) ? RB_ORDER(b->n, a->n) : rb_strategy_name_order(a, b);
}

/* Drops each size that lacks a strategy which wins both below and above it. Files with different
 * sizes would otherwise show a crossover where the winner was merely not tried. */
static rb_inputs sizes_with_the_winners(rb_inputs inputs, rb_best_options options) {
    rb_row_list first_wins = {0}, last_wins = {0};
    RB_EACH(input, inputs) {
        const rb_row *fastest = rb_fastest_rival(input, "", options);
        if (fastest) {
            RB_ADD(&first_wins, fastest);
            RB_ADD(&last_wins, fastest);
        }
    }
    rb_sort_rows(first_wins, strategy_then_smallest);
    rb_sort_rows(last_wins, strategy_then_largest);
    rb_inputs kept = {0};
    for (size_t at = 0, expected = 0; at < inputs.count; at++) {
        size_t present = 0, ending = 0;
        for (rb_row_list rest = inputs.items[at]->rows; rest.count > 0;) {
            const rb_row *row = rb_take_equal_rows(&rest, rb_strategy_name_order).items[0];
            const rb_row *first = row_of_same_strategy(first_wins, row);
            const rb_row *last = row_of_same_strategy(last_wins, row);
            if (first && last) {
                expected += first->n == row->n;
                present += first->n <= row->n && row->n <= last->n;
                ending += last->n == row->n;
            }
        }
        if (present == expected) {
            RB_ADD(&kept, inputs.items[at]);
        }
        expected -= ending;
    }
    return kept;
}

/* Here and below, `sizes` has the contenders at each size.
 * At how many sizes in a row, from the first, `find` meets the row among the contenders. */
static size_t consecutive_sizes(const rb_row_list *sizes, size_t count, const rb_row *row,
                                const rb_row *(*find)(rb_row_list, const rb_row *)) {
    size_t length = 0;
    while (length < count && find(sizes[length], row)) {
        length++;
    }
    return length;
}

/* The contender that stays one over the most sizes, and of those the fastest. Its strategy's least
 * tuned settings are preferred if they last as long. */
static const rb_row *choose(const rb_row_list *sizes, size_t count, size_t *length) {
    const rb_row_list first = sizes[0];
    const rb_row *pick = NULL;
    double least_cost = INFINITY;
    *length = 0;
    RB_EACH(row, first) {
        const size_t lasts = consecutive_sizes(sizes, count, row, rb_row_with_settings);
        double cost = 0;
        for (size_t j = 0; j < lasts; j++) {
            cost += log(rb_row_with_settings(sizes[j], row)->time_us);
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

/* The sizes, from the first, over which the pick wins alone or else has the same rivals. */
static size_t list_ties(const rb_row_list *sizes, size_t count, const rb_row *pick,
                        rb_strings *names) {
    rb_row_list rivals = {0};
    size_t length = 0;
    while (length < count && !rb_had_rival(sizes[length], pick)) {
        length++;
    }
    for (rb_row_list rest = sizes[0]; rest.count > 0;) {
        const rb_row_list own = rb_take_equal_rows(&rest, rb_strategy_name_order);
        const rb_row *rival = own.items[0];
        for (size_t i = 1; i < own.count; i++) {
            rival = rb_is_faster(own.items[i], rival) ? own.items[i] : rival;
        }
        if (rb_same_strategy(rival, pick)) {
            continue;
        }
        const size_t lasts = consecutive_sizes(sizes, count, rival, row_of_same_strategy);
        if (lasts > length) {
            length = lasts;
            rivals.count = 0;
        }
        if (lasts == length) {
            RB_ADD(&rivals, rival);
        }
    }
    rb_sort_rows(rivals, rb_time_order);
    RB_EACH(rival, rivals) {
        RB_ADD(names, rival->strategy);
    }
    return length;
}

/* Where the two picks' times cross between two sizes, on logarithmic scales. */
static int64_t crossover(const rb_input_rows *below, const rb_input_rows *above, const rb_row *old,
                         const rb_row *new, rb_best_options options) {
    const int64_t low = below->first->n, high = above->first->n;
    const rb_row *old_above = old ? rb_row_with_settings(above->rows, old) : NULL;
    const rb_row *new_below = new ? rb_row_with_settings(below->rows, new) : NULL;
    /* Neither is trusted past the last size at which it qualified. */
    if (!new_below || !rb_qualifies(below, new_below, options)) {
        return new ? high : low + 1;
    }
    if (!old_above || !rb_qualifies(above, old_above, options)) {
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

static void add_pick(rb_best_range *range, const rb_input_rows *input, const rb_row *like) {
    const rb_row *pick = range->pick = rb_row_with_settings(input->rows, like);
    const double speedup = rb_speedup(input->group, pick);
    range->least_speedup = fmin(range->least_speedup, speedup);
    range->most_speedup = fmax(range->most_speedup, speedup);
    range->ceiling_share = rb_ceiling_share(input->group, pick);
    range->ceiling_disturbed = rb_ceiling_was_disturbed(input->group, pick);
    if (!rb_had_rival(input->rows, pick)) {
        RB_ADD(&range->unopposed, pick);
    }
}

rb_best rb_find_best(rb_inputs inputs, rb_best_options options) {
    inputs = sizes_with_the_winners(inputs, options);
    const size_t count = inputs.count;
    rb_row_list *sizes = rb_arena_allocate(count, sizeof *sizes);
    for (size_t i = 0; i < count; i++) {
        sizes[i] = contenders_on(inputs.items[i], options);
    }
    rb_best best = {0};
    const rb_row *pick = NULL;
    for (size_t at = 0, left = 0; at < count;) {
        rb_best_range range = {.first_n = inputs.items[at]->first->n, .takes_over = left == 0};
        range.least_speedup = range.most_speedup = range.ceiling_share = NAN;
        if (range.takes_over) {
            pick = choose(sizes + at, count - at, &left);
            while (!pick && at + left < count && sizes[at + left].count == 0) {
                left++;
            }
        }
        if (best.count > 0) {
            const rb_best_range *before = &best.items[best.count - 1];
            range.from_n = range.takes_over ? crossover(inputs.items[at - 1], inputs.items[at],
                                                        before->pick, pick, options)
                                            : range.first_n;
            range.is_estimate = range.from_n < range.first_n && range.from_n - 1 > before->last_n;
        }
        const size_t length = pick ? list_ties(sizes + at, left, pick, &range.ties) : left;
        range.inputs = (rb_inputs){inputs.items + at, length};
        for (size_t i = 0; pick && i < length; i++) {
            add_pick(&range, range.inputs.items[i], pick);
        }
        at += length;
        left -= length;
        range.last_n = inputs.items[at - 1]->first->n;
        RB_ADD(&best, range);
    }
    return best;
}
