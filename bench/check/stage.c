#include "check/stage.h"

#include "reference/formula_answers.h"
#include "reference/reference.h"
#include "support/memory.h"

enum { GUARD_BYTES = 4096 };

static size_t guard_bytes(const rb_stage *stage) {
    return stage->bare ? 0 : GUARD_BYTES;
}

static void release(const rb_stage *stage, rb_buffer *buffer) {
    if (buffer->allocation) {
        stage->device->release(buffer->allocation);
    }
    *buffer = (rb_buffer){0};
}

/* Buffers only grow, as allocation costs more than most calls. A sanitizer needs exact sizes. */
static bool reserve(const rb_stage *stage, rb_buffer *buffer, size_t bytes) {
    if (bytes > (size_t)stage->info->memory_bytes) {
        return false;
    }
    const size_t needed = (bytes ? bytes : 1) + 2 * guard_bytes(stage);
    if (needed > buffer->capacity || (stage->bare && needed != buffer->capacity)) {
        release(stage, buffer);
        buffer->allocation = stage->device->allocate(needed);
        if (!buffer->allocation) {
            return false;
        }
        buffer->capacity = needed;
    }
    buffer->start = buffer->allocation + guard_bytes(stage);
    buffer->bytes = bytes;
    return true;
}

/* Single results lie side by side, so that a batch's calls write to the same part of the cache as
 * one call does. Arrays of them are all aligned alike. */
static bool reserve_output(rb_stage *stage, int output) {
    rb_buffer *buffer = &stage->outputs[output];
    const int64_t count = rb_output_count(&stage->problem, output);
    const size_t bytes = (size_t)(count * rb_output_bytes(&stage->problem, output));
    const size_t stride = count == 1 ? bytes : rb_aligned(bytes);
    const size_t batch =
        !stage->bare && rb_has_few_outputs(&stage->problem) ? RB_MOST_CALLS * stride : 0;
    const bool fits = reserve(stage, buffer, batch > bytes + GUARD_BYTES ? batch : bytes);
    buffer->bytes = bytes;
    buffer->stride = stride;
    return fits;
}

static void poison(const rb_stage *stage, const rb_buffer *buffer, int byte) {
    if (!stage->bare) {
        stage->device->set(buffer->allocation, byte, buffer->bytes + 2 * GUARD_BYTES);
    }
}

static bool reserve_set(rb_stage *stage, int number) {
    const rb_problem *problem = &stage->problem;
    const rb_output_set set = rb_output_set_at(problem, number);
    const size_t count = (size_t)set.count;
    const size_t scales = rb_may_round(problem) ? count * (size_t)set.layout.fields : 0;
    const bool has_slacks = problem->operation->formula && rb_has_slacks(problem, number);
    rb_expected *expected = &stage->expected[number];
    return reserve_output(stage, number) && (set.arrays == 1 || reserve_output(stage, 1)) &&
           reserve(stage, &expected->values, count * (size_t)set.layout.size) &&
           reserve(stage, &expected->indices,
                   rb_gives_index(problem) ? count * sizeof(int64_t) : 0) &&
           reserve(stage, &expected->scales, scales * sizeof(double)) &&
           reserve(stage, &expected->slacks, has_slacks ? count * sizeof(float) : 0);
}

static bool reserve_all(rb_stage *stage) {
    const rb_problem *problem = &stage->problem;
    const size_t offsets = problem->shape.ragged ? (size_t)problem->shape.rows + 1 : 0;
    const size_t input_bytes = (size_t)stage->copies * stage->copy_stride;
    const int64_t further_copies = (int64_t)(input_bytes - stage->inputs.end);
    bool fits = rb_may_fit(problem, stage->info->memory_bytes - further_copies) &&
                reserve(stage, &stage->input, input_bytes) &&
                reserve(stage, &stage->row_offsets, offsets * sizeof(int64_t));
    for (int set = 0; fits && set < rb_output_set_count(problem); set++) {
        fits = reserve_set(stage, set);
    }
    return fits;
}

static void release_all(rb_stage *stage) {
    release(stage, &stage->input);
    release(stage, &stage->row_offsets);
    release(stage, &stage->scratch);
    for (int k = 0; k < RB_MOST_OUTPUTS; k++) {
        release(stage, &stage->outputs[k]);
        release(stage, &stage->expected[k].values);
        release(stage, &stage->expected[k].indices);
        release(stage, &stage->expected[k].scales);
        release(stage, &stage->expected[k].slacks);
    }
}

static rb_inspection input_inspection(const rb_stage *stage) {
    const size_t bytes = stage->bare ? 0 : stage->input.bytes + 2 * GUARD_BYTES;
    return (rb_inspection){.input = (const uint64_t *)stage->input.allocation,
                           .input_words = (int64_t)(bytes / sizeof(uint64_t))};
}

void rb_stage_elements(const rb_stage *stage, const rb_problem *problem, int64_t copies) {
    const rb_device *device = stage->device;
    const rb_placed_inputs inputs = rb_place_inputs(problem);
    for (int32_t k = 0; k < inputs.count; k++) {
        const rb_placed_input *input = &inputs.items[k];
        if (input->source.data) {
            device->upload(rb_stage_input(stage, 0, k), input->source.data,
                           input->end - input->start);
        } else {
            device->generate(rb_stage_input(stage, 0, k), &input->source.recipe);
        }
    }
    for (int64_t done = 1; done < copies; done *= 2) {
        const int64_t more = done < copies - done ? done : copies - done;
        device->copy(stage->input.start + (size_t)done * stage->copy_stride, stage->input.start,
                     (size_t)more * stage->copy_stride);
    }
}

void rb_stage_rotated_keys(const rb_stage *stage, uint64_t random) {
    if (stage->holds & RB_HOLDS_UNSORTED_KEYS) {
        const rb_placed_input *keys = &stage->inputs.items[stage->inputs.count - 1];
        const char *from = keys->source.data;
        char *to = rb_stage_input(stage, 0, stage->inputs.count - 1);
        const size_t head = random % (uint64_t)keys->items * (size_t)keys->item_bytes;
        const size_t tail = keys->end - keys->start - head;
        stage->device->upload(to, from + head, tail);
        stage->device->upload(to + tail, from, head);
    }
}

static void fill_input(rb_stage *stage) {
    const rb_device *device = stage->device;
    const rb_problem *problem = &stage->problem;
    poison(stage, &stage->input, rb_input_poison(problem));
    rb_stage_elements(stage, problem, stage->copies);
    if (problem->shape.ragged) {
        device->upload(stage->row_offsets.start, problem->shape.ragged->offsets,
                       stage->row_offsets.bytes);
    }
    const rb_inspection inspection = input_inspection(stage);
    stage->input_digest = device->inspect(&inspection).input_digest;
}

bool rb_stage_problem(rb_stage *stage, const rb_problem *problem, int64_t copies) {
    stage->problem = *problem;
    stage->holds = rb_problem_holds(problem);
    stage->copies = copies;
    stage->has_answers = false;
    stage->inputs = rb_place_inputs(problem);
    stage->copy_stride = stage->bare ? stage->inputs.end : rb_aligned(stage->inputs.end);
    if (!reserve_all(stage)) {
        release_all(stage); /* an earlier problem's buffers may be what is in the way */
        if (!reserve_all(stage)) {
            return false;
        }
    }
    if (!rb_make_inputs(&stage->made, &stage->problem)) {
        return false;
    }
    stage->inputs = rb_place_inputs(&stage->problem);
    fill_input(stage);
    return true;
}

bool rb_stage_scratch(rb_stage *stage, size_t bytes, int byte) {
    if (stage->bare) {
        release(stage, &stage->scratch); /* fresh memory counts as uninitialised */
    }
    if (!reserve(stage, &stage->scratch, bytes)) {
        return false;
    }
    poison(stage, &stage->scratch, RB_POISON);
    if (!stage->bare && byte != RB_POISON) {
        stage->device->set(stage->scratch.start, byte, bytes);
    }
    return true;
}

rb_outputs rb_stage_outputs(const rb_stage *stage, int64_t call) {
    rb_outputs outputs = {0};
    for (int k = 0; k < rb_output_array_count(&stage->problem); k++) {
        outputs.arrays[k] = stage->outputs[k].start + (size_t)call * stage->outputs[k].stride;
    }
    return outputs;
}

void rb_poison_outputs(const rb_stage *stage, int64_t calls) {
    for (int k = 0; k < rb_output_array_count(&stage->problem); k++) {
        const rb_buffer *output = &stage->outputs[k];
        stage->device->set(output->start, RB_POISON, (size_t)calls * output->stride);
    }
}

void rb_poison_output(const rb_stage *stage) {
    for (int k = 0; k < rb_output_array_count(&stage->problem); k++) {
        poison(stage, &stage->outputs[k], RB_POISON);
    }
}

static void upload_part(const rb_stage *stage, const rb_buffer *to, const rb_answers *answers,
                        const void *from) {
    const size_t each = to->bytes / (size_t)rb_output_count(&stage->problem, answers->set);
    if (each) {
        stage->device->upload(to->start + (size_t)answers->first * each, from,
                              (size_t)answers->count * each);
    }
}

static void upload_answers(const rb_answers *answers, void *context) {
    rb_stage *stage = context;
    const rb_expected *expected = &stage->expected[answers->set];
    upload_part(stage, &expected->values, answers, answers->values);
    upload_part(stage, &expected->indices, answers, answers->indices);
    upload_part(stage, &expected->scales, answers, answers->scales);
    upload_part(stage, &expected->slacks, answers, answers->slacks);
    stage->is_count = answers->is_count;
}

void rb_stage_answers(rb_stage *stage) {
    if (!stage->has_answers) {
        rb_reference(&stage->problem, upload_answers, stage);
        stage->has_answers = true;
    }
}

static void guard_both_sides(const rb_stage *stage, const rb_buffer *buffer, rb_guard *guards) {
    const unsigned char *start = (const unsigned char *)buffer->start;
    const int64_t bytes = (int64_t)guard_bytes(stage);
    guards[0] = (rb_guard){start - bytes, bytes, RB_POISON};
    guards[1] = (rb_guard){start + buffer->bytes, bytes, RB_POISON};
}

rb_findings rb_stage_inspect(const rb_stage *stage, int set, double wrong_error) {
    const rb_output_set outputs = rb_output_set_at(&stage->problem, set);
    const rb_expected *expected = &stage->expected[set];
    rb_inspection inspection = set == 0 ? input_inspection(stage) : (rb_inspection){0};
    inspection.wrong_error = wrong_error;
    inspection.own_precision = stage->giving.own_precision;
    inspection.layout = outputs.layout;
    inspection.outputs = stage->giving.left_out & RB_BIT(set) ? 0 : outputs.count;
    inspection.values = stage->outputs[set].start;
    inspection.expected = expected->values.start;
    inspection.scales = expected->scales.bytes ? (const double *)expected->scales.start : NULL;
    inspection.slacks =
        stage->giving.narrow & RB_BIT(set) ? (const float *)expected->slacks.start : NULL;
    guard_both_sides(stage, &stage->outputs[set], &inspection.guards[0]);
    guard_both_sides(stage, &stage->scratch, &inspection.guards[4]);
    if (rb_gives_index(&stage->problem)) {
        inspection.indices = (const int64_t *)stage->outputs[1].start;
        inspection.expected_indices = (const int64_t *)expected->indices.start;
    } else if (rb_splits_fields(&stage->problem)) {
        inspection.second_values = stage->outputs[1].start;
    }
    if (outputs.arrays > 1) {
        guard_both_sides(stage, &stage->outputs[1], &inspection.guards[2]);
    }
    return stage->device->inspect(&inspection);
}

void rb_stage_free(rb_stage *stage) {
    release_all(stage);
    rb_free_made_inputs(&stage->made);
}
