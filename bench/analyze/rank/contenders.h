/* Which rows may win at one size: the fastest that qualifies, and those that tie with it. */
#pragma once

#include "analyze/cases/group.h"
#include "table/matches.h"

#include <math.h>
#include <string.h>

typedef struct rb_best_options {
    double threshold; /* times this near, as a fraction, are a tie */
    double max_rel_error, max_ulp_error;
    bool deterministic;
    bool allow_inaccurate;
    bool strict;     /* nothing beyond the threshold is a tie, however noisy */
    bool own_launch; /* takes only each strategy's lowest tuning level */
} rb_best_options;

#define RB_BEST_DEFAULTS                                                                           \
    ((rb_best_options){                                                                            \
        .threshold = RB_DEFAULT_TIE, .max_rel_error = INFINITY, .max_ulp_error = INFINITY})

static inline bool rb_same_strategy(const rb_row *a, const rb_row *b) {
    return strcmp(a->strategy, b->strategy) == 0;
}

/* Of two equal times, the row that was read first counts as the faster. */
int rb_time_order(const rb_row *a, const rb_row *b);

static inline bool rb_is_faster(const rb_row *row, const rb_row *other) {
    return rb_time_order(row, other) < 0;
}

/* Whether a row of `size` may win and meets the options. */
bool rb_qualifies(const rb_row *row, rb_row_list size, rb_best_options options);

/* Whether the row is within the threshold of a faster one, or within the noise. */
bool rb_ties_with(const rb_row *row, const rb_row *fastest, rb_best_options options);

/* In the order of `size`. `*fastest` is NULL if there are none. The caller frees `items`. */
rb_row_list rb_contenders(const rb_group *group, rb_row_list size, rb_best_options options,
                          const rb_row **fastest);

/* Whether a strategy other than the row's was measured at its size, however it fared. */
bool rb_had_rival(rb_row_list size, const rb_row *row);

/* A row of each strategy that has a time in doubt. The caller frees `items`. */
rb_row_list rb_doubted_strategies(const rb_group *group);
