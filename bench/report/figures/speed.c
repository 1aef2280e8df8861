/* Bandwidth, latency and speed-up against size; and modes and devices side by side. */
#include "analyze/rank/best.h"
#include "report/figures/curves.h"

enum { MOST_PANELS = 48, MOST_MODES = 6 };

static rb_strings with_ceiling(rb_strings strategies, const rb_group *group) {
    return rb_names_and(strategies, rb_ceiling_name(group->first));
}

/* Where every bandwidth is near zero, only a ratio shows who leads. Every version of the baseline
 * is there, so that a lead over an old one does not pass for a lead over the library. */
static rb_chart leader_against_baseline(const rb_figures *figures, const rb_group *group,
                                        rb_strings ranked) {
    const char *baseline = rb_baseline_name(group->first);
    rb_lines strip = rb_lines_of(figures, RB_SPEEDUP);
    strip.chart.y_label = rb_text("Speed against %s", rb_baseline_title(group->first));
    const size_t leader = ranked.count > 0 && strcmp(ranked.items[0], baseline) == 0;
    if (leader == ranked.count || rb_is_doubted(group, ranked.items[leader])) {
        return strip.chart;
    }
    rb_strings shown = rb_names_and(RB_STRINGS(ranked.items[leader]), baseline);
    RB_EACH(strategy, ranked) {
        rb_add_once(&shown, rb_is_version_of(strategy, baseline) ? strategy : "");
    }
    rb_curve *curves = rb_add_lines(&strip, "", group->inputs, shown)->items;
    double least = NAN, most = NAN;
    for (size_t i = 0; i < curves->count; i++) {
        least = fmin(least, curves->items[i].y);
        most = fmax(most, curves->items[i].y);
    }
    curves->label.style.stroke = leader == 0 ? RB_BOLD : RB_PLAIN;
    for (size_t i = 0; i < shown.count; i++) {
        curves[i].label.detail = i ? "" : rb_speedup_text(least, most);
    }
    return strip.chart;
}

void rb_add_bandwidth_figure(rb_figures *figures, const rb_group *group, const char *name,
                             const char *title) {
    rb_lines lines = rb_lines_of(figures, RB_BANDWIDTH);
    const rb_strings featured = rb_featured_strategies(figures, group->inputs);
    rb_panel *panel = rb_add_lines(&lines, "", group->inputs, with_ceiling(featured, group));
    if (featured.count > 0 && !rb_is_doubted(group, featured.items[0])) {
        panel->items[0].label.style.stroke = RB_BOLD;
    }
    const double peak = group->first->peak_gb_per_s;
    rb_curve paper = {{"peak on paper",
                       {RB_FAINT, RB_NO_MARKER, RB_THIN},
                       rb_text("%s", rb_unit_text(peak, " GB/s").text)}};
    for (size_t i = 0; i < group->inputs.count && peak > 0; i++) {
        RB_ADD(&paper, (rb_point){(double)group->inputs.items[i]->first->n, peak});
    }
    RB_ADD(panel, paper);
    const rb_chart strip = leader_against_baseline(figures, group, featured);
    lines.chart.strip = rb_chart_has_points(&strip, 2) ? &strip : NULL;
    const char *caption = rb_text(
        "Higher is better. Plug-ins, leaders and baselines, each with its own launch shape and its "
        "value at the largest size. The dashed line is %s, measured code that only moves the "
        "data. Inputs in the shaded part would fit in the cache, but only hot and chained modes "
        "leave them there.%s",
        rb_ceiling_name(group->first),
        lines.chart.strip ? " The lower panel has the best plug-in, or else the baseline's best "
                            "rival, as a ratio."
                          : "");
    rb_add_chart(figures, &lines.chart, 2,
                 (rb_figure){name, title, rb_subtitle(group->first, 0), caption});
}

static void add_latency(rb_figures *figures, rb_strings featured) {
    const rb_group *cold = rb_in_mode(figures->device, "cold");
    const rb_group *group = cold && cold->inputs.count > 1 ? cold : figures->device->main_group;
    rb_lines lines = rb_lines_of(figures, RB_LATENCY);
    rb_add_lines(&lines, "", group->inputs,
                 rb_names_and(with_ceiling(featured, group), "launch-floor"));
    const rb_figure figure = {"latency", "Latency against size", rb_subtitle(group->first, 0),
                              "Lower is better, and both axes are logarithmic. Where a line is "
                              "flat, launching costs more than reading; where it climbs, memory "
                              "sets the pace. The dotted line is a call that does nothing."};
    rb_add_chart(figures, &lines.chart, 2, figure);
}

static void add_speedup(rb_figures *figures, const rb_group *group, const char *name) {
    const char *baseline = rb_baseline_name(group->first);
    /* Slow strategies would stretch the axis until the leaders' intervals vanish. */
    const rb_strings featured = rb_featured_strategies(figures, group->inputs);
    rb_strings fast = {0}, slow = {0};
    RB_EACH(strategy, featured) {
        bool is_slow = false;
        for (size_t j = 0; j < group->inputs.count && fast.count > 0; j++) {
            const rb_row *row = rb_strategy_row(group->inputs.items[j]->rows, strategy);
            is_slow |= row && rb_speedup(group, row) < 0.25;
        }
        rb_add_once(is_slow ? &slow : &fast, strcmp(strategy, baseline) != 0 ? strategy : "");
    }
    rb_lines lines = rb_lines_of(figures, RB_SPEEDUP), strip = lines;
    rb_add_lines(&lines, "", group->inputs,
                 fast.count ? with_ceiling(rb_names_and(fast, baseline), group) : fast);
    rb_add_lines(&strip, "", group->inputs, slow);
    strip.chart.y_label = "The same, for those that fall far behind";
    lines.chart.strip = &strip.chart;
    const rb_figure figure = {
        name, rb_text("Speed-up over %s", rb_baseline_title(group->first)),
        rb_subtitle(group->first, 0),
        "Above 1× is faster than the baseline. Upright bars are 95% intervals, from the spread "
        "between rounds: one that crosses 1× shows no difference. The dashed line is how much room "
        "there was. A runner-up that falls below 0.25× goes in a lower panel."};
    rb_add_chart(figures, &lines.chart, 2, figure);
}

static void add_every_strategy(rb_figures *figures, const rb_group *group, rb_strings ranked) {
    rb_lines lines = rb_lines_of(figures, RB_BANDWIDTH);
    for (size_t i = 0; i < ranked.count && i < MOST_PANELS; i++) {
        const rb_strings shown = RB_STRINGS(ranked.items[i], rb_baseline_name(group->first),
                                            rb_ceiling_name(group->first));
        rb_curve *curves = rb_add_lines(&lines, ranked.items[i], group->inputs, shown)->items;
        curves[0].label.name = "";
        curves[1].label.style = (rb_style){rb_blend(curves[1].label.style.colour, RB_WHITE, 0.45),
                                           RB_NO_MARKER, RB_THIN};
    }
    const rb_figure figure = {
        "bandwidth-all", "Bandwidth of every strategy", rb_subtitle(group->first, 0),
        "One panel a strategy, the best first, all on the same axes. The thin "
        "line is the baseline and the dashed one the ceiling."};
    rb_add_chart(figures, &lines.chart, 2, figure);
}

static void add_modes(rb_figures *figures, const rb_group *like, rb_strings featured) {
    /* Small panels take few lines, and plug-ins must leave room for their rivals. */
    const rb_strings shown = rb_first_names_and(rb_plug_ins_first(figures, featured, 2), 5,
                                                rb_ceiling_name(like->first));
    const rb_groups modes =
        rb_similar_groups(figures->device->groups, like->first, RB_BY_MODE, MOST_MODES);
    rb_lines lines = rb_lines_of(figures, RB_BANDWIDTH);
    for (size_t i = 0; i < modes.count && modes.count > 1; i++) {
        rb_add_lines(&lines, modes.items[i].first->mode, modes.items[i].inputs, shown);
    }
    const rb_figure figure = {
        "modes", "The timing modes side by side", rb_subtitle(like->first, RB_BY_MODE),
        "The same calls, timed differently. cold: one call, with the cache emptied. chained: what "
        "one call adds to a graph in which an ordinary kernel has just written its input, which "
        "may still be in the cache. steady: calls back to back, on data that is not in the cache. "
        "hot: the same, on data that stays there. dirty: one call after a memset has filled the "
        "cache. host: until the result is in host memory. Go by the one that is most like your "
        "program."};
    rb_add_chart(figures, &lines.chart, 1, figure);
}

void rb_add_speed_figures(rb_figures *figures) {
    const rb_group *group = figures->device->main_group;
    /* At one size, these would only repeat a line of a list's figure. */
    if (group->inputs.count == 1 && rb_has_only_lists(figures->device)) {
        return;
    }
    const rb_strings ranked = rb_ranked_strategies(group->inputs);
    const rb_strings featured = rb_featured_strategies(figures, group->inputs);
    rb_add_bandwidth_figure(figures, group, "bandwidth", "Bandwidth against size");
    add_latency(figures, featured);
    add_speedup(figures, group, "speedup");
    const rb_groups sides = rb_side_groups(figures->device);
    RB_EACH_AT(side, sides) {
        add_speedup(figures, side, rb_text("speedup-%s", side->first->mode));
    }
    add_modes(figures, group, featured);
    rb_add_ranking_figure(figures, group, "ranking", "Every strategy at one size");
    if (ranked.count > featured.count) {
        add_every_strategy(figures, group, ranked);
    }
}

void rb_add_devices_figure(rb_figures *figures, const rb_device_results *devices, size_t count) {
    const rb_row *like = devices->main_group->first;
    rb_lines lines = rb_lines_of(figures, RB_BANDWIDTH);
    for (size_t i = 0; i < count; i++) {
        const rb_group *group = rb_similar_groups(devices[i].groups, like, RB_BY_DEVICE, 1).items;
        if (group) {
            rb_add_lines(&lines, devices[i].name, group->inputs,
                         with_ceiling(rb_featured_strategies(figures, group->inputs), group));
        }
    }
    const rb_figure figure = {
        "devices", "Devices side by side", rb_group_name(like, ~(unsigned)RB_BY_DEVICE),
        "The same work on the same axes, each device with its own leaders and "
        "ceiling. Inputs in the shaded part would fit in its cache."};
    rb_add_chart(figures, &lines.chart, lines.chart.count > 1 ? 1 : SIZE_MAX, figure);
}
