#include "check/proof.h"

#include "model/operands.h"

static rb_problem without_values(const rb_problem *problem) {
    rb_problem proof = rb_with_values_fixed(*problem);
    proof.file = NULL;
    proof.is_proof = true;
    proof.recipe = (rb_recipe){.type = problem->recipe.type, .count = problem->recipe.count};
    return proof;
}

int64_t rb_proof_passes(const rb_problem *problem) {
    const rb_test_data *data = problem->operation->data;
    return data ? data->proof_passes(problem) : 0;
}

rb_problem rb_proof_problem(const rb_problem *problem, int64_t pass) {
    rb_problem proof = without_values(problem);
    proof.recipe.seed = problem->recipe.seed;
    proof.recipe.phase = pass;
    proof.recipe.both_signs = rb_problem_holds(problem) & RB_HOLDS_NEGATIVE;
    problem->operation->data->prove(&proof, pass);
    return proof;
}

rb_problem rb_background_problem(const rb_problem *problem) {
    const rb_test_data *data = problem->operation->data;
    rb_problem background = without_values(problem);
    background.recipe.kind = RB_CONSTANT;
    background.recipe.fill = data->background ? data->background(problem) : 0;
    return background;
}
