#include "check/problem.h"

void rb_problem_resize(rb_problem *problem, int64_t n) {
    problem->n = n;
    problem->recipe.count = problem->user ? n * problem->user->element.fields : n;
}

int64_t rb_element_bytes(const rb_problem *problem) {
    return problem->user ? problem->user->element.size
                         : (int64_t)rb_type_size(problem->recipe.type);
}

rb_layout rb_output_layout(const rb_problem *problem) {
    if (problem->user) {
        return problem->user->value;
    }
    const rb_type type = rb_result_type(problem->recipe.type, problem->op);
    return (rb_layout){.size = (int64_t)rb_type_size(type), .fields = 1, .type = {type}};
}

int64_t rb_output_count(const rb_problem *problem) {
    switch (problem->shape) {
    case RB_ROWS: return (problem->n + problem->row_length - 1) / problem->row_length;
    case RB_RAGGED: return problem->ragged->count;
    case RB_SCAN: return problem->n;
    default: return 1;
    }
}

bool rb_has_few_outputs(const rb_problem *problem) {
    return rb_output_count(problem) <= RB_FEW_OUTPUTS;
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

int64_t rb_row_start(const rb_problem *problem, int64_t row) {
    if (problem->shape == RB_RAGGED) {
        return problem->ragged->offsets[row];
    }
    const int64_t start = row * (problem->shape == RB_ROWS ? problem->row_length : problem->n);
    return start < problem->n ? start : problem->n;
}

int64_t rb_row_of(const rb_problem *problem, int64_t element) {
    int64_t row = 0;
    for (int64_t past = problem->shape == RB_SCAN ? 1 : rb_output_count(problem); past - row > 1;) {
        const int64_t middle = row + (past - row) / 2;
        *(rb_row_start(problem, middle) <= element ? &row : &past) = middle;
    }
    return row;
}

int64_t rb_longest_row(const rb_problem *problem) {
    return problem->shape == RB_RAGGED ? problem->ragged->longest : rb_row_start(problem, 1);
}

int64_t rb_traffic_bytes(const rb_problem *problem) {
    const int64_t outputs = problem->shape == RB_WHOLE ? 0 : rb_output_count(problem);
    const int64_t words = rb_gives_index(problem) + (problem->shape == RB_RAGGED);
    return problem->n * rb_element_bytes(problem) +
           outputs * (rb_output_layout(problem).size + words * (int64_t)sizeof(int64_t));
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
    const bool has_empty =
        problem->n == 0 || (problem->shape == RB_RAGGED && problem->ragged->has_empty);
    return (problem->file ? problem->file->holds : recipe_holds(&problem->recipe)) |
           (has_empty ? RB_HOLDS_EMPTY_ROW : 0);
}
