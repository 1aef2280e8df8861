#include "analyze/rank/contenders.h"

#include "analyze/stats/ratio.h"
#include "table/read/rounds.h"

#include <fnmatch.h>

/* An error that was not recorded meets a limit only if the result is the expected one. */
static bool within(const rb_row *row, double error, double limit) {
    return isinf(limit) || error <= limit ||
           (isnan(error) && *row->value && strcmp(row->value, row->expected) == 0);
}

bool rb_qualifies(const rb_input_rows *input, const rb_row *row, rb_best_options options) {
    const bool is_excused =
        options.allow_inaccurate && row->status == RB_INACCURATE && !rb_row_doubt(row);
    if (!(rb_row_may_win(row) || is_excused) || rb_variant_has_fault(input->group, row) ||
        !within(row, row->rel_error, options.max_rel_error) ||
        !within(row, row->ulp_error, options.max_ulp_error) ||
        (options.deterministic && !rb_row_is_deterministic(row)) ||
        (options.repeatable && row->repeatable != RB_YES && !rb_row_is_deterministic(row))) {
        return false;
    }
    return !options.own_launch ||
           rb_tuning_level(row) == rb_tuning_level(rb_least_tuned_row(input->rows, row->strategy));
}

static const rb_row *fastest_row(const rb_input_rows *input, const char *strategy, bool own,
                                 rb_best_options options) {
    const rb_row *fastest = NULL;
    RB_EACH(row, input->rows) {
        bool is_named = own || options.rivals.count == 0;
        for (size_t j = 0; j < options.rivals.count && !is_named; j++) {
            is_named = fnmatch(options.rivals.items[j], row->strategy, 0) == 0;
        }
        if (is_named && rb_is_faster(row, fastest) &&
            (strcmp(row->strategy, strategy) == 0) == own && rb_qualifies(input, row, options)) {
            fastest = row;
        }
    }
    return fastest;
}

const rb_row *rb_fastest_of(const rb_input_rows *input, const char *strategy,
                            rb_best_options options) {
    return fastest_row(input, strategy, true, options);
}

const rb_row *rb_fastest_rival(const rb_input_rows *input, const char *strategy,
                               rb_best_options options) {
    return fastest_row(input, strategy, false, options);
}

bool rb_ties_with(const rb_row *row, const rb_row *fastest, rb_best_options options) {
    if (row->time_us <= fastest->time_us * (1 + options.threshold)) {
        return true;
    }
    /* Two noisy rounds give an interval that takes in anything, so the rounds must overlap too. */
    return !options.strict && rb_range_of_rounds(row).least <= rb_range_of_rounds(fastest).most &&
           rb_ratio_of(row->round_us, fastest->round_us).low <= 1;
}

int rb_time_order(const rb_row *a, const rb_row *b) {
    return a->time_us != b->time_us ? RB_ORDER(a->time_us, b->time_us) : RB_ORDER(a, b);
}

bool rb_had_rival(rb_row_list rows, const rb_row *row) {
    for (size_t i = 0; i < rows.count; i++) {
        if (rb_row_is_judged(rows.items[i]) && !rb_same_strategy(rows.items[i], row)) {
            return true;
        }
    }
    return false;
}

rb_row_list rb_doubted_strategies(const rb_group *group) {
    rb_row_list doubted = {0};
    rb_strings names = {0};
    /* Rows with a doubt of their own come first, because theirs is the more exact reason. */
    for (int shared = 0; shared < 2; shared++) {
        RB_EACH(row, group->rows) {
            if (rb_row_is_doubted(row) && (rb_row_doubt(row) == row->shared_doubt) == shared &&
                !rb_is_listed(names, row->strategy)) {
                RB_ADD(&doubted, row);
                RB_ADD(&names, row->strategy);
            }
        }
    }
    return doubted;
}
