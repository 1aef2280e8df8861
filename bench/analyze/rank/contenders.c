#include "analyze/rank/contenders.h"

#include "analyze/stats/ratio.h"
#include "support/memory.h"
#include "table/read/rounds.h"

/* An error that was not recorded meets a limit only if the result is the expected one. */
static bool within(const rb_row *row, double error, double limit) {
    return isinf(limit) || error <= limit ||
           (isnan(error) && *row->value && strcmp(row->value, row->expected) == 0);
}

bool rb_qualifies(const rb_row *row, rb_row_list size, rb_best_options options) {
    const bool is_excused =
        options.allow_inaccurate && row->status == RB_INACCURATE && !rb_row_doubt(row);
    if (!(rb_row_may_win(row) || is_excused) ||
        !within(row, row->rel_error, options.max_rel_error) ||
        !within(row, row->ulp_error, options.max_ulp_error) ||
        (options.deterministic && (row->deterministic != RB_YES || row->repeatable == RB_NO))) {
        return false;
    }
    return !options.own_launch ||
           rb_tuning_level(row) == rb_tuning_level(rb_least_tuned_row(size, row->strategy));
}

bool rb_ties_with(const rb_row *row, const rb_row *fastest, rb_best_options options) {
    if (rb_within_threshold(row->time_us, fastest->time_us, options.threshold)) {
        return true;
    }
    /* Two noisy rounds give an interval that takes in anything, so the rounds must overlap too. */
    return !options.strict && rb_range_of_rounds(row).least <= rb_range_of_rounds(fastest).most &&
           rb_ratio_of(row->round_us, fastest->round_us).low <= 1;
}

int rb_time_order(const rb_row *a, const rb_row *b) {
    return a->time_us != b->time_us ? RB_ORDER(a->time_us, b->time_us) : RB_ORDER(a, b);
}

rb_row_list rb_contenders(const rb_group *group, rb_row_list size, rb_best_options options,
                          const rb_row **fastest) {
    rb_row_list found = {0};
    *fastest = NULL;
    for (size_t i = 0; i < size.count; i++) {
        const rb_row *row = size.items[i];
        if (rb_qualifies(row, size, options) && !rb_variant_has_fault(group, row)) {
            RB_APPEND(&found, row);
            *fastest = !*fastest || rb_is_faster(row, *fastest) ? row : *fastest;
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < found.count; i++) {
        if (rb_ties_with(found.items[i], *fastest, options)) {
            found.items[kept++] = found.items[i];
        }
    }
    found.count = kept;
    return found;
}

bool rb_had_rival(rb_row_list size, const rb_row *row) {
    for (size_t i = 0; i < size.count; i++) {
        const rb_row *other = size.items[i];
        if (other->status != RB_SKIPPED && other->status != RB_LIMIT &&
            !rb_same_strategy(other, row)) {
            return true;
        }
    }
    return false;
}

rb_row_list rb_doubted_strategies(const rb_group *group) {
    rb_row_list doubted = {0};
    /* Rows with a doubt of their own come first, because theirs is the more exact reason. */
    for (int shared = 0; shared < 2; shared++) {
        for (size_t i = 0; i < group->rows.count; i++) {
            const rb_row *row = group->rows.items[i];
            const char *doubt = rb_row_is_result(row) ? rb_row_doubt(row) : NULL;
            bool wanted = doubt && (doubt == row->shared_doubt) == shared;
            for (size_t j = 0; wanted && j < doubted.count; j++) {
                wanted = !rb_same_strategy(doubted.items[j], row);
            }
            if (wanted) {
                RB_APPEND(&doubted, row);
            }
        }
    }
    return doubted;
}
