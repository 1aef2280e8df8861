/* What the operations with a formula share. docs/norms.md derives their bounds. */
#pragma once

#include "reference/formula.h"

#define RB_FORMULA(function, operator, tests)                                                      \
    .op = (operator), .types = RB_FLOATS, .is_claimed_by_name = true, .formula = (function),       \
    .rounding = RB_ALWAYS_ROUNDS, .data = &(tests)

#define RB_X {"x", RB_EACH_ELEMENT}
#define RB_DY {"dy", RB_EACH_ELEMENT, .role = RB_GRADIENT}
#define RB_FOR_EACH_ELEMENT(name) {name, RB_EACH_ELEMENT, RB_CASE_TYPE, .bound = {4}}
#define RB_STATISTIC(name) {name, RB_EACH_ROW, .is_optional = true, .bound = {4}}
#define RB_SAVED_STATISTIC(name)                                                                   \
    {name, RB_EACH_ROW, RB_ACCUMULATOR_TYPE, .role = RB_SAVED, .is_optional = true}

/* The patterns of the battery that suit any formula, and any backward pass. */
#define RB_USUAL_CASES "uniform signed normal proof needle sparse changing nan-inside "
#define RB_BACKWARD_CASES RB_USUAL_CASES "needle-in-x nan-in-dy "

/* For a formula that adds up its first input, or the squares or products of that. */
extern const rb_test_data rb_data_for_sums;

/* Few passes, as each costs the whole reference; none of them shows much in a narrow type. */
int64_t rb_formula_passes(const rb_problem *problem);

/* What a proof adds to the relative scale of a value, if a long chain may round in it after all. */
double rb_drift_in_proof(const rb_block *row);
