/* Inputs that tell wrong logic from rounding. On them every order of work gives the same bits, and
 * an element that is dropped or taken twice changes the answer in at least one pass. Where the
 * result always rounds, it changes it by many times the rounding. */
#pragma once

#include "model/problem.h"

/* None for an operation without test data. */
int64_t rb_proof_passes(const rb_problem *problem);

/* The same size, shape and operation on other data, with negatives if the problem has them. Some
 * operations have them anyway. */
rb_problem rb_proof_problem(const rb_problem *problem, int64_t pass);

/* The same shape filled with one value, whose answer any of the operation's markers changes. */
rb_problem rb_background_problem(const rb_problem *problem);
