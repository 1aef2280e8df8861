#include "check/watch.h"

#include "support/memory.h"

#include <stdlib.h>

enum { MOST_LOGGED = RB_MOST_CALLS * RB_MOST_PLACES };

/* Each part is packed, with a row for each call. */
struct rb_log {
    char values[MOST_LOGGED * RB_MAX_VALUE_BYTES];
    int64_t second[MOST_LOGGED]; /* indices, or room for a second field */
};

/* Large enough for any problem, so it is allocated once. */
struct rb_watch_memory {
    struct rb_log log;
    char elements[(RB_EDITS + 1) * RB_MOST_PLACES * RB_MAX_VALUE_BYTES];
    int64_t places[RB_MOST_PLACES * RB_MOST_PARTS], checked[RB_MOST_PLACES];
    int64_t keys[(RB_EDITS + 1) * RB_MOST_MOVES], key_places[RB_MOST_MOVES];
    char poison[RB_MOST_PLACES * RB_MAX_VALUE_BYTES];
};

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
    device->upload(watch->memory->checked, edits->checked, sizeof edits->checked);
    device->upload(
        watch->memory->elements, edits->elements,
        (size_t)((RB_EDITS + 1) * edits->place_count * rb_element_bytes(&edits->problem)));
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
    const rb_outputs outputs = rb_stage_outputs(watch->stage, 0);
    char *const arrays[] = {outputs.values, outputs.second};
    for (int k = 0; k < RB_MOST_OUTPUTS && arrays[k]; k++) {
        watch->stage->device->transfer(
            &(rb_transfer){.first_array = arrays[k],
                           .arrays = 1,
                           .places = watch->memory->checked,
                           .place_count = watch->edits.checked_count,
                           .item_bytes = rb_output_bytes(&watch->edits.problem, k),
                           .table = watch->memory->poison});
    }
}

void rb_collect_checked_outputs(const rb_watch *watch, const rb_returned *returned, rb_outputs to) {
    rb_collect(watch->stage, returned, watch->memory->checked, watch->edits.checked_count, to);
}

void rb_log_calls(const rb_watch *watch, int64_t first_call, int64_t calls) {
    const rb_device *device = watch->stage->device;
    const rb_outputs first = rb_stage_outputs(watch->stage, 0);
    rb_transfer transfer = {.first_array = first.values,
                            .arrays = calls,
                            .array_stride = (int64_t)watch->stage->output.stride,
                            .places = watch->memory->checked,
                            .place_count = watch->edits.checked_count,
                            .item_bytes = rb_output_bytes(&watch->edits.problem, 0),
                            .table = watch->memory->log.values,
                            .to_table = true};
    for (int64_t call = 0; call < calls; call++) {
        transfer.rows[call] = (uint8_t)(first_call + call);
    }
    device->transfer(&transfer);
    if (first.second) {
        transfer.first_array = first.second;
        transfer.array_stride = (int64_t)watch->stage->second_output.stride;
        transfer.item_bytes = rb_output_bytes(&watch->edits.problem, 1);
        transfer.table = (char *)watch->memory->log.second;
        device->transfer(&transfer);
    }
}

/* Keeps the first of the worst verdicts, and returns a digest of the call's results. */
static uint64_t judge_call(const rb_watch *watch, const rb_standard *standard, int64_t call,
                           int edit, rb_verdict *worst) {
    const rb_edits *edits = &watch->edits;
    const rb_layout layout = rb_output_layout(&edits->problem);
    const char *second_values =
        rb_splits_fields(&edits->problem) ? (const char *)watch->log->second : NULL;
    uint64_t digest = 0;
    for (int64_t i = 0; i < edits->checked_count * layout.fields; i++) {
        const int64_t checked = i / layout.fields;
        const int64_t field = i % layout.fields;
        const int64_t got = call * edits->checked_count + checked;
        const int64_t right = edit * edits->checked_count + checked;
        rb_verdict verdict = rb_no_fault();
        verdict.output = edits->checked[checked];
        verdict.field = (int)field;
        verdict.type = layout.type[field];
        verdict.value = rb_load_field(&layout, watch->log->values, second_values, got, field);
        verdict.expected = rb_load_field(&layout, edits->values, NULL, right, field);
        if (rb_gives_index(&edits->problem)) {
            verdict.index = watch->log->second[got];
            verdict.expected_index = edits->indices[right];
        }
        rb_judge_value(standard, edits->scales[right * layout.fields + field], &verdict);
        *worst = rb_is_worse(&verdict, worst) ? verdict : *worst;
        digest = rb_random_at(digest, verdict.value);
    }
    return digest | 1;
}

rb_verdict rb_judge_log(rb_watch *watch, const rb_trial *trial, int64_t calls,
                        const uint8_t *edits) {
    const rb_device *device = watch->stage->device;
    const rb_problem *problem = &watch->edits.problem;
    const size_t logged = (size_t)(calls * watch->edits.checked_count);
    device->download(watch->log->values, watch->memory->log.values,
                     logged * (size_t)rb_output_bytes(problem, 0));
    if (rb_output_bytes(problem, 1)) {
        device->download(watch->log->second, watch->memory->log.second,
                         logged * (size_t)rb_output_bytes(problem, 1));
    }
    const rb_standard standard = {.problem = problem,
                                  .claims_exact = trial->strategy->flags & RB_EXACT,
                                  .own_precision = rb_own_precision_of(problem, &trial->returned)};
    rb_verdict worst = rb_no_fault();
    for (int64_t call = 0; call < calls; call++) {
        uint64_t *first_seen = &watch->digests[edits[call]];
        const uint64_t digest = judge_call(watch, &standard, call, edits[call], &worst);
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
