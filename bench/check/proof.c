#include "check/proof.h"

enum { MOST_LEVELS = 15, NEEDLE_PASSES = 3 };

void rb_plant(rb_recipe *recipe, int64_t at, uint64_t bits) {
    if (at >= 0 && at < recipe->count && recipe->planted < RB_MAX_PLANTED) {
        recipe->planted_at[recipe->planted] = at;
        recipe->planted_bits[recipe->planted++] = bits;
    }
}

static int64_t common_factor(int64_t a, int64_t b) {
    while (b) {
        const int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* The teeth are spaced evenly in memory. Along the longest reduced axis they are no closer than
 * that, if its stride shares no factor with their spacing. */
static int64_t comb_spacing(const rb_geometry *shape, int64_t most_teeth) {
    const int64_t length = rb_shape_longest_row(shape);
    rb_run longest = {.stride = 1, .count = shape->is_cut ? length : 1};
    for (int axis = 0; axis < shape->tensor.rank; axis++) {
        if ((shape->tensor.axes & RB_BIT(axis)) && shape->tensor.extents[axis] > longest.count) {
            longest = (rb_run){0, shape->tensor.strides[axis], shape->tensor.extents[axis]};
        }
    }
    const int64_t runs = length / longest.count;
    int64_t spacing = (length / most_teeth + 1) | 1;
    spacing = spacing < 3 ? 3 : spacing;
    while (common_factor(spacing, longest.stride) > 1 ||
           (spacing < longest.count && runs * ((longest.count - 1) / spacing + 1) > most_teeth)) {
        spacing += 2;
    }
    return spacing;
}

/* No partial sum may pass the result type's exact whole numbers. A row too long for that is
 * covered by a comb in several passes, with an odd stride so that each meets every lane. */
static void fit_comb(const rb_problem *problem, rb_recipe *recipe) {
    const rb_type result = rb_result_type(recipe->type, problem->op);
    const int64_t length = rb_shape_longest_row(&problem->shape);
    recipe->kind = RB_COMB;
    recipe->stride = 1;
    const uint64_t exact_levels = rb_precision_mask(recipe->type);
    recipe->levels = exact_levels < MOST_LEVELS ? (uint32_t)exact_levels : MOST_LEVELS;
    if (!rb_is_float(result)) {
        return;
    }
    const int64_t capacity = (int64_t)1 << rb_precision(result);
    while (recipe->levels > 1 &&
           length * recipe->levels * (rb_squares(problem->op) ? recipe->levels : 1) > capacity) {
        recipe->levels--;
    }
    if (recipe->levels == 1 && problem->shape.scans && rb_shape_is_contiguous(&problem->shape)) {
        recipe->kind = RB_TELESCOPE; /* every prefix is checked, so one pass shows any slip */
    } else if (recipe->levels == 1) {
        recipe->stride = comb_spacing(&problem->shape, capacity - 4 * RB_COMB_EDGE);
    }
}

/* One better element among ties: last, first, then anywhere. None of them is zero, but in
 * bool, and zero would win where the signs allow, which shows up a wrong identity. */
static void hide_needle(const rb_problem *problem, rb_recipe *recipe, int64_t pass) {
    const bool largest = rb_seeks_largest(problem->op);
    const double number = largest && recipe->both_signs ? -2 : 2;
    const double hay = rb_is_bool(recipe->type) ? !largest : number;
    const int64_t anywhere = (int64_t)(rb_random_at(recipe->seed, 0) %
                                       (uint64_t)(problem->shape.n ? problem->shape.n : 1));
    const int64_t places[NEEDLE_PASSES] = {problem->shape.n - 1, 0, anywhere};
    recipe->kind = RB_CONSTANT;
    recipe->fill = rb_bits_of(recipe->type, hay);
    rb_plant(recipe, places[pass], rb_bits_of(recipe->type, largest ? hay + 1 : hay - 1));
}

rb_problem rb_proof_problem(const rb_problem *problem, int64_t pass) {
    rb_problem proof = *problem;
    proof.file = NULL;
    proof.is_proof = true;
    proof.recipe = (rb_recipe){.type = problem->recipe.type,
                               .seed = problem->recipe.seed,
                               .count = problem->recipe.count,
                               .phase = pass,
                               .both_signs = rb_problem_holds(problem) & RB_HOLDS_NEGATIVE};
    switch (rb_op_kind_of(problem->op)) {
    case RB_KIND_ADDITION: fit_comb(problem, &proof.recipe); break;
    case RB_KIND_EXTREME:
    case RB_KIND_ARG_EXTREME: hide_needle(problem, &proof.recipe, pass); break;
    case RB_KIND_USER: break;
    }
    return proof;
}

int64_t rb_proof_passes(const rb_problem *problem) {
    if (rb_adds(problem->op)) {
        return rb_proof_problem(problem, 0).recipe.stride;
    }
    return rb_seeks_extreme(problem->op) ? NEEDLE_PASSES : 0;
}
