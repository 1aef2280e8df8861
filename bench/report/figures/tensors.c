#include "report/figures/tensors.h"

#include "report/draw/dot_plot.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LINES = 64, MOST_FIGURES = 4, MOST_MODES = 6, MOST_STRATEGIES = 12 };

rb_strings rb_tensor_modes(const rb_device_results *device) {
    rb_strings modes = {0};
    for (size_t i = 0; i < device->count && modes.count < MOST_MODES; i++) {
        const rb_row *row = device->items[i].first;
        rb_list_once(&modes, rb_row_is_tensor(row) ? row->mode : "");
    }
    for (size_t i = modes.count; i-- > 1;) {
        const char *mode = modes.items[i];
        if (strcmp(mode, device->main_group->first->mode) == 0) {
            modes.items[i] = modes.items[i - 1];
            modes.items[i - 1] = mode;
        }
    }
    return modes;
}

static const rb_row *row_with_shape(rb_row_list rows) {
    for (size_t i = 0; i < rows.count; i++) {
        if (*rows.items[i]->shape) {
            return rows.items[i];
        }
    }
    return NULL;
}

bool rb_has_only_tensors(const rb_device_results *device) {
    for (const rb_group *group = device->items; group < device->items + device->count; group++) {
        for (size_t i = 0; i < group->sizes.count; i++) {
            if (!row_with_shape(group->sizes.items[i])) {
                return false;
            }
        }
    }
    return rb_row_is_tensor(device->items[device->count - 1].first);
}

/* Puts a whole array before the tensors of its operator and type. */
static int by_operator(const void *first, const void *second) {
    const rb_row *a = ((const rb_tensor_input *)first)->first;
    const rb_row *b = ((const rb_tensor_input *)second)->first;
    int order = rb_row_is_scan(a) - rb_row_is_scan(b);
    order = order ? order : rb_name_order(a->op, b->op);
    order = order ? order : rb_name_order(a->type, b->type);
    order = order ? order : rb_group_order(a, b);
    return order ? order : (a->n > b->n) - (a->n < b->n);
}

rb_tensor_inputs rb_find_tensor_inputs(const rb_device_results *device, const char *mode) {
    rb_tensor_inputs inputs = {0};
    for (const rb_group *group = device->items; group < device->items + device->count; group++) {
        for (size_t i = 0; i < group->sizes.count && strcmp(group->first->mode, mode) == 0; i++) {
            const rb_row *first = row_with_shape(group->sizes.items[i]);
            if (first) {
                RB_APPEND(&inputs, (rb_tensor_input){group, group->sizes.items[i], first});
                inputs.differing |= rb_differing_columns(first, inputs.items->first);
            }
        }
    }
    inputs.differing |= inputs.differing & (RB_BY_TYPE | RB_BY_OP) ? RB_BY_TYPE | RB_BY_OP : 0;
    inputs.differing |= RB_BY_SHAPE;
    if (inputs.count > 1) {
        qsort(inputs.items, inputs.count, sizeof *inputs.items, by_operator);
    }
    return inputs;
}

rb_phrase rb_tensor_phrase(const rb_tensor_inputs *inputs, size_t index) {
    const rb_row *row = inputs->items[index].first;
    const unsigned leading = RB_BY_TYPE | RB_BY_OP;
    const rb_phrase before = rb_group_phrase(row, inputs->differing & leading);
    const rb_phrase after = rb_group_phrase(row, inputs->differing & ~(leading | RB_BY_SHAPE));
    return rb_phrase_of("%s%s%s, %s %s%s%s", before.text, *before.text ? " " : "", row->shape,
                        strchr(row->axes, ' ') ? "axes" : "axis", row->axes,
                        *after.text ? ", " : "", after.text);
}

/* Whether the input has results, but nothing to set them against. */
static bool lacks_ceiling(const rb_tensor_input *input) {
    for (size_t i = 0; i < input->rows.count; i++) {
        const rb_row *row = input->rows.items[i];
        if (rb_row_is_result(row)) {
            return isnan(rb_ceiling_time(input->group, row));
        }
    }
    return false;
}

static rb_phrase winner_text(const rb_tensor_input *input) {
    const rb_row *row = rb_winner_of(input->group, input->rows).row;
    if (!row) {
        return rb_phrase_of("no usable result");
    }
    return rb_phrase_of("%s%s%s, %s", rb_time_text(row->time_us).text,
                        row->gb_per_s > 0 ? ", " : "",
                        row->gb_per_s > 0 ? rb_unit_text(row->gb_per_s, " GB/s").text : "",
                        rb_variant_phrase(row).text);
}

/* What the figures of one mode share. */
typedef struct content {
    rb_tensor_inputs inputs;
    rb_strings strategies;
    bool as_share; /* of the ceiling; bandwidth where over a tenth of the inputs lack one */
} content;

static content content_of(const rb_device_results *device, const char *mode) {
    content shown = {rb_find_tensor_inputs(device, mode)};
    rb_size_list sizes = {0};
    size_t lacking = 0;
    for (size_t i = 0; i < shown.inputs.count; i++) {
        RB_APPEND(&sizes, shown.inputs.items[i].rows);
        lacking += lacks_ceiling(&shown.inputs.items[i]);
    }
    shown.as_share = 10 * lacking <= shown.inputs.count;
    shown.strategies = rb_ranked_strategies(sizes);
    if (shown.strategies.count > MOST_STRATEGIES) {
        shown.strategies.count = MOST_STRATEGIES;
    }
    free(sizes.items);
    return shown;
}

static rb_dot_line line_of(const rb_figures *figures, const content *shown, size_t index,
                           rb_key *key) {
    const rb_tensor_input *input = &shown->inputs.items[index];
    rb_dot_line line = {rb_tensor_phrase(&shown->inputs, index), winner_text(input),
                        index % MOST_LINES > 0 &&
                            strcmp(input->first->op, input[-1].first->op) != 0};
    for (size_t i = 0; i < shown->strategies.count; i++) {
        const rb_row *row = rb_strategy_row(input->rows, shown->strategies.items[i]);
        if (!rb_row_is_result(row)) {
            continue;
        }
        rb_dot dot = {shown->as_share ? 100 * rb_ceiling_time(input->group, row) / row->time_us
                                      : row->gb_per_s,
                      rb_strategy_style(&figures->plug_ins, row->strategy),
                      row->status == RB_INACCURATE, rb_row_doubt(row) != NULL};
        dot.style.stroke = RB_HAIR;
        if (rb_scale_holds(RB_SCALE_RATIO, dot.value)) {
            RB_APPEND(&line, dot);
            rb_key_add(key, (rb_key_entry){rb_phrase_of("%s", row->strategy), .style = dot.style});
        }
    }
    return line;
}

static void add_figure(rb_figures *figures, const rb_device_results *device, const content *shown,
                       size_t start, const char *name) {
    rb_dot_plot plot = {shown->as_share ? "Share of the ceiling (%)" : "Bandwidth (GB/s)",
                        shown->as_share ? 100 : 0};
    for (size_t i = start; i < shown->inputs.count && plot.count < MOST_LINES; i++) {
        const rb_dot_line line = line_of(figures, shown, i, &plot.key);
        RB_APPEND(&plot, line);
    }
    if (plot.key.count > 0) {
        const rb_phrase subtitle =
            rb_subtitle(shown->inputs.items->first, RB_BY_ALL & ~shown->inputs.differing);
        const rb_phrase title = plot.count == shown->inputs.count
                                    ? rb_phrase_of("Speed on each tensor")
                                    : rb_phrase_of("Speed on tensors %zu to %zu of %zu", start + 1,
                                                   start + plot.count, shown->inputs.count);
        const rb_phrase caption = rb_phrase_of(
            "Further right is better. One line a tensor and one marker a strategy; on the right is "
            "the fastest that is accurate. %sA ring marks an inaccurate result, and a box one that "
            "is " RB_DOUBT_LABEL ".",
            shown->as_share ? "The dashed line is that tensor's own ceiling: code that only moves "
                              "its bytes. A tensor without one has no markers. "
                            : "");
        const rb_figure figure = {device, name, title.text, subtitle.text, caption.text};
        rb_canvas *canvas = rb_canvas_new(figure.title, figure.subtitle);
        rb_add_figure(figures, &figure, canvas, rb_draw_dot_plot(canvas, &plot));
    }
    rb_dot_plot_free(&plot);
}

/* A mode from a file could be any text, and this becomes the name of a file. */
static rb_phrase name_for(const char *mode, size_t number) {
    const size_t letters = strspn(mode, "abcdefghijklmnopqrstuvwxyz");
    return number == 0                     ? rb_phrase_of("tensors")
           : mode[letters] || letters > 20 ? rb_phrase_of("tensors-mode%zu", number + 1)
                                           : rb_phrase_of("tensors-%s", mode);
}

void rb_add_tensor_figures(rb_figures *figures, const rb_device_results *device) {
    const rb_strings modes = rb_tensor_modes(device);
    for (size_t i = 0; i < modes.count; i++) {
        const content shown = content_of(device, modes.items[i]);
        const rb_phrase name = name_for(modes.items[i], i);
        for (size_t part = 0; part < MOST_FIGURES && part * MOST_LINES < shown.inputs.count;
             part++) {
            const rb_phrase numbered = part ? rb_phrase_of("%s-%zu", name.text, part + 1) : name;
            add_figure(figures, device, &shown, part * MOST_LINES, numbered.text);
        }
        free(shown.inputs.items);
        free(shown.strategies.items);
    }
    free(modes.items);
}
