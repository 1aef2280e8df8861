/* Which rows may win on one input: the fastest that qualifies, and those that tie with it. */
#pragma once

#include "analyze/cases/group.h"

#include <math.h>

typedef struct rb_best_options {
    double threshold; /* times this near, as a fraction, are a tie */
    double max_rel_error, max_ulp_error;
    bool deterministic; /* promises the same bits every time, and gave them */
    bool repeatable;    /* gave them, whatever it promises */
    bool allow_inaccurate;
    bool strict;       /* nothing beyond the threshold is a tie, however noisy */
    bool own_launch;   /* takes only each strategy's lowest tuning level */
    rb_strings rivals; /* names or globs; none stands for all */
} rb_best_options;

#define RB_BEST_DEFAULTS                                                                           \
    ((rb_best_options){.threshold = 0.01, .max_rel_error = INFINITY, .max_ulp_error = INFINITY})

/* Of two equal times, the row that was read first counts as the faster. */
int rb_time_order(const rb_row *a, const rb_row *b);

static inline bool rb_is_faster(const rb_row *row, const rb_row *other) {
    return !other || rb_time_order(row, other) < 0;
}

static inline bool rb_row_is_deterministic(const rb_row *row) {
    return row->deterministic == RB_YES && row->repeatable != RB_NO;
}

/* Whether the row may win and meets the options. */
bool rb_qualifies(const rb_input_rows *input, const rb_row *row, rb_best_options options);

/* Of the rows that qualify: the strategy's fastest, and that of its rivals. NULL where there is
 * none. Every strategy is a rival of "". */
const rb_row *rb_fastest_of(const rb_input_rows *input, const char *strategy,
                            rb_best_options options);
const rb_row *rb_fastest_rival(const rb_input_rows *input, const char *strategy,
                               rb_best_options options);

/* Whether the row is within the threshold of a faster one, or within the noise. */
bool rb_ties_with(const rb_row *row, const rb_row *fastest, rb_best_options options);

/* Whether a strategy other than the row's is among the rows, and was measured, however it fared. */
bool rb_had_rival(rb_row_list rows, const rb_row *row);

/* A row of each strategy that has a time in doubt. */
rb_row_list rb_doubted_strategies(const rb_group *group);
