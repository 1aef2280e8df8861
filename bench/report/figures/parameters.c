/* Time against each parameter that was swept: a figure a parameter, and a line an input. */
#include "analyze/rank/standing.h"
#include "report/figures/choice.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_FIGURES = 8, MOST_INPUTS = 6 };

static bool counts(const rb_row *row, const char *strategy) {
    return *row->params && strcmp(row->strategy, strategy) == 0 && rb_row_may_win(row);
}

typedef struct value_list {
    rb_short_text *items;
    size_t count;
} value_list;

static int by_value(const void *first, const void *second) {
    return strverscmp(((const rb_short_text *)first)->text, ((const rb_short_text *)second)->text);
}

/* In order, each once. */
static value_list values_of(rb_inputs inputs, const char *strategy, const char *name) {
    value_list values = {0};
    for (const rb_input *input = inputs.items; input < inputs.items + inputs.count; input++) {
        for (size_t i = 0; i < input->rows.count; i++) {
            const rb_row *row = input->rows.items[i];
            if (counts(row, strategy) && *rb_parameter_value(row, name).text) {
                RB_APPEND(&values, rb_parameter_value(row, name));
            }
        }
    }
    RB_SORT(values, by_value);
    size_t distinct = 0;
    for (size_t i = 0; i < values.count; i++) {
        if (distinct == 0 || by_value(&values.items[distinct - 1], &values.items[i]) != 0) {
            values.items[distinct++] = values.items[i];
        }
    }
    values.count = distinct;
    return values;
}

/* A point for each value, at the least time over the other settings. */
static void add_points(rb_curve *curve, rb_row_list rows, const char *strategy, const char *name,
                       value_list values) {
    for (size_t i = 0; i < values.count; i++) {
        RB_APPEND(curve, (rb_point){(double)i, NAN});
    }
    for (size_t i = 0; i < rows.count; i++) {
        const rb_short_text value = rb_parameter_value(rows.items[i], name);
        const rb_short_text *found =
            bsearch(&value, values.items, values.count, sizeof value, by_value);
        if (found && counts(rows.items[i], strategy)) {
            rb_point *point = &curve->items[found - values.items];
            point->y = fmin(point->y, rows.items[i]->time_us);
        }
    }
}

/* Adds the input's times to one panel, and to the other the same over their least. */
static void add_curves(rb_panel *times, rb_panel *ratios, const rb_input *input,
                       const char *strategy, const char *name, value_list values) {
    char *label = rb_input_name(input->first, 0);
    rb_curve curve = {rb_phrase_of("%s", label), .style = rb_numbered_style(times->count)};
    rb_curve scaled = curve;
    free(label);
    add_points(&curve, input->rows, strategy, name, values);
    size_t best = 0;
    for (size_t i = 0; i < values.count; i++) {
        best = isnan(curve.items[best].y) || curve.items[i].y < curve.items[best].y ? i : best;
    }
    for (size_t i = 0; i < values.count; i++) {
        RB_APPEND(&scaled, (rb_point){(double)i, curve.items[i].y / curve.items[best].y});
    }
    curve.items[best].ringed = true;
    snprintf(curve.detail.text, sizeof curve.detail.text, "%.16s at %.24s",
             rb_time_text(curve.items[best].y).text, values.items[best].text);
    RB_APPEND(times, curve);
    RB_APPEND(ratios, scaled);
}

static void add_figure(rb_figures *figures, const rb_device_results *device, rb_inputs inputs,
                       const char *strategy, const char *name, size_t number) {
    const value_list values = values_of(inputs, strategy, name);
    if (values.count > 1) {
        const char **labels = (const char **)rb_allocate(values.count, sizeof *labels);
        for (size_t i = 0; i < values.count; i++) {
            labels[i] = values.items[i].text;
        }
        rb_chart strip = {RB_SCALE_STEP, RB_SCALE_RATIO, name,
                          "Time over that of the fastest value", .steps = labels};
        rb_chart chart = {RB_SCALE_STEP,       RB_SCALE_TIME, name,           "Time of one call",
                          "the fastest value", labels,        .strip = &strip};
        rb_panel *times = rb_add_panel(&chart, ""), *ratios = rb_add_panel(&strip, "");
        for (size_t i = 0; i < inputs.count; i++) {
            add_curves(times, ratios, &inputs.items[i], strategy, name, values);
        }
        const rb_phrase title = rb_phrase_of("Time of %s against %s", strategy, name);
        const rb_phrase subtitle = rb_subtitle(inputs.items->first, RB_BY_ALL & ~RB_BY_SHAPE);
        const rb_phrase file =
            number ? rb_phrase_of("param-time-%zu", number + 1) : (rb_phrase){"param-time"};
        const rb_figure figure = {device, file.text, title.text, subtitle.text,
                                  "Lower is better. One line a size or tensor. Each point is the "
                                  "fastest accurate variant with that value, over all other "
                                  "settings."};
        rb_add_chart(figures, &figure, &chart, 2);
        rb_chart_free(&strip);
        free((void *)labels);
    }
    free(values.items);
}

static const rb_row *variant_among(rb_row_list rows, const char *strategy) {
    for (size_t i = 0; i < rows.count; i++) {
        if (counts(rows.items[i], strategy)) {
            return rows.items[i];
        }
    }
    return NULL;
}

/* A few that have variants and differ from `like` only in size and shape, the last among them. */
static rb_inputs choose_inputs(const rb_device_results *device, const rb_row *like) {
    rb_inputs inputs = rb_list_inputs(device->items, device->count);
    size_t alike = 0;
    for (size_t i = 0; i < inputs.count; i++) {
        const rb_input input = inputs.items[i];
        if (rb_alike_but_for(RB_BY_SHAPE, input.first, like) &&
            variant_among(input.rows, like->strategy)) {
            inputs.items[alike++] = input;
        }
    }
    const size_t stride = 1 + (alike - 1) / MOST_INPUTS;
    inputs.count = 0;
    for (size_t i = (alike - 1) % stride; i < alike; i += stride) {
        inputs.items[inputs.count++] = inputs.items[i];
    }
    return inputs;
}

void rb_add_parameter_figures(rb_figures *figures, const rb_device_results *device) {
    const rb_strings tuned = rb_tuned_strategies(figures, device);
    const size_t start = figures->count;
    for (size_t i = 0; i < tuned.count && i < MOST_FIGURES; i++) {
        const rb_row *variant = variant_among(device->main_group->rows, tuned.items[i]);
        for (size_t j = 0; j < device->count && !variant; j++) {
            variant = variant_among(device->items[j].rows, tuned.items[i]);
        }
        if (!variant) {
            continue;
        }
        const rb_inputs inputs = choose_inputs(device, variant);
        for (const char *at = variant->params; *at && figures->count - start < MOST_FIGURES;) {
            const rb_phrase name = rb_phrase_of("%.*s", (int)strcspn(at, "= "), at);
            add_figure(figures, device, inputs, tuned.items[i], name.text, figures->count - start);
            at += strcspn(at, " ");
            at += strspn(at, " ");
        }
        free(inputs.items);
    }
    free((void *)tuned.items);
}
