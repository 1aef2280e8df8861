/* Time against settings: heat maps of one setting against size, and curves over each parameter. */
#include "report/draw/tile_map.h"
#include "report/figures/choice.h"

enum {
    MOST_PANELS = 36,
    MOST_LINES = 16,
    MOST_COLUMNS = 20,
    MOST_FIGURES = 8,
    MOST_INPUTS = 6,
    MOST_TUNED = 64
};

typedef struct setting {
    size_t field;
    const char *strategy;  /* the only one to take, or NULL for all */
    const char *parameter; /* one of `params`, or NULL for the whole cell */
} setting;

/* "" for a row that is not taken. One parameter's curve has only times that could win. */
static const char *value_of(const rb_row *row, setting shown) {
    if (!rb_row_has_time(row) || (shown.strategy && strcmp(row->strategy, shown.strategy) != 0)) {
        return "";
    }
    if (shown.parameter) {
        const char *value = rb_setting_value(row->params, shown.parameter);
        return value && rb_row_may_win(row) ? value : "";
    }
    const char *cell = rb_text_cell(row, shown.field);
    return shown.field == offsetof(rb_row, params) && !*cell ? "auto" : cell;
}

static int auto_then_by_value(const void *first, const void *second) {
    const char *a = *(const char *const *)first, *b = *(const char *const *)second;
    const int order = (strcmp(b, "auto") == 0) - (strcmp(a, "auto") == 0);
    return order ? order : strverscmp(a, b);
}

/* Adds to `values` until it has `most`, and puts them in order. */
static rb_strings with_values(rb_strings values, rb_row_list rows, setting shown, size_t most) {
    for (size_t i = 0; i < rows.count && values.count < most; i++) {
        rb_add_once(&values, value_of(rows.items[i], shown));
    }
    RB_SORT(values, auto_then_by_value);
    return values;
}

static bool varies(rb_row_list rows, setting shown) {
    return with_values((rb_strings){0}, rows, shown, 2).count > 1;
}

/* For each value, over the other settings; NaN where there is none. The least of all follows. */
static double *least_times(rb_row_list rows, setting shown, rb_strings values) {
    double *least = rb_arena_allocate(values.count + 1, sizeof *least);
    *least = NAN;
    rb_repeat(least, values.count + 1, sizeof *least);
    RB_EACH(row, rows) {
        const char *value = value_of(row, shown);
        const char **found = bsearch((void *)&value, (void *)values.items, values.count,
                                     sizeof value, auto_then_by_value);
        if (found) {
            least[found - values.items] = fmin(least[found - values.items], row->time_us);
        }
        least[values.count] = fmin(least[values.count], *value ? row->time_us : NAN);
    }
    return least;
}

static rb_tile_panel heat_panel(const rb_group *group, rb_inputs columns, setting shown,
                                rb_strings values) {
    rb_tile_panel panel = {
        RB_JOIN("", rb_is_doubted(group, shown.strategy) ? RB_DOUBT_MARK : "", shown.strategy)};
    for (size_t i = 0; i < values.count; i++) {
        RB_ADD(&panel, (rb_tile_line){values.items[i]});
    }
    for (size_t i = 0; i < columns.count; i += (columns.count + MOST_COLUMNS - 1) / MOST_COLUMNS) {
        const double *least = least_times(columns.items[i]->rows, shown, values);
        RB_ADD(&panel.columns, rb_text("%s", rb_count_text(columns.items[i]->first->n).text));
        for (size_t j = 0; j < values.count; j++) {
            RB_ADD(&panel.items[j], rb_shaded_tile(least[values.count] / least[j]));
        }
    }
    return panel;
}

static int largest_then_fastest(const rb_row *a, const rb_row *b) {
    return a->n != b->n ? RB_ORDER(b->n, a->n) : rb_time_order(a, b);
}

/* Of the main group, or else of the first in which the setting varies. */
static void add_heat_map(rb_figures *figures, setting shown, const char *name, const char *title,
                         const char *y_label) {
    const rb_groups groups = figures->device->groups;
    const rb_group *group = figures->device->main_group;
    for (size_t i = 0; i < groups.count && !varies(group->rows, shown); i++) {
        group = &groups.items[i];
    }
    /* A size that was run with one value has nothing to compare. */
    rb_inputs columns = {0};
    RB_EACH(input, group->inputs) {
        if (varies(input->rows, shown)) {
            RB_ADD(&columns, input);
        }
    }
    /* Where there are too many values, those that are fastest at the largest size. */
    rb_row_list rows = {0};
    RB_EACH(row, group->rows) {
        if (*value_of(row, shown)) {
            RB_ADD(&rows, row);
        }
    }
    rb_sort_rows(rows, largest_then_fastest);
    const rb_strings values = with_values((rb_strings){0}, rows, shown, MOST_LINES);
    rb_tile_map map = {
        "Array size (elements)", y_label,
        "Numbers are the share of the strategy's best speed at that size, in percent."};
    const rb_strings ranked =
        shown.strategy ? (rb_strings){&shown.strategy, 1} : rb_ranked_strategies(group->inputs);
    for (size_t i = 0; i < ranked.count && columns.count > 0 && map.count < MOST_PANELS; i++) {
        const setting own = {shown.field, ranked.items[i]};
        if (varies(group->rows, own)) {
            RB_ADD(&map, heat_panel(group, columns, own, values));
        }
    }
    static const double samples[] = {0.5, 0.7, 0.8, 0.9, 0.95, 0.98, 1};
    for (size_t i = 0; i < RB_COUNT(samples); i++) {
        rb_key_add(&map.key, (rb_key_entry){rb_text("%.0f%%", 100 * samples[i]),
                                            {rb_shaded_tile(samples[i]).fill, RB_SQUARE, RB_HAIR}});
    }
    const rb_figure figure = {
        name, title, rb_subtitle(group->first, 0),
        "Darker is better. Each column is scaled to the best that the strategy "
        "reached at that size, so a dark line is a setting that suits every "
        "size. auto is the strategy's own choice. A gap was not timed. " RB_DOUBT_MARK
        "marks a strategy that is " RB_DOUBT_LABEL "."};
    if (map.count > 0) {
        map.across = map.count == 1 ? 1 : map.count <= 4 || map.items->columns.count > 12 ? 2 : 3;
        rb_draw_tile_map(rb_add_figure(figures, figure), &map);
    }
}

/* A line an input: its times in one panel, and in the other the same over their least. */
static void add_parameter_curves(rb_figures *figures, rb_inputs inputs, setting shown,
                                 size_t number) {
    rb_strings values = {0};
    RB_EACH(input, inputs) {
        values = with_values(values, input->rows, shown, RB_MOST_POINTS);
    }
    rb_chart strip = {RB_SCALE_STEP, RB_SCALE_RATIO,
                      .y_label = "Time over that of the fastest value"};
    rb_chart chart = {RB_SCALE_STEP,       RB_SCALE_TIME, shown.parameter, "Time of one call",
                      "the fastest value", values,        .strip = &strip};
    rb_panel *times = rb_add_panel(&chart, ""), *ratios = rb_add_panel(&strip, "");
    for (size_t i = 0; i < inputs.count && values.count > 1; i++) {
        const double *least = least_times(inputs.items[i]->rows, shown, values);
        rb_curve curve = {{rb_input_name(inputs.items[i]->first, 0), rb_numbered_style(i)}},
                 scaled = curve;
        for (size_t j = 0; j < values.count; j++) {
            const bool is_best = least[j] == least[values.count] && !curve.label.detail;
            curve.label.detail =
                is_best ? rb_text("%s at %.24s", rb_time_text(least[j]).text, values.items[j])
                        : curve.label.detail;
            RB_ADD(&curve, (rb_point){(double)j, least[j], .warnings.ringed = is_best});
            RB_ADD(&scaled, (rb_point){(double)j, least[j] / least[values.count]});
        }
        RB_ADD(times, curve);
        RB_ADD(ratios, scaled);
    }
    const rb_figure figure = {rb_numbered_name("param-time", number),
                              rb_text("Time of %s against %s", shown.strategy, shown.parameter),
                              rb_subtitle(inputs.items[0]->first, RB_BY_SHAPE),
                              "Lower is better. One line a size or tensor. Each point is the "
                              "fastest accurate variant with that value, over all other settings."};
    rb_add_chart(figures, &chart, 2, figure);
}

static const rb_row *variant_among(rb_row_list rows, const char *strategy) {
    RB_EACH(row, rows) {
        if (*row->params && strcmp(row->strategy, strategy) == 0 && rb_row_may_win(row)) {
            return row;
        }
    }
    return NULL;
}

/* A figure a parameter. `start` is the count of figures before the first of these. */
static void add_parameter_figures(rb_figures *figures, const char *strategy, size_t start) {
    const rb_device_results *device = figures->device;
    const rb_row *variant = variant_among(device->main_group->rows, strategy);
    variant = variant ? variant : variant_among(device->rows, strategy);
    /* A few inputs that have variants and differ only in size and shape, the last among them. */
    rb_inputs alike = {0}, inputs = {0};
    for (size_t i = 0; variant && i < device->inputs.count; i++) {
        const rb_input_rows *input = device->inputs.items[i];
        if (rb_alike_but_for(RB_BY_SHAPE, input->first, variant) &&
            variant_among(input->rows, strategy)) {
            RB_ADD(&alike, input);
        }
    }
    const size_t stride = 1 + (alike.count - 1) / MOST_INPUTS;
    for (size_t i = (alike.count - 1) % stride; i < alike.count; i += stride) {
        RB_ADD(&inputs, alike.items[i]);
    }
    for (const char *at = inputs.count ? variant->params : "";
         *at && figures->count - start < MOST_FIGURES; at += strspn(at, " ")) {
        const char *name = rb_text("%.*s", (int)strcspn(at, "= "), at);
        add_parameter_curves(figures, inputs, (setting){0, strategy, name}, figures->count - start);
        at += strcspn(at, " ");
    }
}

void rb_add_tuning_figures(rb_figures *figures) {
    add_heat_map(figures, (setting){offsetof(rb_row, block)}, "blocks",
                 "Block size against array size", "Threads a block");
    add_heat_map(figures, (setting){offsetof(rb_row, grid)}, "grids",
                 "Grid size against array size", "Blocks");
    add_heat_map(figures, (setting){offsetof(rb_row, items)}, "items",
                 "Items a thread against array size", "Elements a step");
    /* Each strategy has parameters of its own, and so figures of its own. */
    const rb_row_list rows = figures->device->rows;
    rb_strings tuned = {0};
    for (size_t i = 0; i < rows.count && tuned.count < MOST_TUNED; i++) {
        rb_add_once(&tuned, *rows.items[i]->params ? rows.items[i]->strategy : "");
    }
    tuned = rb_plug_ins_first(figures, tuned, SIZE_MAX);
    for (size_t i = 0, start = figures->count;
         i < tuned.count && figures->count - start < MOST_FIGURES; i++) {
        add_heat_map(figures, (setting){offsetof(rb_row, params), tuned.items[i]},
                     rb_numbered_name("params", figures->count - start),
                     "Parameters against array size", "Parameters");
    }
    for (size_t i = 0, start = figures->count; i < tuned.count && i < MOST_FIGURES; i++) {
        add_parameter_figures(figures, tuned.items[i], start);
    }
}
