#include "check/watch.h"

#include "support/memory.h"

#include <stdlib.h>

enum { MOST_LOGGED = RB_MOST_CALLS * RB_MOST_PLACES };

/* Each array is packed, with a row for each call. */
struct rb_log {
    char arrays[RB_MOST_OUTPUTS][MOST_LOGGED * RB_MAX_VALUE_BYTES];
};

/* Large enough for any problem, so it is allocated once. */
struct rb_watch_memory {
    struct rb_log log;
    char elements[(RB_EDITS + 1) * RB_MOST_PLACES * RB_MAX_VALUE_BYTES];
    int64_t places[RB_MOST_PLACES * RB_MOST_PARTS], checked[RB_MOST_OUTPUTS][RB_MOST_PLACES];
    int64_t keys[(RB_EDITS + 1) * RB_MOST_MOVES], key_places[RB_MOST_MOVES];
    char poison[RB_MOST_PLACES * RB_MAX_VALUE_BYTES];
};

static int set_of(const rb_watch *watch, int array) {
    return watch->edits.problem.operation->formula ? array : 0;
}

/* Between the checked outputs of one array and a table. */
static rb_transfer transfer_of(const rb_watch *watch, int array, char *table) {
    const int set = set_of(watch, array);
    return (rb_transfer){.first_array = watch->stage->outputs[array].start,
                         .arrays = 1,
                         .array_stride = (int64_t)watch->stage->outputs[array].stride,
                         .places = watch->memory->checked[set],
                         .place_count = watch->edits.checked[set].count,
                         .item_bytes = rb_output_bytes(&watch->edits.problem, array),
                         .table = table};
}

/* An element of two inputs is edited as two items. */
static void upload_places(const rb_watch *watch) {
    const rb_edits *edits = &watch->edits;
    const rb_placed_input *inputs = watch->stage->inputs.items;
    const int32_t parts = rb_element_parts(&edits->problem);
    int64_t items[RB_MOST_PLACES * RB_MOST_PARTS] = {0};
    for (int64_t k = 0; k < edits->place_count * parts; k++) {
        items[k] = edits->places[k / parts] +
                   (int64_t)(inputs[k % parts].start - inputs->start) / inputs->item_bytes;
    }
    watch->stage->device->upload(watch->memory->places, items, sizeof items);
}

static void upload_keys(const rb_watch *watch) {
    const rb_key_moves *moves = &watch->edits.moves;
    const rb_type type = watch->edits.problem.shape.key_type;
    int64_t keys[(RB_EDITS + 1) * RB_MOST_MOVES] = {0};
    int64_t places[RB_MOST_MOVES] = {0};
    for (int k = 0; k < moves->count; k++) {
        places[k] = moves->items[k].position;
        for (int edit = 0; edit <= RB_EDITS; edit++) {
            const rb_key_move *move = &moves->items[k];
            rb_store_bits(type, keys, edit * moves->count + k,
                          (uint64_t)(move == rb_move_of(moves, edit) ? move->to : move->from));
        }
    }
    watch->stage->device->upload(watch->memory->keys, keys, sizeof keys);
    watch->stage->device->upload(watch->memory->key_places, places, sizeof places);
}

void rb_watch_plan(rb_watch *watch, const rb_stage *stage, rb_edit_planner *planner,
                   uint64_t seed) {
    const rb_device *device = stage->device;
    if (!watch->memory) {
        watch->stage = stage;
        watch->log = rb_allocate(1, sizeof *watch->log);
        watch->memory = device->allocate(sizeof *watch->memory);
    }
    if (!watch->memory) {
        rb_fail(RB_EXIT_MACHINE, "the device has no memory left to log results in");
    }
    watch->random = ~seed;
    const rb_edits *edits = &watch->edits;
    planner(&watch->edits, &stage->problem, seed);
    upload_places(watch);
    upload_keys(watch);
    device->set(watch->memory->poison, RB_POISON, sizeof watch->memory->poison);
    for (int set = 0; set < rb_output_set_count(&stage->problem); set++) {
        device->upload(watch->memory->checked[set], edits->checked[set].outputs,
                       sizeof edits->checked[set].outputs);
    }
    device->upload(watch->memory->elements, edits->elements,
                   (size_t)((RB_EDITS + 1) * edits->place_count * edits->element_bytes));
    rb_watch_restart(watch);
}

void rb_watch_free(rb_watch *watch) {
    if (watch->memory) {
        watch->stage->device->release(watch->memory);
    }
    free(watch->log);
    rb_edits_free(&watch->edits);
}

void rb_watch_restart(rb_watch *watch) {
    memset(watch->digests, 0, sizeof watch->digests);
    watch->repeats = true;
}

/* Sets the places of one input, and of any that they reach from it. */
static void edit_input(const rb_stage *stage, int64_t first_copy, int32_t input,
                       const uint8_t *edits, rb_transfer transfer) {
    transfer.first_array = rb_stage_input(stage, first_copy, input);
    transfer.array_stride = (int64_t)stage->copy_stride;
    transfer.item_bytes = stage->inputs.items[input].item_bytes;
    memcpy(transfer.rows, edits, (size_t)transfer.arrays);
    if (transfer.place_count > 0) {
        stage->device->transfer(&transfer);
    }
}

void rb_watch_edit(const rb_watch *watch, int64_t first_copy, int64_t copies,
                   const uint8_t *edits) {
    const rb_stage *stage = watch->stage;
    edit_input(
        stage, first_copy, 0, edits,
        (rb_transfer){.arrays = copies,
                      .places = watch->memory->places,
                      .place_count = watch->edits.place_count * rb_element_parts(&stage->problem),
                      .table = watch->memory->elements});
    edit_input(stage, first_copy, stage->inputs.count - 1, edits,
               (rb_transfer){.arrays = copies,
                             .places = watch->memory->key_places,
                             .place_count = watch->edits.moves.count,
                             .table = (char *)watch->memory->keys});
}

void rb_poison_checked_outputs(const rb_watch *watch) {
    for (int array = 0; array < rb_output_array_count(&watch->edits.problem); array++) {
        const rb_transfer transfer = transfer_of(watch, array, watch->memory->poison);
        watch->stage->device->transfer(&transfer);
    }
}

void rb_collect_checked_outputs(const rb_watch *watch, const rb_returned *returned, rb_outputs to) {
    for (int set = 0; set < rb_output_set_count(&watch->edits.problem); set++) {
        rb_collect(watch->stage, returned, set, watch->memory->checked[set],
                   watch->edits.checked[set].count, to);
    }
}

void rb_log_calls(const rb_watch *watch, int64_t first_call, int64_t calls) {
    for (int array = 0; array < rb_output_array_count(&watch->edits.problem); array++) {
        rb_transfer transfer = transfer_of(watch, array, watch->memory->log.arrays[array]);
        transfer.arrays = calls;
        transfer.to_table = true;
        for (int64_t call = 0; call < calls; call++) {
            transfer.rows[call] = (uint8_t)(first_call + call);
        }
        watch->stage->device->transfer(&transfer);
    }
}

typedef struct logged_call {
    rb_standard standard;
    rb_giving giving;
    int64_t number;
    int edit;
} logged_call;

/* Keeps the first of the worst verdicts, and returns a digest of the call's results. */
static uint64_t judge_set(const rb_watch *watch, const logged_call *call, int set,
                          rb_verdict *worst) {
    const rb_problem *problem = &watch->edits.problem;
    const rb_checked *checked = &watch->edits.checked[set];
    const rb_answers *answers = &checked->answers;
    const rb_layout layout = rb_output_set_at(problem, set).layout;
    const char *second = watch->log->arrays[1];
    uint64_t digest = 0;
    for (int64_t i = 0; i < checked->count * layout.fields; i++) {
        const int64_t place = i / layout.fields;
        const int64_t field = i % layout.fields;
        const int64_t got = call->number * checked->count + place;
        const int64_t right = call->edit * checked->count + place;
        rb_verdict verdict = rb_no_fault();
        verdict.output = checked->outputs[place];
        verdict.field = set + (int)field;
        verdict.type = layout.type[field];
        verdict.value = rb_load_field(&layout, watch->log->arrays[set],
                                      rb_splits_fields(problem) ? second : NULL, got, field);
        verdict.expected = rb_load_field(&layout, answers->values, NULL, right, field);
        if (rb_gives_index(problem)) {
            verdict.index = (int64_t)rb_load_bits(RB_I64, second, got);
            verdict.expected_index = answers->indices[right];
        }
        rb_judge_value(&call->standard, answers->scales[right * layout.fields + field],
                       call->giving.narrow & RB_BIT(set) ? answers->slacks[right] : 0, &verdict);
        *worst = rb_is_worse(&verdict, worst) ? verdict : *worst;
        digest = rb_random_at(digest, verdict.value);
    }
    return digest;
}

static uint64_t judge_call(const rb_watch *watch, const logged_call *call, rb_verdict *worst) {
    uint64_t digest = 0;
    for (int set = 0; set < rb_output_set_count(&watch->edits.problem); set++) {
        if (!(call->giving.left_out & RB_BIT(set))) {
            digest = 3 * digest + judge_set(watch, call, set, worst);
        }
    }
    return digest | 1;
}

rb_verdict rb_judge_log(rb_watch *watch, const rb_trial *trial, int64_t calls,
                        const uint8_t *edits) {
    const rb_problem *problem = &watch->edits.problem;
    for (int array = 0; array < rb_output_array_count(problem); array++) {
        const rb_transfer logged = transfer_of(watch, array, watch->memory->log.arrays[array]);
        watch->stage->device->download(watch->log->arrays[array], logged.table,
                                       (size_t)(calls * logged.place_count * logged.item_bytes));
    }
    const rb_giving giving = rb_giving_of(problem, trial->strategy, &trial->returned);
    const rb_standard standard = {.problem = problem,
                                  .claims_exact = trial->strategy->flags & RB_EXACT,
                                  .own_precision = giving.own_precision};
    rb_verdict worst = rb_no_fault();
    for (int64_t call = 0; call < calls; call++) {
        uint64_t *first_seen = &watch->digests[edits[call]];
        const uint64_t digest =
            judge_call(watch, &(logged_call){standard, giving, call, edits[call]}, &worst);
        watch->repeats &= *first_seen == 0 || *first_seen == digest;
        *first_seen = digest;
    }
    if (!watch->repeats && (trial->strategy->flags & RB_DETERMINISTIC) &&
        rb_verdict_status(&worst) != RB_WRONG) {
        worst = rb_no_fault();
        worst.fault = RB_NOT_DETERMINISTIC;
    }
    return worst;
}
