#include "report/figures/tensors.h"

#include "report/draw/dot_plot.h"
#include "report/figures/curves.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_LINES = 64,
    WEAKEST_LINES = 40,
    LEAST_FOR_SPREAD = 12,
    MOST_MODES = 6,
    MOST_STRATEGIES = 12
};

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

rb_tensor_inputs rb_find_tensor_inputs(const rb_device_results *device, const char *mode) {
    rb_inputs inputs = rb_list_inputs(device->items, device->count);
    size_t kept = 0;
    for (size_t i = 0; i < inputs.count; i++) {
        const rb_row *first = inputs.items[i].first;
        if (*first->shape && strcmp(first->mode, mode) == 0) {
            inputs.items[kept++] = inputs.items[i];
        }
    }
    inputs.count = kept;
    return (rb_tensor_inputs){inputs.items, inputs.count, rb_columns_to_name(inputs)};
}

rb_phrase rb_tensor_phrase(const rb_tensor_inputs *inputs, size_t index) {
    char *name = rb_input_name(inputs->items[index].first, inputs->differing);
    const rb_phrase phrase = rb_phrase_of("%s", name);
    free(name);
    return phrase;
}

/* Whether the input has results, but nothing to set them against. */
static bool lacks_ceiling(const rb_input *input) {
    for (size_t i = 0; i < input->rows.count; i++) {
        const rb_row *row = input->rows.items[i];
        if (rb_row_is_result(row)) {
            return isnan(rb_ceiling_time(input->group, row));
        }
    }
    return false;
}

static rb_phrase winner_text(const rb_input *input) {
    const rb_row *row = rb_winner_of(input->group, input->rows).row;
    if (!row) {
        return rb_phrase_of("no usable result");
    }
    const rb_row *next = rb_runner_up(input, row);
    return rb_phrase_of("%s, %s%s%s", rb_variant_phrase(row).text, rb_time_text(row->time_us).text,
                        next ? ", " : "",
                        next ? rb_ratio_text(next->time_us / row->time_us).text : "");
}

/* What the figures of one mode share. */
typedef struct content {
    rb_tensor_inputs inputs;
    rb_strings strategies; /* the first is the subject: a plug-in, or else the leader */
    bool as_share;         /* of the ceiling; bandwidth where over a tenth of the inputs lack one */
    rb_phrase subtitle;
} content;

static content content_of(const rb_figures *figures, const rb_device_results *device,
                          const char *mode) {
    content shown = {rb_find_tensor_inputs(device, mode)};
    rb_size_list sizes = {0};
    size_t lacking = 0;
    for (size_t i = 0; i < shown.inputs.count; i++) {
        RB_APPEND(&sizes, shown.inputs.items[i].rows);
        lacking += lacks_ceiling(&shown.inputs.items[i]);
    }
    shown.as_share = 10 * lacking <= shown.inputs.count;
    shown.strategies = rb_ranked_strategies(sizes);
    rb_put_plug_ins_first(figures, shown.strategies);
    if (shown.strategies.count > MOST_STRATEGIES) {
        shown.strategies.count = MOST_STRATEGIES;
    }
    shown.subtitle = rb_subtitle(shown.inputs.items->first, RB_BY_ALL & ~shown.inputs.differing);
    free(sizes.items);
    return shown;
}

static const char *axis_label(const content *shown) {
    return shown->as_share ? "Share of the ceiling (%)" : "Bandwidth (GB/s)";
}

/* NaN for a row without one. */
static double value_of(const content *shown, const rb_input *input, const rb_row *row) {
    if (!rb_row_is_result(row)) {
        return NAN;
    }
    const double value =
        shown->as_share ? 100 * rb_ceiling_share(input->group, row) : row->gb_per_s;
    return rb_scale_holds(RB_SCALE_RATIO, value) ? value : NAN;
}

static rb_dot_line line_of(const rb_figures *figures, const content *shown, size_t index) {
    const rb_input *input = &shown->inputs.items[index];
    rb_dot_line line = {rb_tensor_phrase(&shown->inputs, index), winner_text(input)};
    for (size_t i = 0; i < shown->strategies.count; i++) {
        const rb_row *row = rb_strategy_row(input->rows, shown->strategies.items[i]);
        const double value = value_of(shown, input, row);
        if (!isnan(value)) {
            RB_APPEND(&line, (rb_dot){value, rb_strategy_style(&figures->palette, row->strategy),
                                      row->status == RB_INACCURATE, rb_row_doubt(row) != NULL,
                                      .has_bar = i == 0});
        }
    }
    return line;
}

typedef struct valued_input {
    double value;
    size_t index;
} valued_input;

static int by_value(const void *first, const void *second) {
    const valued_input *a = first, *b = second;
    return a->value != b->value ? RB_ORDER(a->value, b->value) : RB_ORDER(a->index, b->index);
}

/* The inputs from the strategy's worst up. Where it has no usable time, its value is 0. */
static valued_input *worst_first(const content *shown, const char *strategy) {
    valued_input *sorted = rb_allocate(shown->inputs.count, sizeof *sorted);
    for (size_t i = 0; i < shown->inputs.count; i++) {
        const rb_input *input = &shown->inputs.items[i];
        const rb_row *row = rb_strategy_row(input->rows, strategy);
        sorted[i] =
            (valued_input){rb_row_may_win(row) ? fmax(0, value_of(shown, input, row)) : 0, i};
    }
    qsort(sorted, shown->inputs.count, sizeof *sorted, by_value);
    return sorted;
}

static void add_lines(rb_figures *figures, const rb_device_results *device, const content *shown,
                      const char *name) {
    rb_dot_plot plot = {axis_label(shown), "Fastest, its time and its lead",
                        shown->as_share ? 100 : 0};
    const char *subject = shown->strategies.items[0];
    const bool all_fit = shown->inputs.count <= MOST_LINES;
    valued_input *sorted = all_fit ? NULL : worst_first(shown, subject);
    for (size_t i = 0; i < (all_fit ? shown->inputs.count : WEAKEST_LINES); i++) {
        rb_dot_line line = line_of(figures, shown, sorted ? sorted[i].index : i);
        line.apart =
            all_fit && i > 0 &&
            strcmp(shown->inputs.items[i].first->op, shown->inputs.items[i - 1].first->op) != 0;
        RB_APPEND(&plot, line);
    }
    free(sorted);
    for (size_t i = 0; i < shown->strategies.count; i++) {
        rb_keyed_style(figures, &plot.key, shown->strategies.items[i]);
    }
    const rb_phrase title = all_fit ? rb_phrase_of("Speed on each tensor")
                                    : rb_phrase_of("The worst %zu of %zu tensors for %s",
                                                   plot.count, shown->inputs.count, subject);
    const rb_phrase caption = rb_phrase_of(
        "Further right is better. One line a tensor and one marker a strategy; the bar is %s's. On "
        "the right is the fastest that is accurate, with its speed against the next. %sA ring "
        "marks an inaccurate result, and a box one that is " RB_DOUBT_LABEL ".",
        rb_shortened(subject, 60).text,
        shown->as_share ? "The dashed line is that tensor's own ceiling: code that only moves its "
                          "bytes. A tensor without one has no markers. "
                        : "");
    const rb_figure figure = {device, name, title.text, shown->subtitle.text, caption.text};
    rb_draw_dot_plot(rb_add_figure(figures, &figure), &plot);
    rb_dot_plot_free(&plot);
}

static void add_spread(rb_figures *figures, const rb_device_results *device, const content *shown,
                       const char *name) {
    rb_chart chart = {RB_SCALE_LINEAR, RB_SCALE_LINEAR,
                      "Tensors, from each strategy's best to its worst", axis_label(shown),
                      .scatter = true};
    rb_panel *panel = rb_add_panel(&chart, "");
    const size_t count = shown->inputs.count;
    for (size_t i = 0; i < shown->strategies.count; i++) {
        rb_curve *curve = rb_add_curve(figures, panel, shown->strategies.items[i]);
        valued_input *sorted = worst_first(shown, shown->strategies.items[i]);
        for (size_t left = count; left > 0 && sorted[left - 1].value > 0; left--) {
            RB_APPEND(curve, (rb_point){(double)(count - left + 1), sorted[left - 1].value});
        }
        free(sorted);
        if (curve->count > 0) {
            const double median =
                (curve->items[(curve->count - 1) / 2].y + curve->items[curve->count / 2].y) / 2;
            snprintf(curve->detail.text, sizeof curve->detail.text, "median %.8s, worst %.8s",
                     rb_unit_text(median, "").text,
                     rb_unit_text(curve->items[curve->count - 1].y, "").text);
        }
    }
    const rb_phrase title = rb_phrase_of("Speed over %zu tensors", count);
    const rb_figure figure = {
        device, name, title.text, shown->subtitle.text,
        "Higher is better. Each strategy's results are sorted, so a point says on how many tensors "
        "it reaches that speed. A line that ends early has no accurate result for the others, and "
        "its median and worst leave those out."};
    rb_add_chart(figures, &figure, &chart, 2);
}

/* A mode from a file could be any text, and this becomes the name of a file. */
static rb_phrase name_for(const char *stem, const char *mode, size_t number) {
    const size_t letters = strspn(mode, "abcdefghijklmnopqrstuvwxyz");
    return number == 0                     ? rb_phrase_of("%s", stem)
           : mode[letters] || letters > 20 ? rb_phrase_of("%s-mode%zu", stem, number + 1)
                                           : rb_phrase_of("%s-%s", stem, mode);
}

void rb_add_tensor_figures(rb_figures *figures, const rb_device_results *device) {
    const rb_strings modes = rb_tensor_modes(device);
    for (size_t i = 0; i < modes.count; i++) {
        const char *mode = modes.items[i];
        const content shown = content_of(figures, device, mode);
        if (shown.strategies.count > 0) {
            add_lines(figures, device, &shown, name_for("tensors", mode, i).text);
        }
        if (shown.inputs.count >= LEAST_FOR_SPREAD) {
            add_spread(figures, device, &shown, name_for("tensor-spread", mode, i).text);
        }
        rb_add_tensor_map(figures, device, &shown.inputs, name_for("tensor-winners", mode, i).text);
        free(shown.inputs.items);
        free(shown.strategies.items);
    }
    free(modes.items);
}
