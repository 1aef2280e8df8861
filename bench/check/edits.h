/* Small changes to an input, each with its right answers. The input changes between calls, so an
 * answer kept from an earlier call, or from `prepare`, is a wrong one.
 *
 * Every edit sets the same few places, which are spread over the input. The stretches between them
 * are folded once, so an edit's answers cost next to nothing at any size. A view may be reversed,
 * or broadcast along axes that are kept, but see rb_shape_repeats_in_row(). */
#pragma once

#include "check/key_moves.h"
#include "model/problem.h"

enum { RB_EDITS = 128, RB_MOST_PLACES = RB_FEW_OUTPUTS };

/* Tables have a row for each edit. Row 0 is the input as it was. */
typedef struct rb_edits {
    rb_problem problem;
    int64_t place_count, places[RB_MOST_PLACES]; /* elements, row by row */
    /* The outputs whose answers are known: all of them if they are few, and otherwise the row or
     * the prefix of each place. */
    int64_t checked_count, checked[RB_MOST_PLACES];
    rb_key_moves moves;
    char *elements;   /* for each place */
    char *values;     /* for each checked output, as are the next two */
    int64_t *indices; /* within the row */
    double *scales;   /* one for each field: see rb_fold_result() */
} rb_edits;

/* For data that is being timed, and must stay nearly as it is: each edit replaces a few elements,
 * with some that move the answer if the type and the input's RB_HOLDS_ bits leave room for that. */
void rb_plan_light_edits(rb_edits *edits, const rb_problem *problem, uint64_t seed);

/* Only for an operation with test data. These are edits of the background in the problem's shape,
 * which `edits->problem` describes. They use every bit that no order of addition can round away. */
void rb_plan_proof_edits(rb_edits *edits, const rb_problem *problem, uint64_t seed);

void rb_edits_free(rb_edits *edits);
