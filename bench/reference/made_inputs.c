#include "reference/made_inputs.h"

#include "reference/formula.h"
#include "support/memory.h"

#include <stdlib.h>
#include <unistd.h>

enum { WORTH_THREADS = 1 << 12 };

/* An eighth each are the row's first and last positions. */
static int64_t target_of(const rb_problem *problem, uint64_t random) {
    const int64_t length = problem->shape.length;
    switch (random % 8) {
    case 0: return 0;
    case 1: return length - 1;
    default:
        return random % 8 == 2 && problem->ignores_targets
                   ? RB_IGNORED_TARGET
                   : (int64_t)(random / 8 % (uint64_t)length);
    }
}

static void draw(const rb_problem *problem, int input, void *to) {
    const rb_recipe recipe = rb_source_of_input(problem, input).recipe;
    const bool is_target = problem->operation->inputs[input].role == RB_TARGET;
    for (int64_t i = 0; i < recipe.count; i++) {
        rb_store_bits(recipe.type, to, i,
                      is_target
                          ? (uint64_t)target_of(problem, rb_random_at(recipe.seed, (uint64_t)i))
                          : rb_recipe_bits(&recipe, i));
    }
}

/* -1 if none of them has the name. */
static int place_among(const rb_operand *inputs, const char *name) {
    for (int k = 0; k < RB_MOST_INPUTS && inputs[k].name; k++) {
        if (strcmp(inputs[k].name, name) == 0) {
            return k;
        }
    }
    return -1;
}

static void save_outputs(const rb_block *block, void *context) {
    const rb_problem *backward = context;
    const rb_operand *outputs = block->problem->operation->outputs;
    for (int k = 0; k < RB_MOST_OUTPUTS && outputs[k].name; k++) {
        const int input = place_among(backward->operation->inputs, outputs[k].name);
        const rb_type type = rb_type_of_output(block->problem, k);
        const bool by_row = rb_is_held_by_row(&outputs[k]);
        const int64_t count = input < 0 ? 0 : block->rows * (by_row ? 1 : block->length);
        const int64_t *places = by_row ? block->row_numbers : block->read;
#pragma omp parallel for if (count > WORTH_THREADS && !rb_shape_is_broadcast(&backward->shape))
        for (int64_t i = 0; i < count; i++) {
            rb_store_bits(type, backward->made[input], places[i],
                          rb_nearest_bits(type, block->outputs[k][i].value));
        }
    }
}

static bool is_same_recipe(const rb_recipe *a, const rb_recipe *b) {
    return a->kind < RB_DATA_COUNT && a->kind == b->kind && a->type == b->type &&
           a->seed == b->seed && a->count == b->count && a->levels == b->levels && !a->planted &&
           !b->planted;
}

/* Each proof of a backward pass has the same forward pass. */
static bool is_same_pass(const rb_problem *a, const rb_problem *b) {
    return a->operation == b->operation && !a->file && !b->file && !a->shape.is_cut &&
           !b->shape.is_cut && is_same_recipe(&a->recipe, &b->recipe) &&
           a->ignores_targets == b->ignores_targets &&
           strcmp(a->attributes.text, b->attributes.text) == 0 &&
           memcmp(&a->shape.given, &b->shape.given, sizeof(rb_tensor)) == 0;
}

static void run_forward_pass(rb_problem forward, rb_problem *backward) {
    void *shared[RB_MOST_INPUTS] = {0};
    const rb_operand *inputs = forward.operation->inputs;
    for (int k = 0; k < RB_MOST_INPUTS && inputs[k].name; k++) {
        const int same = place_among(backward->operation->inputs, inputs[k].name);
        shared[k] = same < 0 ? NULL : backward->made[same];
    }
    forward.made = shared;
    rb_walk_rows(&(rb_walk){&forward, .visit = save_outputs, .context = backward});
}

bool rb_make_inputs(rb_made_inputs *made, rb_problem *problem) {
    const rb_operation *operation = problem->operation;
    problem->made = NULL;
    if (!operation->formula) {
        return true;
    }
    if (2 * rb_walk_bytes(problem) >
        (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE)) {
        return false;
    }
    rb_array values;
    const rb_problem forward = rb_forward_problem(problem, &values);
    if (operation->forward && is_same_pass(&forward, &made->saved_from)) {
        problem->made = made->data;
        return true;
    }
    rb_free_made_inputs(made);
    for (int k = 0; k < RB_MOST_INPUTS && operation->inputs[k].name; k++) {
        const rb_role role = operation->inputs[k].role;
        if (role != RB_VALUES && role != RB_GRADIENT) {
            const rb_recipe recipe = rb_source_of_input(problem, k).recipe;
            made->data[k] = rb_allocate((size_t)recipe.count, rb_type_size(recipe.type));
        }
        if (role == RB_PARAMETER || role == RB_TARGET) {
            draw(problem, k, made->data[k]);
        }
    }
    problem->made = made->data;
    if (operation->forward) {
        run_forward_pass(forward, problem);
        made->saved_from = forward;
    }
    return true;
}

void rb_free_made_inputs(rb_made_inputs *made) {
    for (int k = 0; k < RB_MOST_INPUTS; k++) {
        free(made->data[k]);
    }
    *made = (rb_made_inputs){0};
}
