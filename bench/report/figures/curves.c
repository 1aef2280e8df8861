#include "report/figures/curves.h"

#include "analyze/stats/ratio.h"

rb_lines rb_lines_of(const rb_figures *figures, rb_metric metric) {
    static const struct {
        rb_scale scale;
        const char *label;
    } metrics[] = {
        [RB_BANDWIDTH] = {RB_SCALE_LINEAR, "Bandwidth (GB/s)"},
        [RB_LATENCY] = {RB_SCALE_TIME, "Time of one call"},
        [RB_SPEEDUP] = {RB_SCALE_RATIO, "Speed-up (higher is faster)"},
        [RB_ULP_ERROR] = {RB_SCALE_ULP, "Error (ULP)"},
    };
    const rb_chart chart = {RB_SCALE_COUNT, metrics[metric].scale, "Array size (elements)",
                            metrics[metric].label};
    return (rb_lines){chart, &figures->palette, metric};
}

static rb_point point_of(rb_metric metric, const rb_group *group, const rb_row *row) {
    if (!rb_row_has_time(row) || rb_row_is_disturbed(row)) {
        return (rb_point){.y = NAN};
    }
    const double values[] = {row->gb_per_s, row->time_us, rb_speedup(group, row), row->ulp_error};
    rb_point point = {.y = values[metric], .warnings = rb_warnings_of(row)};
    const rb_row *baseline = rb_paired_row(group, row, rb_baseline_name(row));
    if (metric == RB_SPEEDUP && baseline && baseline != row) {
        const rb_ratio ratio = rb_ratio_of(baseline->round_us, row->round_us);
        point.low = ratio.low;
        point.high = ratio.high;
    }
    return point;
}

static rb_curve curve_of(const rb_lines *lines, rb_inputs inputs, const char *strategy) {
    rb_curve curve = {{strategy, rb_strategy_style(lines->palette, strategy)}};
    double last = NAN;
    const size_t stride = 1 + inputs.count / RB_MOST_POINTS;
    for (size_t i = (inputs.count - 1) % stride; i < inputs.count; i += stride) {
        /* An input that only other strategies were asked for is no gap in this line. */
        const rb_row *row = rb_strategy_row(inputs.items[i]->rows, strategy);
        if (row) {
            rb_point point = point_of(lines->metric, inputs.items[i]->group, row);
            point.x = lines->x_of ? lines->x_of(row) : (double)row->n;
            last = isfinite(point.y) ? point.y : last;
            RB_ADD(&curve, point);
        }
    }
    const rb_short_text details[] = {rb_unit_text(last, " GB/s"), rb_time_text(last),
                                     rb_ratio_text(last), rb_ulp_text(last)};
    curve.label.detail = isnan(last) ? "" : rb_text("%s", details[lines->metric].text);
    return curve;
}

static void mark_cache(rb_panel *panel, rb_row_list rows) {
    for (size_t i = rows.count; i-- > 0 && panel->cache_at == 0;) {
        const rb_row *row = rows.items[i];
        if (row->n > 0 && row->bytes > 0 && row->cache_bytes > 0) {
            panel->cache_at = (double)row->n * (double)row->cache_bytes / (double)row->bytes;
            panel->cache_label =
                rb_text("%s size: %.4g MiB", strcmp(row->backend, "cpu") == 0 ? "cache" : "L2",
                        (double)row->cache_bytes / (1 << 20));
        }
    }
}

rb_panel *rb_add_lines(rb_lines *lines, const char *title, rb_inputs inputs,
                       rb_strings strategies) {
    rb_panel *panel = rb_add_panel(&lines->chart, title);
    if (!lines->x_of && lines->metric != RB_ULP_ERROR) {
        mark_cache(panel, inputs.items[0]->group->rows);
    }
    RB_EACH(strategy, strategies) {
        RB_ADD(panel, curve_of(lines, inputs, strategy));
    }
    return panel;
}
