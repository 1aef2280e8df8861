#include "check/trial.h"

#include "check/contexts.h"
#include "support/error.h"
#include "support/float_state.h"

void rb_must_succeed(const char *failure) {
    if (failure) {
        rb_fail(RB_EXIT_FINDING, "the strategy failed: %s", failure);
    }
}

static void note_failure(rb_trial *trial, const char *failure) {
    if (!trial->may_refuse) {
        rb_must_succeed(failure);
    } else if (failure) {
        trial->stage->device->wait();
        trial->refusal = failure;
    }
}

/* A yardstick reads as many bytes as a view has, with no gaps, from the lowest address. */
static int64_t first_element(const rb_trial *trial) {
    return trial->strategy->flags & RB_YARDSTICK ? 0 : trial->stage->problem.shape.origin;
}

static void bind_buffers(rb_trial *trial, int64_t copy, rb_outputs outputs) {
    const rb_problem *problem = &trial->stage->problem;
    for (int32_t k = 0; k < trial->call.input_count; k++) {
        const rb_placed_input *input = &trial->stage->inputs.items[k];
        const int64_t first = input->operand->span == RB_EACH_ELEMENT ? first_element(trial) : 0;
        trial->inputs[k] = rb_stage_input(trial->stage, copy, k) + first * input->item_bytes;
        trial->call.keys = input->operand->holds_keys ? trial->inputs[k] : NULL;
    }
    const rb_operand *elements = rb_input_with(problem->operation, RB_EACH_ELEMENT);
    const bool starts_at_elements = elements && (trial->strategy->flags & RB_YARDSTICK);
    trial->returned.input = trial->call.input =
        trial->inputs[starts_at_elements ? elements - problem->operation->inputs : 0];
    for (int k = 0; k < RB_MOST_OUTPUTS; k++) {
        trial->outputs[k] = outputs.arrays[k];
    }
    trial->call.output = outputs.arrays[0];
    trial->call.index = rb_gives_index(problem) ? (int64_t *)outputs.arrays[1] : NULL;
}

static void describe_operands(rb_trial *trial) {
    const rb_problem *problem = &trial->stage->problem;
    const rb_geometry *shape = &problem->shape;
    rb_case *what = &trial->what;
    what->input_bytes = rb_bytes_read(problem);
    what->eps = rb_attribute_number(problem->attributes.text, "eps");
    for (int k = 0; k < trial->stage->inputs.count; k++) {
        const rb_operand *input = &problem->operation->inputs[k];
        what->input_types[k] = rb_type_of_input(problem, k);
        if (input->role == RB_PARAMETER && !what->groups) {
            const rb_span_map map = rb_span_map_of(shape, input->span);
            what->groups = map.groups;
            what->sharing = map.sharing;
        }
    }
    for (int k = 0; k < RB_MOST_OUTPUTS; k++) {
        what->output_types[k] = rb_type_of_output(problem, k);
        what->output_counts[k] = rb_output_count(problem, k);
    }
    what->output_types[0] = rb_output_layout(problem).type[0];
    what->outputs = what->output_counts[0];
    if (problem->operation->formula && !shape->is_cut) {
        trial->written = rb_packed_tensor(&shape->tensor);
        trial->given_written = rb_packed_tensor(&shape->given);
        what->written = &trial->written;
        what->given_written = &trial->given_written;
    }
}

const char *rb_ruled_out(const rb_strategy *strategy, const rb_geometry *shape) {
    if ((strategy->flags & RB_EQUAL_ROWS) && rb_shape_has_short_last_row(shape)) {
        return "the last row is shorter, so the rows are no tensor";
    }
    if ((strategy->flags & RB_NO_NEGATIVE_STRIDES) && rb_shape_is_reversed(shape)) {
        return "it takes no negative strides";
    }
    if ((strategy->flags & RB_YARDSTICK) && shape->scans && rb_shape_is_broadcast(shape)) {
        return "a scan of a broadcast view writes more elements than it reads, so it is no copy";
    }
    return NULL;
}

/* A strategy may say in any of its functions that its results come back narrow. */
static void note_precision(rb_trial *trial) {
    trial->stage->giving = rb_giving_of(&trial->stage->problem, trial->strategy, &trial->returned);
}

/* The first call is the one that compiles and autotunes, and a program uses its results too. */
static const char *accept(rb_trial *trial) {
    const rb_strategy *strategy = trial->strategy;
    if (strategy->flags & RB_CALLS_IN_ACCEPT) {
        rb_poison_output(trial->stage);
    }
    rb_use_strategy_floats();
    const char *declined = strategy->accept ? strategy->accept(&trial->call) : NULL;
    if (!declined && strategy->prepare) {
        note_failure(trial, strategy->prepare(&trial->call));
        declined = trial->refusal;
    }
    rb_use_driver_floats();
    note_precision(trial);
    trial->has_called = !declined && (strategy->flags & RB_CALLS_IN_ACCEPT);
    if (trial->has_called) {
        rb_trial_collect(trial, &trial->returned);
    }
    return declined;
}

const char *rb_trial_open(rb_trial *trial, rb_stage *stage, const rb_strategy *strategy,
                          rb_launch launch, int scratch_poison) {
    return rb_trial_open_variant(trial, stage, strategy, launch, scratch_poison, false);
}

const char *rb_trial_open_variant(rb_trial *trial, rb_stage *stage, const rb_strategy *strategy,
                                  rb_launch launch, int scratch_poison, bool may_refuse) {
    *trial = (rb_trial){.stage = stage,
                        .strategy = strategy,
                        .plan = {.launch = launch, .size = sizeof(rb_plan)},
                        .may_refuse = may_refuse};
    const rb_problem *problem = &stage->problem;
    const rb_geometry *shape = &problem->shape;
    if (problem->operation->user && !problem->operation->user->commutative &&
        !(strategy->flags & (RB_KEEPS_ORDER | RB_YARDSTICK))) {
        return "the operator is not commutative, and this strategy reorders elements";
    }
    const char *ruled_out = rb_ruled_out(strategy, shape);
    if (ruled_out) {
        return ruled_out;
    }
    const rb_shape form = rb_form_among(shape, strategy->shapes);
    trial->what =
        (rb_case){.type = problem->recipe.type,
                  .op = rb_operator_given(problem->operation),
                  .shape = form,
                  .holds = stage->holds,
                  .n = strategy->flags & RB_YARDSTICK ? rb_without_broadcast(shape).n : shape->n,
                  .row_length = form == RB_ROWS || form == RB_ROW_SCAN ? shape->length : 0,
                  .offset = problem->offset + first_element(trial),
                  .launch = launch,
                  .processors = stage->info->processors,
                  .compute_capability = stage->info->compute_capability,
                  .size = sizeof(rb_case),
                  .tensor = shape->is_cut ? NULL : &shape->tensor,
                  .rows = shape->rows,
                  .parameters = strategy->parameters,
                  .given = shape->is_cut ? NULL : &shape->given,
                  .operation = problem->operation->name,
                  .attributes = problem->attributes.text,
                  .bins = shape->bins,
                  .key_type = shape->key_type};
    describe_operands(trial);
    if (problem->operation->user && (strategy->flags & RB_YARDSTICK)) {
        /* Yardsticks only move bytes, so they take a struct as that many scalars. */
        trial->what.op = RB_ANY_OPERATOR;
        trial->what.output_types[0] = trial->what.type;
        trial->what.n = rb_bytes_read(problem) / (int64_t)rb_type_size(trial->what.type);
        trial->what.outputs = trial->what.outputs * problem->operation->user->result.size /
                              (int64_t)rb_type_size(trial->what.type);
    }
    const char *declined = rb_context_of(strategy, stage, &trial->what.context);
    if (declined) {
        return declined;
    }
    rb_use_strategy_floats();
    declined = strategy->plan(&trial->what, &trial->plan);
    rb_use_driver_floats();
    if (declined) {
        return declined;
    }
    if (problem->operation->user && shape->scans && trial->plan.bytes_moved &&
        problem->operation->user->result.size != problem->operation->user->element.size) {
        return "elements and results differ in size, so no copy has this scan's traffic";
    }
    if (!rb_stage_scratch(stage, trial->plan.scratch_bytes, scratch_poison)) {
        return "out of memory for its scratch";
    }
    trial->call =
        (rb_call){.what = &trial->what,
                  .plan = &trial->plan,
                  .row_offsets = shape->ragged ? (int64_t *)stage->row_offsets.start : NULL,
                  .scratch = stage->scratch.start,
                  .stream = stage->device->stream(),
                  .size = sizeof(rb_call),
                  .input_count = stage->inputs.count,
                  .output_count = rb_output_array_count(problem),
                  .inputs = trial->inputs,
                  .outputs = trial->outputs,
                  .returned = trial->returned.views};
    bind_buffers(trial, 0, rb_stage_outputs(stage, 0));
    return accept(trial);
}

const char *rb_trial_enqueue(rb_trial *trial, int64_t copy, rb_outputs outputs) {
    bind_buffers(trial, copy, outputs);
    const char *failure = trial->strategy->run(&trial->call);
    if (failure && trial->call.is_captured) {
        trial->not_captured = failure;
    }
    return failure;
}

void *rb_trial_record(rb_trial *trial, rb_work *work, void *context) {
    const rb_device *device = trial->stage->device;
    if (!device->record || (trial->strategy->flags & RB_SYNCHRONOUS)) {
        return NULL;
    }
    rb_use_strategy_floats();
    trial->call.is_captured = true;
    void *graph = device->record(work, context);
    trial->call.is_captured = false;
    rb_use_driver_floats();
    return graph;
}

void rb_trial_collect(const rb_trial *trial, const rb_returned *returned) {
    for (int set = 0; set < rb_output_set_count(&trial->stage->problem); set++) {
        rb_collect(trial->stage, returned, set, NULL, trial->what.output_counts[set],
                   rb_stage_outputs(trial->stage, 0));
    }
}

double rb_trial_call(rb_trial *trial) {
    const rb_device *device = trial->stage->device;
    rb_poison_output(trial->stage);
    if (trial->range) {
        device->wait(); /* or the driver's work would run on into the range */
        device->mark(trial->range);
    }
    const double start = device->host_seconds();
    rb_use_strategy_floats();
    note_failure(trial, rb_trial_enqueue(trial, 0, rb_stage_outputs(trial->stage, 0)));
    trial->may_refuse = false;
    rb_use_driver_floats();
    device->wait();
    const double seconds = device->host_seconds() - start;
    if (trial->range) {
        device->mark(NULL);
    }
    if (!trial->refusal) {
        note_precision(trial);
        rb_trial_collect(trial, &trial->returned);
    }
    return seconds;
}
