/* Strategies as bars, at one size: all of them, and the optimisation ladder. */
#include "report/draw/dot_plot.h"
#include "report/figures/choice.h"

enum { MOST_BARS = 60 };

/* NULL if the strategy has no bandwidth on this input. Valid until the next bar is added. */
static rb_dot_line *add_bar(const rb_figures *figures, rb_dot_plot *plot,
                            const rb_input_rows *input, const char *strategy) {
    const rb_row *row = rb_strategy_row(input->rows, strategy);
    if (!rb_row_has_time(row) || rb_row_is_disturbed(row) ||
        !rb_scale_holds(RB_SCALE_RATIO, row->gb_per_s)) {
        return NULL;
    }
    /* The reason takes the bandwidth's place, where both would not fit. */
    const char *doubt = rb_row_doubt(row);
    rb_dot_line line = {rb_variant_name(row),
                        RB_JOIN(", ", doubt ? "" : rb_unit_text(row->gb_per_s, " GB/s").text,
                                rb_time_text(row->time_us).text, doubt)};
    RB_ADD(&line, (rb_dot){row->gb_per_s, rb_strategy_style(&figures->palette, strategy),
                           rb_warnings_of(row), .has_bar = true});
    RB_ADD(plot, line);
    return &plot->items[plot->count - 1];
}

void rb_add_ranking_figure(rb_figures *figures, const rb_group *group, const char *name,
                           const char *title) {
    const rb_input_rows *input = rb_input_to_compare(group, (rb_strings){0});
    if (!input) {
        return;
    }
    rb_dot_plot plot = {"Bandwidth (GB/s)"};
    add_bar(figures, &plot, input, rb_ceiling_name(group->first));
    const rb_strings ranked = rb_ranked_strategies((rb_inputs){&input, 1});
    for (size_t i = 0; i < ranked.count && i < MOST_BARS; i++) {
        add_bar(figures, &plot, input, ranked.items[i]);
    }
    const rb_figure figure = {name, title, rb_subtitle_at(input->first, 0),
                              "Longer is better. Each strategy has its own launch shape. The grey "
                              "bar is the ceiling: code that only moves the data. Inaccurate "
                              "and doubted results come last, however fast."};
    if (plot.count > 1) {
        rb_draw_dot_plot(rb_add_figure(figures, figure), &plot);
    }
}

static const char *rung_names[] = {"ladder-divergent",   "ladder-strided",     "ladder-sequential",
                                   "ladder-add-on-load", "ladder-warp-finish", "ladder-unrolled",
                                   "ladder-cascade"};
static const rb_strings rungs = {rung_names, RB_COUNT(rung_names)};

static bool has_rungs(const rb_group *group) {
    return rb_input_to_compare(group, rungs) != NULL;
}

void rb_add_ladder_figure(rb_figures *figures) {
    const rb_group *group = rb_main_group(figures->device->groups, has_rungs);
    if (!group) {
        return;
    }
    const rb_input_rows *input = rb_input_to_compare(group, rungs);
    rb_dot_plot plot = {"Bandwidth (GB/s)"};
    for (size_t i = 0; i < rungs.count; i++) {
        rb_dot_line *bar = add_bar(figures, &plot, input, rungs.items[i]);
        if (bar && plot.count > 1) {
            bar->text = rb_text("%s, step %s", bar->text,
                                rb_ratio_text(bar->items->value / bar[-1].items->value).text);
        }
    }
    const size_t climbed = plot.count;
    const char *const others[] = {rb_baseline_name(group->first), "onepass",
                                  rb_ceiling_name(group->first)};
    for (size_t i = 0; i < RB_COUNT(others); i++) {
        if (add_bar(figures, &plot, input, others[i])) {
            plot.items[climbed].apart = true;
        }
    }
    const rb_figure figure = {
        "ladder", "The optimisation ladder", rb_subtitle_at(input->first, 0),
        "Each rung adds one idea to the one above it; the step is its speed over "
        "that rung's. The bars below the gap are there for scale."};
    if (climbed > 1) {
        rb_draw_dot_plot(rb_add_figure(figures, figure), &plot);
    }
}
