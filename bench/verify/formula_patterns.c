#include "verify/formula_patterns.h"

#include "check/proof.h"
#include "check/row_data.h"
#include "model/operands.h"

const char *const rb_formula_pattern_names[RB_FORMULA_PATTERN_COUNT] = {
    "needle-in-x", "column-needle", "nan-in-dy", "masked-blocks", "large",
    "minus-large", "small",         "constant",  "near-offset"};

/* How the last output is summed. */
static rb_span_map summed_map(const rb_problem *problem) {
    const int last = rb_output_set_count(problem) - 1;
    return rb_span_map_of(&problem->shape, problem->operation->outputs[last].span);
}

static int64_t terms_of_each(const rb_problem *problem, rb_span_map map) {
    return problem->shape.rows / map.groups * map.sharing;
}

int64_t rb_formula_pattern_passes(rb_formula_pattern pattern, const rb_problem *problem) {
    if (problem->shape.n == 0) {
        return 0;
    }
    if (pattern == RB_COLUMN_NEEDLE) {
        const rb_span_map map = summed_map(problem);
        return (rb_place_count(terms_of_each(problem, map)) - 1) / (map.groups * map.each) + 1;
    }
    return pattern == RB_NEEDLE_IN_X ? rb_needle_passes(problem)
                                     : 1 + (pattern == RB_MASKED_BLOCKS);
}

static rb_problem column_needles(const rb_problem *plain, rb_array *storage, int64_t pass) {
    rb_problem problem = rb_background_problem(plain);
    const rb_span_map map = summed_map(plain);
    const int64_t values = map.groups * map.each;
    bool has_room = true;
    for (int64_t value = values - 1, turn = pass * values; value >= 0 && has_room; value--) {
        const int64_t term = rb_place_in_row(terms_of_each(plain, map), turn++);
        const rb_position at = {term / map.sharing * map.groups + value / map.each,
                                value % map.each * map.sharing + term % map.sharing};
        has_room = rb_set_element(&problem, storage, at, rb_bits_of(problem.recipe.type, 3));
    }
    return problem;
}

/* In the last row alone, which leaves most sums over the rows to be checked. */
static rb_problem nan_in_gradient(const rb_problem *plain, rb_array *storage) {
    rb_problem problem = rb_with_values_fixed(*plain);
    const int64_t row = problem.shape.rows - 1;
    const int64_t length = rb_shape_row_length(&problem.shape, row);
    problem.recipe.kind = RB_NORMAL;
    if (length > 0) {
        rb_set_element(&problem, storage, (rb_position){row, length * 2 / 5},
                       rb_bits_of(problem.recipe.type, NAN));
    }
    return problem;
}

/* The last row has only one element that is not masked. */
static rb_problem masked_blocks(const rb_problem *plain, rb_array *storage, bool at_end) {
    rb_problem problem = *plain;
    problem.recipe.kind = RB_NORMAL;
    const rb_geometry *shape = &problem.shape;
    const uint64_t mask = rb_bits_of(problem.recipe.type, -INFINITY);
    bool has_room = true;
    for (int64_t row = 0; row < shape->rows && has_room; row++) {
        const int64_t length = rb_shape_row_length(shape, row);
        const uint64_t random = rb_random_at(problem.recipe.seed, (uint64_t)row);
        const int64_t masked =
            row + 1 == shape->rows || !length ? length - 1 : (int64_t)(random % (uint64_t)length);
        for (int64_t j = 0; j < masked && has_room; j++) {
            const rb_position at = {row, at_end ? length - 1 - j : j};
            has_room = rb_set_element(&problem, storage, at, mask);
        }
    }
    return problem;
}

static rb_problem cluster(rb_problem problem, double center, double step, uint32_t levels) {
    problem.recipe.kind = RB_CLUSTER;
    problem.recipe.center = center;
    problem.recipe.step = step;
    problem.recipe.levels = levels;
    problem.recipe.both_signs = center <= 0;
    return problem;
}

rb_problem rb_formula_pattern_problem(rb_formula_pattern pattern, const rb_problem *plain,
                                      rb_array *storage, int64_t pass) {
    const double last_bit = ldexp(1, 1 - rb_precision(plain->recipe.type));
    switch (pattern) {
    case RB_NEEDLE_IN_X: {
        rb_problem forward = *plain;
        forward.operation = plain->operation->forward;
        forward = rb_needle_problem(&forward, storage, pass);
        forward.operation = plain->operation;
        return forward;
    }
    case RB_COLUMN_NEEDLE: return column_needles(plain, storage, pass);
    case RB_NAN_IN_DY: return nan_in_gradient(plain, storage);
    case RB_MASKED_BLOCKS: return masked_blocks(plain, storage, pass > 0);
    case RB_LARGE_VALUES: return cluster(*plain, 0, 2048, 5);
    case RB_MINUS_LARGE: return cluster(*plain, -10240, fmax(8192 * last_bit, 0.25), 7);
    case RB_SMALL_VALUES: return cluster(*plain, 0, 0x1p-12, 15);
    case RB_CONSTANT_ROWS: return cluster(*plain, 100.3, 0, 1);
    default: { /* whose mean lies between two values of a narrow type */
        const double step = fmax(32 * last_bit, 0x1p-5);
        return cluster(*plain, 96 + step, step, 3);
    }
    }
}
