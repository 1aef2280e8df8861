#include "check/problem.h"

void rb_read_element(const rb_problem *problem, int64_t element, void *to) {
    const int64_t fields = problem->user ? problem->user->element.fields : 1;
    for (int64_t field = 0; field < fields; field++) {
        rb_store_bits(problem->recipe.type, to, field,
                      rb_problem_scalar(problem, rb_field_index(problem, element, field)));
    }
}

void rb_problem_reshape(rb_problem *problem, rb_geometry shape) {
    problem->shape = shape;
    problem->recipe.count = problem->user ? shape.n * problem->user->element.fields : shape.n;
}

int64_t rb_element_bytes(const rb_problem *problem) {
    return problem->user ? problem->user->element.size
                         : (int64_t)rb_type_size(problem->recipe.type);
}

rb_layout rb_output_layout(const rb_problem *problem) {
    if (problem->user) {
        return problem->user->result;
    }
    const rb_type type = rb_result_type(problem->recipe.type, problem->op);
    return (rb_layout){.size = (int64_t)rb_type_size(type), .fields = 1, .type = {type}};
}

bool rb_has_few_outputs(const rb_problem *problem) {
    return rb_shape_outputs(&problem->shape) <= RB_FEW_OUTPUTS;
}

bool rb_gives_index(const rb_problem *problem) {
    return rb_op_kind_of(problem->op) == RB_KIND_ARG_EXTREME;
}

bool rb_may_round(const rb_problem *problem) {
    const rb_layout layout = rb_output_layout(problem);
    bool has_float = false;
    for (int64_t field = 0; field < layout.fields; field++) {
        has_float |= rb_is_float(layout.type[field]);
    }
    return has_float && !problem->is_proof && !rb_seeks_extreme(problem->op);
}

int64_t rb_traffic_bytes(const rb_problem *problem) {
    const rb_geometry *shape = &problem->shape;
    const int64_t outputs = rb_shape_is_whole(shape) ? 0 : rb_shape_outputs(shape);
    const int64_t words =
        (rb_gives_index(problem) ? outputs : 0) + (shape->ragged ? shape->rows : 0);
    return shape->n * rb_element_bytes(problem) + outputs * rb_output_layout(problem).size +
           words * (int64_t)sizeof(int64_t);
}

uint32_t rb_scalar_holds(rb_type type, uint64_t bits) {
    const double value = rb_real_of(type, bits);
    uint32_t holds = value < 0 ? RB_HOLDS_NEGATIVE : 0;
    if (rb_is_float(type)) {
        const uint64_t exponent = (bits & (rb_sign_bit(type) - 1)) >> (rb_precision(type) - 1);
        holds |= isnan(value) ? RB_HOLDS_NAN : 0;
        holds |= isinf(value) ? RB_HOLDS_INFINITY : 0;
        holds |= value != 0 && exponent == 0 ? RB_HOLDS_SUBNORMAL : 0;
    }
    return holds;
}

static uint32_t recipe_holds(const rb_recipe *recipe) {
    const uint32_t negative = rb_has_negatives(recipe->type) ? RB_HOLDS_NEGATIVE : 0;
    uint32_t holds = recipe->both_signs ? negative : 0;
    for (int k = 0; k < recipe->planted; k++) {
        holds |= rb_scalar_holds(recipe->type, recipe->planted_bits[k]);
    }
    switch (recipe->kind) {
    case RB_UNIFORM:
    case RB_ONES:
    case RB_RAMP:
    case RB_COMB: return holds;
    case RB_CONSTANT: return holds | rb_scalar_holds(recipe->type, recipe->fill);
    case RB_SUBNORMALS: return holds | RB_HOLDS_SUBNORMAL;
    default: return holds | negative;
    }
}

uint32_t rb_problem_holds(const rb_problem *problem) {
    return (problem->file ? problem->file->holds : recipe_holds(&problem->recipe)) |
           (rb_shape_has_empty_row(&problem->shape) ? RB_HOLDS_EMPTY_ROW : 0);
}
