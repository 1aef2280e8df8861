#include "model/inputs.h"

static rb_placed_input keys_of(const rb_geometry *shape) {
    const rb_keys *keys = shape->keys;
    const rb_recipe constant = {shape->key_type, RB_CONSTANT, .count = shape->length,
                                .fill = keys ? (uint64_t)keys->only_key : 0};
    return (rb_placed_input){.source = {keys ? keys->data : NULL, constant},
                             .item_bytes = (int64_t)rb_type_size(shape->key_type),
                             .items = shape->length};
}

rb_placed_inputs rb_place_inputs(const rb_problem *problem) {
    rb_placed_inputs inputs = {0};
    for (int k = 0; k < RB_MOST_INPUTS && problem->operation->inputs[k].name; k++) {
        const rb_operand *operand = &problem->operation->inputs[k];
        if (operand->holds_keys && !problem->shape.bins) {
            continue;
        }
        rb_placed_input input =
            operand->holds_keys
                ? keys_of(&problem->shape)
                : (rb_placed_input){.source = rb_source_of(problem, k),
                                    .item_bytes = rb_part_bytes(problem),
                                    .items = rb_without_broadcast(&problem->shape).n};
        input.operand = operand;
        /* So all are aligned, as allocations are, or else no two are even aligned alike. */
        input.start =
            rb_aligned(inputs.end) + (size_t)((k + 1) * problem->offset * input.item_bytes);
        input.end = inputs.end = input.start + (size_t)input.source.recipe.count *
                                                   rb_type_size(input.source.recipe.type);
        inputs.items[inputs.count++] = input;
    }
    return inputs;
}

int64_t rb_bytes_read(const rb_problem *problem) {
    const rb_placed_inputs inputs = rb_place_inputs(problem);
    int64_t bytes = 0;
    for (int k = 0; k < inputs.count; k++) {
        bytes += inputs.items[k].items * inputs.items[k].item_bytes;
    }
    return bytes;
}

static int64_t result_bytes(const rb_problem *problem) {
    return rb_shape_outputs(&problem->shape) *
           (rb_output_bytes(problem, 0) + rb_output_bytes(problem, 1));
}

int64_t rb_traffic_bytes(const rb_problem *problem) {
    const rb_geometry *shape = &problem->shape;
    return rb_bytes_read(problem) + (rb_shape_is_whole(shape) ? 0 : result_bytes(problem)) +
           (shape->ragged ? shape->rows : 0) * (int64_t)sizeof(int64_t);
}

bool rb_may_fit(const rb_problem *problem, int64_t bytes) {
    return rb_place_inputs(problem).end + 2 * (size_t)result_bytes(problem) <= (size_t)bytes;
}
