/* What the gate says of one case. */
#pragma once

#include "analyze/stats/ratio.h"

/* Worst first. */
typedef enum rb_gate_verdict {
    RB_VERDICT_BROKEN, /* has a fault that the baseline had not; `new_row` says which */
    RB_VERDICT_INACCURATE,
    RB_VERDICT_NON_REPEATABLE,
    RB_VERDICT_SLOWER,
    RB_VERDICT_MISSING,
    RB_VERDICT_SKIPPED,
    RB_VERDICT_INCONCLUSIVE,
    RB_VERDICT_STILL_BROKEN,
    RB_VERDICT_FASTER,
    RB_VERDICT_FIXED,
    RB_VERDICT_NEW,
    RB_VERDICT_SAME,
    RB_VERDICT_COUNT
} rb_gate_verdict;

typedef struct rb_compared_case {
    const rb_row *base_row, *new_row; /* one may be NULL */
    rb_ratio ratio;                   /* new over base; NaN unless both are timed */
    size_t position;                  /* in the order of cases */
    rb_gate_verdict verdict;
    bool fails;
    bool is_widened; /* the interval is the one that allows for the size of the suite */
    bool has_spread; /* slower by the baseline's noise; the new run's own would have hidden that */
    bool looks_much_slower; /* inconclusive, but too far off to pass */
    int rounds_needed;      /* a side, to settle an inconclusive case; 0 if no sane number would */
} rb_compared_case;

static inline const rb_row *rb_compared_row(const rb_compared_case *item) {
    return item->new_row ? item->new_row : item->base_row;
}
