/* Which strategy and settings to use for which sizes. docs/analysis.md explains the method. */
#pragma once

#include "analyze/rank/contenders.h"
#include "support/units.h"

#include <stdio.h>

typedef struct rb_best_range {
    int64_t first_n, last_n; /* measured sizes */
    int64_t from_n;          /* where the pick takes over, as estimated; 0 in the first range */
    bool is_estimate;        /* false where from_n is first_n, or just above a measured size */
    bool takes_over;         /* false where the range before has the same pick */
    rb_row_list picks;     /* one strategy and settings, a row a size; none if nothing qualifies */
    rb_row_list ties;      /* a row of each other strategy that is as fast at all these sizes */
    rb_row_list unopposed; /* those of `picks` at whose size no other strategy was measured */
    double least_speedup, most_speedup; /* over the baseline; NaN without it */
    double ceiling_share;               /* at last_n; NaN without a ceiling */
    bool ceiling_disturbed;             /* at last_n, which leaves no share */
} rb_best_range;

typedef struct rb_best {
    rb_best_range *items; /* by size */
    size_t count;
} rb_best;

static inline bool rb_range_is_unopposed(const rb_best_range *range) {
    return range->picks.count > 0 && range->unopposed.count == range->picks.count;
}

rb_best rb_find_best(const rb_group *group, rb_best_options options);
void rb_best_free(rb_best *best);

/* "no rival at 1 Ki" or "no rival at 3 sizes"; "" if there was one at every size. */
rb_short_text rb_unopposed_text(const rb_best_range *range);

/* "1 Ki to 4 Mi". */
rb_short_text rb_range_text(const rb_best_range *range);

/* "from about 3 Mi", "from 4 Mi" or "above 1 Mi". */
rb_short_text rb_crossover_text(const rb_best_range *range);

/* "1.02× to 1.31×", or a dash without a baseline. */
rb_short_text rb_speedup_text(const rb_best_range *range);

/* Whether any row that counts is from a run that did not finish. */
bool rb_groups_are_partial(const rb_groups *groups);

/* Both return whether any strategy qualified. */
bool rb_write_best_text(FILE *stream, const rb_groups *groups, rb_best_options options);

/* No two groups may differ only in device, data or offset. */
bool rb_write_best_header(FILE *stream, const rb_groups *groups, rb_best_options options);
