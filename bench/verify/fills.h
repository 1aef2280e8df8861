/* The inputs that the battery's patterns start from. */
#pragma once

#include "check/proof.h"

/* One element decides its answer, whatever the others are. */
static inline bool rb_is_logical(const rb_problem *problem) {
    return problem->operation->direction && !problem->operation->picks;
}

static inline rb_problem rb_proof_with_signs(rb_problem problem, bool both_signs, int64_t pass) {
    problem.recipe.kind = both_signs ? RB_SIGNED : RB_UNIFORM;
    return problem.operation->data ? rb_proof_problem(&problem, pass) : problem;
}

static inline rb_problem rb_filled_with(rb_problem problem, uint64_t bits, bool is_exact) {
    problem.recipe.kind = RB_CONSTANT;
    problem.recipe.fill = bits;
    problem.is_proof = is_exact && problem.operation->rounding != RB_ALWAYS_ROUNDS;
    return problem;
}
