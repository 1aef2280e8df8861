#include "model/operands.h"

rb_span_map rb_span_map_of(const rb_geometry *shape, rb_span span) {
    if (span == RB_EACH_COLUMN) {
        return (rb_span_map){1, shape->length, 1};
    }
    if (span == RB_EACH_CHANNEL) {
        const int64_t each = shape->given.extents[1] / shape->groups;
        return (rb_span_map){shape->groups, each, shape->length / each};
    }
    return (rb_span_map){shape->rows, 1, shape->length};
}

rb_geometry rb_written_geometry(const rb_geometry *shape) {
    const rb_tensor packed = rb_packed_tensor(&shape->tensor);
    return shape->is_cut ? *shape : rb_tensor_geometry(&packed, false);
}

static rb_source values_of(const rb_problem *problem) {
    return problem->is_of_gradient ? problem->values : rb_source_of(problem, 0);
}

rb_source rb_source_of_input(const rb_problem *problem, int input) {
    const rb_operand *operand = &problem->operation->inputs[input];
    rb_source source = values_of(problem);
    if (operand->role == RB_GRADIENT && problem->is_of_gradient) {
        source = rb_source_of(problem, 0);
    } else if (operand->role != RB_VALUES) {
        /* By its name, so that both passes have the same. */
        source = (rb_source){.recipe = {.kind = RB_NORMAL, .seed = source.recipe.seed}};
        for (const char *letter = operand->name; *letter; letter++) {
            source.recipe.seed = rb_random_at(source.recipe.seed, (uint64_t)*letter);
        }
    } else if (!problem->operation->forward && input > 0) {
        source.recipe.seed = rb_random_at(source.recipe.seed, (uint64_t)input);
    }
    source.recipe.type = rb_type_of_input(problem, input);
    source.recipe.count = operand->span == RB_EACH_ELEMENT
                              ? problem->shape.span
                              : rb_count_of_span(&problem->shape, operand->span);
    source.data = problem->made && problem->made[input] ? problem->made[input] : source.data;
    return source;
}

rb_problem rb_with_values_fixed(rb_problem problem) {
    if (problem.operation->forward && !problem.is_of_gradient) {
        problem.values_hold = rb_problem_holds(&problem) & ~(uint32_t)RB_HOLDS_ONLY_TINY;
        problem.values = rb_source_of(&problem, 0);
        problem.is_of_gradient = true;
    }
    return problem;
}

rb_problem rb_forward_problem(const rb_problem *problem, rb_array *storage) {
    const rb_source values = values_of(problem);
    *storage = (rb_array){.data = (void *)values.data};
    return (rb_problem){.recipe = values.recipe,
                        .file = values.data ? storage : NULL,
                        .operation = problem->operation->forward,
                        .attributes = problem->attributes,
                        .shape = problem->shape,
                        .ignores_targets = problem->ignores_targets};
}

int rb_output_set_count(const rb_problem *problem) {
    return problem->operation->formula ? rb_output_array_count(problem) : 1;
}

rb_output_set rb_output_set_at(const rb_problem *problem, int number) {
    const int64_t count = rb_output_count(problem, number);
    if (!problem->operation->formula) {
        return (rb_output_set){rb_output_array_count(problem), count, rb_output_layout(problem)};
    }
    const rb_type type = rb_type_of_output(problem, number);
    return (rb_output_set){1, count, {(int64_t)rb_type_size(type), 1, {type}}};
}
