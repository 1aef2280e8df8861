/* Which strategy and settings to use for which sizes. docs/analysis.md explains the method. */
#pragma once

#include "analyze/rank/contenders.h"

#include <stdio.h>

typedef struct rb_best_range {
    int64_t first_n, last_n; /* measured sizes */
    int64_t from_n;          /* where the pick takes over, as estimated; 0 in the first range */
    bool is_estimate;        /* false where from_n is first_n, or just above a measured size */
    bool takes_over;         /* false where the range before has the same pick */
    rb_inputs inputs;        /* those sizes */
    const rb_row *pick; /* one strategy and its settings, at last_n; NULL if nothing qualifies */
    rb_strings ties; /* the other strategies that are as fast at all these sizes, fastest first */
    rb_row_list unopposed; /* the pick at each size where no other strategy was measured */
    double least_speedup, most_speedup; /* over the baseline; NaN without it */
    double ceiling_share;               /* at last_n; NaN without a ceiling */
    bool ceiling_disturbed;             /* at last_n, which leaves no share */
} rb_best_range;

typedef struct rb_best {
    rb_best_range *items; /* by size */
    size_t count;
} rb_best;

static inline bool rb_range_is_unopposed(const rb_best_range *range) {
    return range->unopposed.count == range->inputs.count;
}

/* Of some sizes of one group. */
rb_best rb_find_best(rb_inputs inputs, rb_best_options options);

/* "no rival at 1 Ki" or "no rival at 3 sizes"; "" if there was one at every size. */
const char *rb_unopposed_text(const rb_best_range *range);

/* "1 Ki to 4 Mi". */
const char *rb_range_text(const rb_best_range *range);

/* "from about 3 Mi", "from 4 Mi" or "above 1 Mi". */
const char *rb_crossover_text(const rb_best_range *range);

/* "1.02× to 1.31×", or a dash without a baseline. */
const char *rb_speedup_text(double least, double most);

/* Both return whether any strategy qualified. */
bool rb_write_best_text(FILE *stream, rb_groups groups, rb_best_options options);

/* No two groups may differ only in device, data or offset. */
bool rb_write_best_header(FILE *stream, rb_groups groups, rb_best_options options);
