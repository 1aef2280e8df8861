#include "report/figures/curves.h"

#include "analyze/cases/doubt.h"
#include "analyze/stats/ratio.h"

#include <stdlib.h>
#include <string.h>

rb_chart rb_size_chart(rb_metric metric) {
    static const struct {
        rb_scale scale;
        const char *label;
    } metrics[] = {
        [RB_BANDWIDTH] = {RB_SCALE_LINEAR, "Bandwidth (GB/s)"},
        [RB_LATENCY] = {RB_SCALE_TIME, "Time of one call"},
        [RB_SPEEDUP] = {RB_SCALE_RATIO, "Speed-up (higher is faster)"},
        [RB_ULP_ERROR] = {RB_SCALE_ULP, "Error (ULP)"},
    };
    return (rb_chart){.x_scale = RB_SCALE_COUNT,
                      .y_scale = metrics[metric].scale,
                      .x_label = "Array size (elements)",
                      .y_label = metrics[metric].label};
}

rb_panel *rb_add_size_panel(rb_chart *chart, const char *title, const rb_group *group) {
    rb_panel *panel = rb_add_panel(chart, title);
    for (size_t i = group->rows.count; i-- > 0 && panel->cache_at == 0;) {
        const rb_row *row = group->rows.items[i];
        if (row->n > 0 && row->bytes > 0 && row->cache_bytes > 0) {
            panel->cache_at = (double)row->n * (double)row->cache_bytes / (double)row->bytes;
            snprintf(panel->cache_label.text, sizeof panel->cache_label.text, "%s size: %.4g MiB",
                     strcmp(row->backend, "cpu") == 0 ? "cache" : "L2",
                     (double)row->cache_bytes / (1 << 20));
        }
    }
    return panel;
}

rb_curve *rb_add_curve(const rb_figures *figures, rb_panel *panel, const char *strategy) {
    RB_APPEND(panel, (rb_curve){.name = rb_phrase_of("%s", strategy),
                                .style = rb_strategy_style(&figures->palette, strategy)});
    return &panel->items[panel->count - 1];
}

static rb_point speedup_of(const rb_group *group, const rb_row *row) {
    const rb_row *baseline = rb_paired_row(group, row, rb_baseline_name(row));
    rb_point point = {.y = baseline ? baseline->time_us / row->time_us : NAN};
    if (baseline && baseline != row) {
        const rb_ratio ratio = rb_ratio_of(baseline->round_us, row->round_us);
        point.low = ratio.low;
        point.high = ratio.high;
    }
    return point;
}

void rb_add_point(rb_curve *curve, rb_metric metric, double x, const rb_group *group,
                  const rb_row *row) {
    rb_point point = {.y = NAN};
    rb_short_text detail = {""};
    if (rb_row_has_time(row) && !rb_row_is_disturbed(row)) {
        switch (metric) {
        case RB_BANDWIDTH:
            point.y = row->gb_per_s;
            detail = rb_unit_text(point.y, " GB/s");
            break;
        case RB_LATENCY:
            point.y = row->time_us;
            detail = rb_time_text(point.y);
            break;
        case RB_SPEEDUP:
            point = speedup_of(group, row);
            detail = rb_ratio_text(point.y);
            break;
        case RB_ULP_ERROR: point.y = row->ulp_error; detail = rb_ulp_text(point.y);
        }
        point.ringed = row->status == RB_INACCURATE;
        point.doubted = rb_row_doubt(row) != NULL;
    }
    if (isfinite(point.y)) {
        curve->detail = detail;
    }
    point.x = x;
    /* A size that only other strategies were asked for is no gap in this line. */
    if (row) {
        RB_APPEND(curve, point);
    }
}

rb_curve *rb_add_size_curve(const rb_figures *figures, rb_panel *panel, rb_metric metric,
                            const rb_group *group, const char *strategy) {
    rb_curve *curve = rb_add_curve(figures, panel, strategy);
    const size_t stride = 1 + group->sizes.count / RB_MOST_POINTS;
    for (size_t i = (group->sizes.count - 1) % stride; i < group->sizes.count; i += stride) {
        const rb_row_list size = group->sizes.items[i];
        rb_add_point(curve, metric, (double)size.items[0]->n, group,
                     rb_strategy_row(size, strategy));
    }
    return curve;
}

void rb_add_size_curves(const rb_figures *figures, rb_panel *panel, rb_metric metric,
                        const rb_group *group, rb_strings strategies) {
    for (size_t i = 0; i < strategies.count; i++) {
        rb_add_size_curve(figures, panel, metric, group, strategies.items[i]);
    }
}

static void add_paper_peak(rb_panel *panel, const rb_group *group) {
    const double peak = group->first->peak_gb_per_s;
    rb_curve line = {rb_phrase_of("peak on paper"),
                     rb_unit_text(peak, " GB/s"),
                     {RB_FAINT, RB_NO_MARKER, RB_THIN}};
    for (size_t i = 0; i < group->sizes.count && peak > 0; i++) {
        RB_APPEND(&line, (rb_point){(double)group->sizes.items[i].items[0]->n, peak});
    }
    RB_APPEND(panel, line);
}

/* Where every bandwidth is near zero, only a ratio shows who leads. Every version of the baseline
 * is there, so that a lead over an old one does not pass for a lead over the library. */
static rb_chart leader_against_baseline(const rb_figures *figures, const rb_group *group,
                                        rb_strings ranked) {
    const char *baseline = rb_baseline_name(group->first);
    rb_chart strip = rb_size_chart(RB_SPEEDUP);
    rb_panel *panel = rb_add_size_panel(&strip, "", group);
    panel->cache_label = (rb_short_text){""};
    const size_t leader = ranked.count > 0 && strcmp(ranked.items[0], baseline) == 0;
    if (leader < ranked.count && !rb_is_doubted(group, ranked.items[leader])) {
        rb_curve *curve =
            rb_add_size_curve(figures, panel, RB_SPEEDUP, group, ranked.items[leader]);
        curve->style.stroke = leader == 0 ? RB_BOLD : RB_PLAIN;
        rb_best_range span = {.least_speedup = NAN, .most_speedup = NAN};
        for (size_t i = 0; i < curve->count; i++) {
            span.least_speedup = fmin(span.least_speedup, curve->items[i].y);
            span.most_speedup = fmax(span.most_speedup, curve->items[i].y);
        }
        curve->detail = rb_speedup_text(&span);
        rb_add_size_curve(figures, panel, RB_SPEEDUP, group, baseline)->detail =
            (rb_short_text){""};
        for (size_t i = leader + 1; i < ranked.count; i++) {
            const char *rival = ranked.items[i];
            if (rb_is_version_of(rival, baseline) && strcmp(rival, baseline) != 0) {
                rb_add_size_curve(figures, panel, RB_SPEEDUP, group, rival)->detail =
                    (rb_short_text){""};
            }
        }
    }
    return strip;
}

void rb_add_bandwidth_figure(rb_figures *figures, const rb_device_results *device,
                             const rb_group *group, const char *name, const char *title) {
    rb_chart chart = rb_size_chart(RB_BANDWIDTH);
    rb_panel *panel = rb_add_size_panel(&chart, "", group);
    const rb_strings featured = rb_featured_strategies(figures, rb_ranked_in(group));
    rb_add_size_curves(figures, panel, RB_BANDWIDTH, group, featured);
    if (featured.count > 0 && !rb_is_doubted(group, featured.items[0])) {
        panel->items[0].style.stroke = RB_BOLD;
    }
    rb_chart strip = leader_against_baseline(figures, group, featured);
    const rb_phrase strip_label = rb_phrase_of("Speed against %s", rb_baseline_title(group->first));
    strip.y_label = strip_label.text;
    chart.strip = rb_chart_has_points(&strip, 2) ? &strip : NULL;
    free(featured.items);
    rb_add_size_curve(figures, panel, RB_BANDWIDTH, group, rb_ceiling_name(group->first));
    add_paper_peak(panel, group);
    const rb_phrase subtitle = rb_subtitle(group->first, RB_BY_ALL);
    const rb_phrase caption = rb_phrase_of(
        "Higher is better. Plug-ins, leaders and baselines, each with its own launch shape and its "
        "value at the largest size. The dashed line is %s, measured code that only moves the "
        "data. Inputs in the shaded part would fit in the cache, but only hot and chained modes "
        "leave them there.%s",
        rb_ceiling_name(group->first),
        chart.strip ? " The lower panel has the best plug-in, or else the baseline's best rival, "
                      "as a ratio."
                    : "");
    rb_add_chart(figures, &(rb_figure){device, name, title, subtitle.text, caption.text}, &chart,
                 2);
    rb_chart_free(&strip);
}
