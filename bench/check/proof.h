/* Inputs that tell wrong logic from rounding. On them every order of addition gives the same bits,
 * and an element that is dropped or taken twice changes the answer in at least one pass. */
#pragma once

#include "check/problem.h"

/* None for a user's operator, whose arithmetic is unknown. */
int64_t rb_proof_passes(const rb_problem *problem);

/* The same size, shape and operator on other data, with negatives if the problem has them. */
rb_problem rb_proof_problem(const rb_problem *problem, int64_t pass);

/* Overrides one generated element. */
void rb_plant(rb_recipe *recipe, int64_t at, uint64_t bits);
