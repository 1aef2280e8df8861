#include "check/proof.h"

#include <stdlib.h>

enum { MOST_LEVELS = 15, NEEDLE_PASSES = 3 };
/* A statistic's comb has far fewer teeth than a sum's, so on long rows its passes are a sample. */
enum { MOST_STATISTIC_PASSES = 5 };

void rb_plant(rb_problem *problem, int64_t before, uint64_t bits) {
    const rb_geometry *shape = &problem->shape;
    rb_recipe *recipe = &problem->recipe;
    if (before >= 0 && before < shape->n && recipe->planted < RB_MAX_PLANTED) {
        recipe->planted_at[recipe->planted] =
            shape->span != shape->n || rb_shape_is_broadcast(shape)
                ? rb_shape_element(shape, rb_shape_position(shape, before))
                : before;
        recipe->planted_bits[recipe->planted++] = bits;
    }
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
    while (rb_common_factor(spacing, llabs(longest.stride)) > 1 ||
           (spacing < longest.count && runs * ((longest.count - 1) / spacing + 1) > most_teeth)) {
        spacing += 2;
    }
    return spacing;
}

/* The most steps that a row's terms may total. A sum must stay among the result's exact whole
 * numbers. In a statistic, half a tooth must be many roundings of the result: 8 of a mean, whose
 * signs keep a running mean's errors far smaller, 32 of a norm, and 24 of a logsumexp. */
static int64_t comb_capacity(rb_op op, rb_type result) {
    int spare_bits = rb_averages(op) ? 4 : 0;
    spare_bits += rb_op_kind_of(op) == RB_KIND_NORM ? 7 : 0;
    spare_bits += rb_op_kind_of(op) == RB_KIND_LOG_SUM ? 9 : 0;
    return (int64_t)1 << (rb_precision(result) - spare_bits);
}

static int64_t steps_of_term(rb_op op, int64_t level) {
    return rb_multiplies(op) ? level * level : level;
}

/* A row too long for the capacity is covered by a comb in several passes, with an odd stride so
 * that each meets every lane. */
static void fit_comb(rb_problem *problem) {
    rb_recipe *recipe = &problem->recipe;
    const rb_op op = problem->op;
    const rb_type result = rb_result_type(recipe->type, op);
    const int64_t length = rb_shape_longest_row(&problem->shape);
    recipe->kind = RB_COMB;
    recipe->stride = 1;
    const uint64_t exact_levels = rb_precision_mask(recipe->type);
    recipe->levels = exact_levels < MOST_LEVELS ? (uint32_t)exact_levels : MOST_LEVELS;
    recipe->both_signs |= rb_averages(op) && rb_has_negatives(recipe->type);
    if (rb_op_kind_of(op) == RB_KIND_LOG_SUM) {
        /* Equal teeth each add exactly 1, and what lies between them adds nothing. */
        recipe->levels = 1;
        recipe->both_signs = false;
        recipe->fill = rb_is_float(recipe->type) ? rb_bits_of(recipe->type, -128) : 0;
    }
    if (!rb_is_float(result)) {
        return;
    }
    const int64_t capacity = comb_capacity(op, result);
    while (recipe->levels > 1 && length > capacity / steps_of_term(op, recipe->levels)) {
        recipe->levels--;
    }
    if (length <= capacity / steps_of_term(op, 2)) {
        return;
    }
    if (op == RB_SUM && problem->shape.scans && rb_shape_is_contiguous(&problem->shape)) {
        recipe->kind = RB_TELESCOPE; /* every prefix is checked, so one pass shows any slip */
    } else if (rb_shape_repeats_in_row(&problem->shape)) {
        problem->is_proof = false; /* a row may repeat one tooth without end */
    } else {
        recipe->stride = comb_spacing(&problem->shape, capacity - 4 * RB_COMB_EDGE);
    }
}

/* Last, first, then anywhere. */
static int64_t needle_place(const rb_problem *problem, int64_t pass) {
    const int64_t n = problem->shape.n;
    const int64_t anywhere =
        (int64_t)(rb_random_at(problem->recipe.seed, 0) % (uint64_t)(n ? n : 1));
    const int64_t places[NEEDLE_PASSES] = {n - 1, 0, anywhere};
    return places[pass % NEEDLE_PASSES];
}

static void hide_needle(rb_problem *proof, double hay, int64_t at, double needle) {
    rb_recipe *recipe = &proof->recipe;
    recipe->kind = RB_CONSTANT;
    recipe->fill = rb_bits_of(recipe->type, hay);
    rb_plant(proof, at, rb_bits_of(recipe->type, needle));
}

/* One better element among ties. None of them is zero, but in bool, and zero would win where the
 * signs allow, which shows up a wrong identity. */
static void hide_extreme(rb_problem *proof, bool largest, int64_t at) {
    const rb_recipe *recipe = &proof->recipe;
    const double number = largest && recipe->both_signs ? -2 : 2;
    const double hay = rb_is_bool(recipe->type) ? !largest : number;
    hide_needle(proof, hay, at, largest ? hay + 1 : hay - 1);
}

/* With signs, the largest magnitude is not the largest element. */
static void hide_magnitude(rb_problem *proof, int64_t at) {
    const rb_recipe *recipe = &proof->recipe;
    hide_needle(proof, rb_is_bool(recipe->type) ? 0 : 2, at, recipe->both_signs ? -3 : 3);
}

/* The last pass has rows of both answers, or one row with no needle. */
static void hide_truth(rb_problem *proof, int64_t pass) {
    const bool needle = rb_op_variant_of(proof->op) == RB_VARIANT_ANY;
    if (pass == NEEDLE_PASSES && proof->shape.rows > 1) {
        proof->recipe.kind = proof->recipe.both_signs ? RB_SIGNED : RB_UNIFORM;
        rb_sift(proof);
    } else {
        hide_needle(proof, !needle, pass < NEEDLE_PASSES ? needle_place(proof, pass) : -1, needle);
    }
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
    const int64_t needle = needle_place(problem, pass);
    switch (rb_op_kind_of(problem->op)) {
    case RB_KIND_USER: break;
    case RB_KIND_EXTREME:
    case RB_KIND_ARG_EXTREME: hide_extreme(&proof, rb_seeks_largest(problem->op), needle); break;
    case RB_KIND_RANGE: hide_extreme(&proof, pass >= NEEDLE_PASSES, needle); break;
    case RB_KIND_MAGNITUDE: hide_magnitude(&proof, needle); break;
    default:
        if (rb_is_logical(problem->op)) {
            hide_truth(&proof, pass);
        } else {
            fit_comb(&proof);
        }
    }
    return proof;
}

int64_t rb_proof_passes(const rb_problem *problem) {
    switch (rb_op_kind_of(problem->op)) {
    case RB_KIND_USER: return 0;
    case RB_KIND_EXTREME:
    case RB_KIND_ARG_EXTREME:
    case RB_KIND_MAGNITUDE: return NEEDLE_PASSES;
    case RB_KIND_RANGE: return (int64_t)2 * NEEDLE_PASSES;
    default: break;
    }
    if (rb_is_logical(problem->op)) {
        return NEEDLE_PASSES + 1;
    }
    const int64_t stride = rb_proof_problem(problem, 0).recipe.stride;
    return rb_is_statistic(problem->op) && stride > MOST_STATISTIC_PASSES ? MOST_STATISTIC_PASSES
                                                                          : stride;
}
