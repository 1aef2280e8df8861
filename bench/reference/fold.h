/* The right answer for a stretch of one row: exact or nearly so for the built-in operators, and a
 * left to right fold for a user's. It shares no arithmetic with any strategy. */
#pragma once

#include "model/problem.h"
#include "reference/superaccumulator.h"

typedef struct rb_fold {
    const rb_problem *problem;
    const rb_reference_steps *steps;
    rb_type result_type;
    int64_t count;     /* elements so far */
    uint64_t bits;     /* the wrapped integer sum, the count of non-zeros, or the extreme */
    uint64_t far_bits; /* the largest element, where the smallest is kept too */
    int64_t index;     /* of the extreme, among those folded; -1 for none */
    double magnitudes; /* the sum of the terms' */
    bool has_fraction; /* some term is no whole number */
    /* The largest element, and the sum of exp(x - top) over the others. */
    double top;
    long double rest;
    /* A product uses `rest` for its fraction, and `top` and this for the range of its exponent. */
    double bottom;
    bool has_nan;
    /* What follows is set only for the operators that use it. */
    rb_value user;
    double largest_fields[RB_MAX_FIELDS]; /* of a user's result, had the fold finished earlier */
    rb_superaccumulator sum, squares;
} rb_fold;

void rb_fold_start(rb_fold *fold, const rb_problem *problem);
/* An element that is not the input's own, as rb_read_element() lays it out. */
void rb_fold_one(rb_fold *fold, const void *element);
/* Up to element `end` of the row. */
void rb_fold_elements(rb_fold *fold, rb_position from, int64_t end);
/* The same, and writes the result after each element, as rb_fold_result() does. */
void rb_fold_prefixes(rb_fold *fold, rb_position from, int64_t end, char *values, double *scales);
/* The results of whole rows, which are laid out alike and have 1 to RB_SHORT_ROW elements. It is
 * far quicker than a fold for each. Not for a fold with a user's hooks. */
enum { RB_SHORT_ROW = 64 };
void rb_fold_short_rows(const rb_problem *problem, int64_t first, int64_t count, char *values,
                        int64_t *indices, double *scales);
/* `later` covers the elements that follow. */
void rb_fold_merge(rb_fold *fold, const rb_fold *later);

/* Writes the result in the problem's output layout, and for each field what its error is relative
 * to. In the proof of a statistic, that is the whole of the error that is allowed. */
void rb_fold_result(const rb_fold *fold, void *value, double *scales);
