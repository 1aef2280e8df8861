/* Data that depends on the row, which no recipe can give: it is made in host memory. */
#pragma once

#include "model/problem.h"

/* Overrides a generated element, in every input. The first few are planted in the recipe. After
 * those the whole input is made in `storage`, whose `data` the caller frees. False if it is too
 * large for that. */
bool rb_set_element(rb_problem *problem, rb_array *storage, rb_position at, uint64_t bits);

/* The positions in a row, most error-prone first: its ends, the seams where kernels split it, and
 * after rb_place_count() turns every one. The row must not be empty. */
int64_t rb_place_in_row(int64_t length, int64_t turn);
int64_t rb_place_count(int64_t length);

/* Sets one element of every row, each at the place of the next turn. */
void rb_set_in_each_row(rb_problem *problem, rb_array *storage, int64_t turn, uint64_t bits);

/* A proof that survives the rounding of a narrow result: each row is the background but for one
 * element, which decides its answer. The passes move that through the row. */
rb_problem rb_needle_problem(const rb_problem *problem, rb_array *storage, int64_t pass);
int64_t rb_needle_passes(const rb_problem *problem);

/* Another: large partial sums cancel, so that a narrow result shows every term. Positive and
 * negative terms lie in the two halves of a row, and in the second pass alternate. There are no
 * passes unless the operator adds, and its result could come back in the input's narrower type. */
rb_problem rb_balanced_problem(const rb_problem *problem, rb_array *storage, int64_t pass);
int64_t rb_balanced_passes(const rb_problem *problem);
