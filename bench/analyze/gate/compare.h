/* The regression gate's verdicts, as data. docs/gate.md explains the method. */
#pragma once

#include "analyze/cases/row_list.h"
#include "analyze/gate/verdict.h"

#define RB_DEFAULT_THRESHOLD 0.02

extern const char *const rb_verdict_names[RB_VERDICT_COUNT];

typedef struct rb_compare_options {
    double threshold; /* the smallest change that matters, as a fraction */
    bool strict, allow_missing, allow_undecided, allow_other_device, normalize;
    bool judges_chained; /* its times, even where `steady` is there to go by */
    bool lists_all;      /* the formats for people also list the cases that are the same */
} rb_compare_options;

/* A column such as `driver` that differs between the runs. */
typedef struct rb_setup_change {
    const char *column, *before, *after;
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
} rb_comparison;

static inline bool rb_comparison_passes(const rb_comparison *comparison) {
    return !comparison->failures && !comparison->undecided;
}

/* Fails on different devices, on no case in common, and on a case that one side holds from two
 * commits, builds or devices. */
bool rb_compare(rb_rows base, rb_rows new, rb_compare_options options, rb_comparison *result,
                rb_error *error);
