/* Small changes to an input, each with its right answers. The input changes between calls, so an
 * answer kept from an earlier call, or from `prepare`, is a wrong one. Every edit sets the same few
 * places, which are spread over the input. */
#pragma once

#include "check/key_moves.h"
#include "model/problem.h"
#include "reference/answers.h"

enum { RB_EDITS = 128, RB_MOST_PLACES = RB_FEW_OUTPUTS };

/* Those of a set of outputs whose answers are known: all of them if they are few, and otherwise one
 * for each place. */
typedef struct rb_checked {
    int64_t count, outputs[RB_MOST_PLACES];
    rb_answers answers; /* a row of them for each edit */
} rb_checked;

/* Tables have a row for each edit. Row 0 is the input as it was. */
typedef struct rb_edits {
    rb_problem problem;
    int64_t place_count, places[RB_MOST_PLACES]; /* in the first input, row by row */
    rb_key_moves moves;
    int64_t element_bytes;
    char *elements; /* for each place */
    rb_checked checked[RB_MOST_OUTPUTS];
} rb_edits;

/* Compares two of rb_position. */
int rb_row_by_row(const void *left, const void *right);

/* Each part of the input gets a pair of places, so that no long stretch of it goes unedited. The
 * two are a power of two apart in their row, as are the elements that a kernel adds first. */
void rb_choose_places(rb_edits *edits, rb_position *positions, uint64_t *random);

void rb_edits_free(rb_edits *edits);
