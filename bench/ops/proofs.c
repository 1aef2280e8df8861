#include "ops/proofs.h"

#include <stdlib.h>

enum { MOST_LEVELS = 15, MOST_SAMPLED_PASSES = 5 };

/* The steps are spaced evenly in memory. Along the longest reduced axis they are no closer than
 * that, if its stride shares no factor with their spacing. */
static int64_t spacing_of(const rb_geometry *shape, int64_t most_steps) {
    /* A bin may have every step that there is along the axis. */
    const int64_t length = shape->bins ? shape->length : rb_shape_longest_row(shape);
    rb_slice longest = {.stride = 1, .count = shape->is_cut ? length : 1};
    for (int axis = 0; axis < shape->tensor.rank; axis++) {
        if ((shape->tensor.axes & RB_BIT(axis)) && shape->tensor.extents[axis] > longest.count) {
            longest = (rb_slice){0, shape->tensor.strides[axis], shape->tensor.extents[axis]};
        }
    }
    const int64_t slices = length / longest.count;
    int64_t spacing = (length / most_steps + 1) | 1;
    spacing = spacing < 3 ? 3 : spacing;
    while (rb_common_factor(spacing, llabs(longest.stride)) > 1 ||
           (spacing < longest.count && slices * ((longest.count - 1) / spacing + 1) > most_steps)) {
        spacing += 2;
    }
    return spacing;
}

static int64_t steps_of_term(const rb_problem *problem, int64_t level) {
    return problem->operation->squares ? level * level : level;
}

/* The spacing is odd, so that each pass meets every lane. */
void rb_prove_by_steps(rb_problem *proof, rb_steps_rule rule) {
    rb_recipe *recipe = &proof->recipe;
    const rb_type result = rb_accumulator_type(proof);
    const int64_t length = rb_shape_longest_row(&proof->shape);
    const uint64_t exact_levels = rule.is_uniform ? 1 : rb_precision_mask(recipe->type);
    recipe->kind = RB_SPACED_STEPS;
    recipe->stride = 1;
    recipe->levels = exact_levels < MOST_LEVELS ? (uint32_t)exact_levels : MOST_LEVELS;
    recipe->both_signs &= !rule.is_uniform;
    recipe->fill = rb_is_float(recipe->type) ? rb_bits_of(recipe->type, rule.between) : 0;
    if (!rb_is_float(result)) {
        return;
    }
    /* The most that a row's terms may total, and stay among the result's whole numbers. */
    const int64_t capacity = (int64_t)1 << (rb_precision(result) - rule.spare_bits);
    while (recipe->levels > 1 && length > capacity / steps_of_term(proof, recipe->levels)) {
        recipe->levels--;
    }
    if (length <= capacity / steps_of_term(proof, 2)) {
        return;
    }
    if (rb_shape_repeats_in_row(&proof->shape)) {
        proof->is_proof = false; /* a row may repeat one step without end */
    } else {
        recipe->stride = spacing_of(&proof->shape, capacity - 4 * RB_DENSE_EDGE);
    }
}

int64_t rb_passes_of_steps(const rb_problem *problem) {
    rb_problem proof = *problem;
    problem->operation->data->prove(&proof, 0);
    return proof.recipe.stride;
}

int64_t rb_some_passes_of_steps(const rb_problem *problem) {
    const int64_t passes = rb_passes_of_steps(problem);
    return passes < MOST_SAMPLED_PASSES ? passes : MOST_SAMPLED_PASSES;
}

void rb_prove_by_needle(rb_problem *proof, double usual, double needle, int64_t pass) {
    rb_recipe *recipe = &proof->recipe;
    const int64_t n = proof->shape.n;
    const int64_t anywhere = (int64_t)(rb_random_at(recipe->seed, 0) % (uint64_t)(n ? n : 1));
    const int64_t places[RB_NEEDLE_PASSES] = {n - 1, 0, anywhere};
    recipe->kind = RB_CONSTANT;
    recipe->fill = rb_bits_of(recipe->type, usual);
    rb_plant(proof, places[pass % RB_NEEDLE_PASSES], rb_bits_of(recipe->type, needle));
}

int64_t rb_passes_of_needle(const rb_problem *problem) {
    (void)problem;
    return RB_NEEDLE_PASSES;
}

uint64_t rb_other_truth(const rb_problem *background, bool may_differ, uint64_t random) {
    const uint64_t other = rb_bits_of(background->recipe.type, background->recipe.fill == 0);
    return may_differ && random % 2 ? other : background->recipe.fill;
}
