#include "model/problem.h"

/* The scalars that an element has in each input. */
static int64_t scalars_each(const rb_problem *problem) {
    const rb_user_op *user = problem->operation->user;
    return user && rb_element_parts(problem) == 1 ? user->element.fields : 1;
}

uint64_t rb_problem_scalar(const rb_problem *problem, int64_t i) {
    return problem->file ? rb_load_bits(problem->recipe.type, problem->file->data, i)
                         : rb_recipe_bits(&problem->recipe, i);
}

void rb_read_element(const rb_problem *problem, int64_t element, void *to) {
    const int64_t each = rb_element_parts(problem) ? scalars_each(problem) : 0;
    for (int64_t field = 0; field < each; field++) {
        rb_store_bits(problem->recipe.type, to, field,
                      rb_problem_scalar(problem, element * each + field));
    }
    if (rb_element_parts(problem) > 1) {
        const rb_source second = rb_source_of(problem, 1);
        rb_store_bits(problem->recipe.type, to, 1, rb_source_scalar(&second, element));
    }
}

void rb_problem_reshape(rb_problem *problem, rb_geometry shape) {
    problem->shape = shape;
    problem->recipe.count = shape.span * scalars_each(problem);
}

bool rb_is_random(rb_data kind) {
    return kind != RB_ONES && kind != RB_RAMP;
}

void rb_choose_data(rb_problem *problem, rb_data kind) {
    const rb_test_data *data = problem->operation->data;
    problem->recipe.kind = kind;
    if (rb_is_random(kind) && data && data->adapt_for_timing) {
        data->adapt_for_timing(problem);
    }
}

void rb_plant(rb_problem *problem, int64_t before, uint64_t bits) {
    const rb_geometry *shape = &problem->shape;
    rb_recipe *recipe = &problem->recipe;
    if (before >= 0 && before < shape->n && recipe->planted < RB_MAX_PLANTED) {
        recipe->planted_at[recipe->planted] =
            shape->span != shape->n || rb_shape_is_broadcast(shape)
                ? rb_shape_element_after(shape, before)
                : before;
        recipe->planted_bits[recipe->planted++] = bits;
    }
}

/* NaN, or a large integer. It differs from the output's poison, to tell the two bugs apart. */
int rb_usual_poison(rb_type type) {
    return rb_is_bool(type) ? 1 : (rb_is_float(type) ? 0xff : 0x7a);
}

int rb_input_poison(const rb_problem *problem) {
    const rb_test_data *data = problem->operation->data;
    return data && data->poison ? data->poison(problem) : rb_usual_poison(problem->recipe.type);
}

int64_t rb_part_bytes(const rb_problem *problem) {
    return scalars_each(problem) * (int64_t)rb_type_size(problem->recipe.type);
}

int64_t rb_element_bytes(const rb_problem *problem) {
    return rb_element_parts(problem) * rb_part_bytes(problem);
}

static rb_type type_of(const rb_problem *problem, const rb_operand *operand, rb_typing usual) {
    switch (operand->typing == RB_USUAL_TYPE ? usual : operand->typing) {
    case RB_ACCUMULATOR_TYPE: return rb_accumulator_type(problem);
    case RB_OWN_TYPE: return operand->type;
    default: return problem->recipe.type;
    }
}

rb_type rb_type_of_input(const rb_problem *problem, int input) {
    const rb_operand *operand = &problem->operation->inputs[input];
    return operand->holds_keys ? problem->shape.key_type : type_of(problem, operand, RB_CASE_TYPE);
}

rb_type rb_type_of_output(const rb_problem *problem, int output) {
    const rb_operand *operand = &problem->operation->outputs[output];
    return operand->is_index ? RB_I64 : type_of(problem, operand, RB_ACCUMULATOR_TYPE);
}

int64_t rb_count_of_span(const rb_geometry *shape, rb_span span) {
    switch (span) {
    case RB_EACH_ROW: return shape->rows;
    case RB_EACH_COLUMN: return shape->length;
    case RB_EACH_CHANNEL: return shape->given.extents[1];
    default: return shape->n;
    }
}

int64_t rb_output_count(const rb_problem *problem, int output) {
    if (rb_output_bytes(problem, output) == 0) {
        return 0;
    }
    return problem->operation->formula
               ? rb_count_of_span(&problem->shape, problem->operation->outputs[output].span)
               : rb_shape_outputs(&problem->shape);
}

rb_layout rb_output_layout(const rb_problem *problem) {
    if (problem->operation->user) {
        return problem->operation->user->result;
    }
    const rb_type type = rb_type_of_output(problem, 0);
    const int32_t size = (int32_t)rb_type_size(type);
    const int64_t fields = rb_splits_fields(problem) ? 2 : 1;
    return (rb_layout){fields * size, fields, {type, type}, {0, size}};
}

bool rb_has_few_outputs(const rb_problem *problem) {
    bool are_few = true;
    for (int k = 0; k < RB_MOST_OUTPUTS; k++) {
        are_few &= rb_output_count(problem, k) <= RB_FEW_OUTPUTS;
    }
    return are_few;
}

bool rb_gives_index(const rb_problem *problem) {
    return problem->operation->outputs[1].is_index;
}

bool rb_splits_fields(const rb_problem *problem) {
    return !problem->operation->user && !problem->operation->formula &&
           problem->operation->outputs[1].name && !rb_gives_index(problem);
}

int64_t rb_output_bytes(const rb_problem *problem, int array) {
    if (problem->operation->user) {
        return array == 0 ? problem->operation->user->result.size : 0;
    }
    const bool exists = problem->operation->outputs[array].name;
    return exists ? (int64_t)rb_type_size(rb_type_of_output(problem, array)) : 0;
}

int rb_output_array_count(const rb_problem *problem) {
    int count = 1;
    while (count < RB_MOST_OUTPUTS && rb_output_bytes(problem, count)) {
        count++;
    }
    return count;
}

bool rb_may_round(const rb_problem *problem) {
    if (problem->operation->data) {
        const rb_rounding rounding = problem->operation->rounding;
        return rounding == RB_ALWAYS_ROUNDS ||
               (rounding == RB_ROUNDS_FLOATS && rb_is_float(problem->recipe.type) &&
                !problem->is_proof);
    }
    bool has_float = false;
    for (int64_t field = 0; field < problem->operation->user->result.fields; field++) {
        has_float |= rb_is_float(problem->operation->user->result.type[field]);
    }
    return has_float;
}

bool rb_may_come_back_narrow(const rb_problem *problem) {
    const rb_type type = problem->recipe.type;
    const rb_type result = rb_accumulator_type(problem);
    return !problem->operation->user && rb_is_float(type) && rb_is_float(result) && result != type;
}

bool rb_has_long_exponent(rb_type type) {
    return rb_is_float(type) && rb_exponent_bias(type) >= RB_SINGLE_BIAS;
}

static bool is_huge_or_tiny(rb_type type, double value) {
    const double size = fabs(value);
    const double limit = rb_width(type) == 64 ? 0x1p341 : 0x1p42;
    return size > limit ? isfinite(size) : size > 0 && size < 1 / limit;
}

uint32_t rb_scalar_holds(rb_type type, uint64_t bits) {
    const double value = rb_real_of(type, bits);
    uint32_t holds = value < 0 ? RB_HOLDS_NEGATIVE : 0;
    if (rb_is_float(type)) {
        const uint64_t exponent = (bits & (rb_sign_bit(type) - 1)) >> (rb_precision(type) - 1);
        holds |= isnan(value) ? RB_HOLDS_NAN : 0;
        holds |= isinf(value) ? RB_HOLDS_INFINITY : 0;
        holds |= value != 0 && exponent == 0 ? RB_HOLDS_SUBNORMAL : 0;
        holds |= is_huge_or_tiny(type, value) ? RB_HOLDS_HUGE_OR_TINY : 0;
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
    case RB_RAMP: return holds;
    case RB_SPACED_STEPS:
    case RB_CONSTANT: return holds | rb_scalar_holds(recipe->type, recipe->fill);
    case RB_SUBNORMALS: return holds | rb_scalar_holds(recipe->type, 1);
    case RB_CLUSTER:
        return holds | rb_scalar_holds(recipe->type, rb_cluster_bits(recipe, UINT64_MAX));
    case RB_WIDE:
        return holds | negative | (rb_has_long_exponent(recipe->type) ? RB_HOLDS_HUGE_OR_TINY : 0);
    default: return holds | negative;
    }
}

static bool is_zero_or_tiny(rb_type type, uint64_t bits) {
    const double value = rb_real_of(type, bits);
    return value == 0 || (fabs(value) < 1 && is_huge_or_tiny(type, value));
}

/* Generated data is much the same all along, but for what is planted in it. */
static bool holds_only_tiny(const rb_problem *problem) {
    enum { SAMPLE = 4096 };
    const rb_recipe *recipe = &problem->recipe;
    bool is_tiny = rb_is_float(recipe->type) && recipe->count > 0;
    for (int k = 0; is_tiny && k < recipe->planted; k++) {
        is_tiny = is_zero_or_tiny(recipe->type, recipe->planted_bits[k]);
    }
    for (int64_t i = 0; is_tiny && i < recipe->count && (problem->file || i < SAMPLE); i++) {
        is_tiny = is_zero_or_tiny(recipe->type, rb_problem_scalar(problem, i));
    }
    return is_tiny;
}

/* A formula's gradient and parameters are of both signs. */
static uint32_t other_inputs_hold(const rb_problem *problem) {
    const bool has_others = problem->operation->formula && problem->operation->inputs[1].name;
    return (has_others ? RB_HOLDS_NEGATIVE : 0) | problem->values_hold;
}

uint32_t rb_problem_holds(const rb_problem *problem) {
    return (problem->file ? problem->file->holds : recipe_holds(&problem->recipe)) |
           other_inputs_hold(problem) | (problem->shape.keys ? problem->shape.keys->holds : 0) |
           (holds_only_tiny(problem) ? RB_HOLDS_ONLY_TINY : 0) |
           (rb_shape_has_empty_row(&problem->shape) ? RB_HOLDS_EMPTY_ROW : 0);
}
