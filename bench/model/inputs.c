#include "model/inputs.h"

static rb_placed_input keys_of(const rb_geometry *shape) {
    const rb_keys *keys = shape->keys;
    const rb_recipe constant = {shape->key_type, RB_CONSTANT, .count = shape->length,
                                .fill = keys ? (uint64_t)keys->only_key : 0};
    return (rb_placed_input){.source = {keys ? keys->data : NULL, constant},
                             .item_bytes = (int64_t)rb_type_size(shape->key_type),
                             .items = shape->length};
}

static rb_placed_input unplaced(const rb_problem *problem, int k) {
    const rb_operand *operand = &problem->operation->inputs[k];
    if (operand->holds_keys) {
        return keys_of(&problem->shape);
    }
    const int64_t distinct = rb_without_broadcast(&problem->shape).n;
    if (!problem->operation->formula) {
        return (rb_placed_input){.source = rb_source_of(problem, k),
                                 .item_bytes = rb_part_bytes(problem),
                                 .items = distinct};
    }
    const rb_source source = rb_source_of_input(problem, k);
    return (rb_placed_input){.source = source,
                             .item_bytes = (int64_t)rb_type_size(source.recipe.type),
                             .items =
                                 operand->span == RB_EACH_ELEMENT ? distinct : source.recipe.count};
}

/* The elements come first in memory and what is optional last, so a yardstick reads one stretch. */
enum { TIERS = 3 };
static int tier_of(const rb_operand *operand) {
    return operand->is_optional ? 2 : operand->span != RB_EACH_ELEMENT;
}

rb_placed_inputs rb_place_inputs(const rb_problem *problem) {
    rb_placed_inputs inputs = {0};
    for (int turn = 0; turn < TIERS * RB_MOST_INPUTS; turn++) {
        const int k = turn % RB_MOST_INPUTS;
        const rb_operand *operand = &problem->operation->inputs[k];
        if (!operand->name || tier_of(operand) != turn / RB_MOST_INPUTS ||
            (operand->holds_keys && !problem->shape.bins)) {
            continue;
        }
        rb_placed_input input = unplaced(problem, k);
        input.operand = operand;
        /* So all are aligned, as allocations are, or else no two are even aligned alike. */
        input.start =
            rb_aligned(inputs.end) + (size_t)((k + 1) * problem->offset * input.item_bytes);
        input.end = inputs.end = input.start + (size_t)input.source.recipe.count *
                                                   rb_type_size(input.source.recipe.type);
        inputs.required_end = operand->is_optional ? inputs.required_end : inputs.end;
        inputs.items[k] = input;
        inputs.count++;
    }
    return inputs;
}

int64_t rb_bytes_read(const rb_problem *problem) {
    const rb_placed_inputs inputs = rb_place_inputs(problem);
    int64_t bytes = 0;
    for (const rb_placed_input *input = inputs.items; input < inputs.items + inputs.count;
         input++) {
        bytes += input->operand->is_optional ? 0 : input->items * input->item_bytes;
    }
    return bytes;
}

static int64_t result_bytes(const rb_problem *problem) {
    int64_t bytes = 0;
    for (int k = 0; k < RB_MOST_OUTPUTS; k++) {
        const bool counts = !problem->operation->outputs[k].is_optional;
        bytes += counts * rb_output_count(problem, k) * rb_output_bytes(problem, k);
    }
    return bytes;
}

int64_t rb_traffic_bytes(const rb_problem *problem) {
    const rb_geometry *shape = &problem->shape;
    return rb_bytes_read(problem) + (rb_shape_is_whole(shape) ? 0 : result_bytes(problem)) +
           (shape->ragged ? shape->rows : 0) * (int64_t)sizeof(int64_t);
}

bool rb_may_fit(const rb_problem *problem, int64_t bytes) {
    size_t needed = rb_place_inputs(problem).end + 2 * (size_t)result_bytes(problem);
    for (int k = 0; problem->operation->formula && k < RB_MOST_OUTPUTS; k++) {
        needed += (size_t)rb_output_count(problem, k) * (sizeof(double) + sizeof(float));
    }
    return bytes >= 0 && needed <= (size_t)bytes;
}
