#include "run/results.h"

#include "cases/problems.h"
#include "model/names.h"
#include "model/shape_text.h"
#include "registry/instances.h"
#include "support/paths.h"
#include "table/writer.h"

bool rb_case_is_reportable(const rb_sweep_case *one) {
    return !one->is_hidden && (!rb_status_is_timed(one->outcome.status) || one->outcome.proved);
}

/* The cells that decide whether a row can win. */
static void fill_standing(rb_row *row, const rb_sweep_case *one, rb_mode mode,
                          const rb_ceiling *ceiling) {
    const bool skips_mode = rb_status_is_timed(one->outcome.status) && one->series[mode].is_skipped;
    row->status = skips_mode ? RB_SKIPPED : one->outcome.status;
    row->battery = one->entry->battery ? one->entry->battery : "";
    row->bytes = one->outcome.bytes;
    row->time_us = rb_case_time_us(rb_timed_as(one, ceiling), mode);
    row->ceiling_us = ceiling->time_us;
}

const char *rb_case_doubt_in_any_mode(const rb_sweep *sweep, const rb_sweep_case *one,
                                      const rb_ceiling ceilings[RB_MODE_COUNT]) {
    rb_row row = rb_empty_row();
    row.peak_gb_per_s = sweep->request->target.info.peak_gb_per_s;
    row.cache_bytes = sweep->request->target.info.cache_bytes;
    const char *doubt = NULL;
    for (size_t i = 0; i < sweep->modes.count && !doubt; i++) {
        const rb_mode mode = (rb_mode)sweep->modes.items[i];
        fill_standing(&row, one, mode, &ceilings[mode]);
        doubt = rb_row_doubt(&row);
    }
    return doubt;
}

static rb_number_text launch_text(const rb_strategy *strategy, uint32_t flag, int32_t asked) {
    if (!(strategy->flags & flag)) {
        return (rb_number_text){""};
    }
    return asked ? rb_scalar_text(RB_I32, (uint64_t)asked) : (rb_number_text){"auto"};
}

static int64_t if_known(int64_t count) {
    return count > 0 ? count : RB_ABSENT;
}

static void write_mode(FILE *stream, const rb_sweep *sweep, const rb_sweep_case *one, rb_mode mode,
                       const rb_ceiling *ceiling, rb_row row) {
    const rb_series *series = &rb_timed_as(one, ceiling)->series[mode];
    fill_standing(&row, one, mode, ceiling);
    const bool timed = rb_status_is_timed(row.status);
    const char *const notes[] = {
        one->outcome.note,
        series->is_skipped ? one->outcome.uncaptured : "",
        one->outcome.has_own_precision ? "judged at its own precision, the input's" : "",
        one == ceiling->yardstick ? ceiling->disturbance : "",
        timed && sweep->profile ? "profile run: checked but not timed" : "",
        timed && rb_outlasts_budget(sweep, &one->outcome) ? "one sample: a call outlasts --budget"
                                                          : "",
        timed && one->search == RB_DROPPED ? "dropped from the search, which timed it" : "",
        timed && series->is_throttled ? "throttled: timed on a slowed clock" : "",
        timed && series->is_unhidden ? "waits for the host, so its time includes host work" : ""};
    char note[512] = "";
    for (size_t i = 0; i < RB_COUNT(notes); i++) {
        const size_t used = strlen(note);
        snprintf(note + used, sizeof note - used, "%s%s", used && *notes[i] ? "; " : "", notes[i]);
    }
    row.note = note;
    row.status = timed && sweep->profile ? RB_SKIPPED : row.status;
    row.mode = rb_mode_names[mode];
    if (!isnan(row.time_us)) {
        row.round_us = (rb_times){series->items, series->count};
        row.gb_per_s = row.bytes > 0 ? (double)row.bytes / row.time_us / 1e3 : NAN;
        row.scratch_bytes = one->outcome.scratch_bytes;
        row.samples = series->samples;
        row.throttled = series->throttled;
        row.clock_mhz = round(series->lowest_mhz);
    }
    rb_write_row(stream, &row);
}

static void write_case(FILE *stream, const rb_sweep *sweep, const rb_sweep_case *one,
                       const rb_ceiling *ceilings, rb_row row) {
    const rb_strategy *strategy = &one->entry->strategy;
    const rb_outcome *outcome = &one->outcome;
    const rb_verdict *worst = &outcome->worst;
    const rb_number_text texts[] = {launch_text(strategy, RB_TAKES_BLOCK, one->launch.block),
                                    launch_text(strategy, RB_TAKES_GRID, one->launch.grid),
                                    launch_text(strategy, RB_TAKES_ITEMS, one->launch.items),
                                    rb_scalar_text(worst->type, worst->value),
                                    rb_scalar_text(worst->type, worst->expected)};
    row.strategy = strategy->name;
    row.plugin = rb_entry_is_plug_in(one->entry) ? RB_YES : RB_NO;
    const rb_library *library =
        rb_library_for(one->entry, &sweep->inputs.items[one->input].problem);
    if (library) {
        row.build = library->build;
        row.compile_flags = library->compile_flags;
    }
    row.block = texts[0].text;
    row.grid = texts[1].text;
    row.items = texts[2].text;
    row.params = strategy->parameters;
    row.library = outcome->library;
    row.block_used = if_known(outcome->used.block);
    row.grid_used = if_known(outcome->used.grid);
    row.items_used = if_known(outcome->used.items);
    if (!(strategy->flags & RB_YARDSTICK)) {
        row.deterministic = strategy->flags & RB_DETERMINISTIC ? RB_YES : RB_NO;
    }
    if (outcome->judged && outcome->status != RB_SKIPPED && worst->output >= 0) {
        row.value = texts[3].text;
        row.expected = texts[4].text;
        row.index = worst->index;
        row.rel_error = worst->rel_error;
        row.ulp_error = worst->ulp_error;
        if (!sweep->profile) {
            row.repeatable = outcome->repeatable ? RB_YES : RB_NO;
        }
    }
    for (size_t i = 0; i < sweep->modes.count; i++) {
        const rb_mode mode = (rb_mode)sweep->modes.items[i];
        write_mode(stream, sweep, one, mode, &ceilings[mode], row);
    }
}

size_t rb_write_results(FILE *stream, const rb_sweep *sweep, const rb_row *provenance) {
    const rb_request_texts *given = &sweep->request->given;
    const bool shapes_are_given = given->shapes || given->axes || given->cases;
    size_t rows = 0;
    rb_write_header(stream);
    for (size_t i = 0; i < sweep->inputs.count; i++) {
        const rb_sweep_input *input = &sweep->inputs.items[i];
        rb_row row = *provenance;
        row.type = rb_type_names[input->problem.recipe.type];
        row.op = input->operation->name;
        row.data = input->data;
        row.n = input->problem.shape.n;
        const rb_short_text shape = rb_shape_text(&input->problem.shape.given);
        const rb_short_text axes = rb_axes_text(&input->problem.shape.given, " ");
        const bool has_shape = shapes_are_given || input->problem.shape.given.rank > 1;
        row.shape = has_shape ? shape.text : "";
        row.axes = has_shape ? axes.text : "";
        const rb_strides_text strides = rb_usual_strides_text(&input->problem.shape.given);
        row.strides = strides.text;
        row.segment = input->segment ? input->segment->name : "";
        rb_name_text keys;
        row.keys = rb_file_name(rb_key_source_text(&input->keys, &keys));
        const rb_attributes attributes = rb_unusual_attributes(&input->problem, &input->keys);
        row.attrs = attributes.text;
        row.ceiling = rb_ceiling_entry(sweep->request, input->operation)->strategy.name;
        row.offset = input->problem.offset;
        rb_ceiling ceilings[RB_MODE_COUNT];
        rb_find_ceilings(sweep, input, ceilings);
        for (size_t number = input->first_case; number < input->end_case; number++) {
            if (rb_case_is_reportable(&sweep->cases.items[number])) {
                write_case(stream, sweep, &sweep->cases.items[number], ceilings, row);
                rows += sweep->modes.count;
            }
        }
    }
    return rows;
}
