/* The elements that edits put into the input of a built-in operator. */
#pragma once

#include "check/fold.h"

/* How many elements an edit of timed data replaces. Where results round it goes from one to
 * all the places, so that an estimate from a sample misses some. */
int64_t rb_moving_count(const rb_problem *problem, int edit);

/* One of those, in place of `old`. Together they move the answer of the folded row by far more than
 * rounding does. It suits both of two inputs. False where the input `holds` no such value: nothing
 * is below the 0 in data that has no negatives. */
bool rb_moving_element(const rb_fold *row, uint32_t holds, int edit, uint64_t old, uint64_t random,
                       uint64_t *bits);

/* The same shape and operator on one value, which any proof element changes the answer of. */
rb_problem rb_blank_problem(const rb_problem *problem);

/* A sum of `terms` of these is exact in any order. Of extremes, one that `wins` beats the rest.
 * Where there is only one other value to take, as in bool, half are the blank's own. */
uint64_t rb_proof_element(const rb_problem *blank, int terms, bool wins, uint64_t random);
