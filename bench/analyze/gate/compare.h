/* The regression gate's verdicts, as data. docs/gate.md explains the method. */
#pragma once

#include "analyze/gate/verdict.h"
#include "support/error.h"
#include "table/read/table.h"

#define RB_DEFAULT_THRESHOLD 0.02

extern const char *const rb_verdict_names[RB_VERDICT_COUNT];

typedef struct rb_compare_options {
    double threshold; /* the smallest change that matters, as a fraction */
    bool strict, allow_missing, allow_undecided, allow_other_device, normalize;
    bool judges_chained; /* its times, even where `steady` is there to go by */
} rb_compare_options;

/* A column such as `driver` that differs between the runs. */
typedef struct rb_setup_change {
    const char *column;
    char *before, *after;
} rb_setup_change;

typedef struct rb_comparison {
    rb_compared_case *items; /* worst first; no yardsticks, nor cases that neither run tried */
    size_t count;
    size_t verdicts[RB_VERDICT_COUNT]; /* how many of each */
    size_t failures;
    size_t built_in_left_out; /* the baseline's, where the new run has only plug-ins */
    size_t chained_left_out;  /* cases whose times were not judged */
    const char *undecided;    /* why the runs can't earn a pass, or NULL */
    bool undecided_fails;
    bool partial[2]; /* the baseline, and the new run */
    struct {
        rb_setup_change *items;
        size_t count;
    } changes;
    double yardstick_ratio; /* the median over the yardsticks in both runs; NaN without any */
    rb_compare_options options;
    rb_table pooled[2]; /* owns the rows that stand for several runs of one case */
} rb_comparison;

static inline bool rb_comparison_passes(const rb_comparison *comparison) {
    return !comparison->failures && !comparison->undecided;
}

/* The result borrows the rows. Fails on different devices, on no case in common, and on a case
 * that one side holds from two commits, builds or devices. Free the result either way. */
bool rb_compare(const rb_row *base_rows, size_t base_count, const rb_row *new_rows,
                size_t new_count, rb_compare_options options, rb_comparison *result,
                rb_error *error);

void rb_comparison_free(rb_comparison *comparison);
