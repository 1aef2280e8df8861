/* Rounding error against time and against size. */
#include "report/curves.h"

#include <stdlib.h>

enum { MOST_POINTS = 40, MOST_PANELS = 9, SLOWEST_SHOWN = 12 };

static bool has_error(const rb_row *row) {
    return rb_row_has_time(row) && row->status != RB_LIMIT &&
           rb_scale_holds(RB_SCALE_ULP, row->ulp_error);
}

static bool has_rounding(const rb_workload *workload) {
    bool found = false;
    for (size_t i = 0; i < workload->rows.count; i++) {
        found |= has_error(workload->rows.items[i]) && workload->rows.items[i]->ulp_error > 0;
    }
    return found;
}

static int by_time(const void *first, const void *second) {
    const rb_point *a = ((const rb_curve *)first)->items, *b = ((const rb_curve *)second)->items;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->y > b->y) - (a->y < b->y);
}

/* Steps down at each accurate point that has less error than all faster ones, and names those. */
static void add_front(rb_panel *panel) {
    qsort(panel->items, panel->count, sizeof *panel->items, by_time);
    rb_curve front = {rb_phrase_of("Pareto front"), .style = {RB_MUTED, RB_NO_MARKER, RB_DASHED}};
    double least = INFINITY, slowest = 0;
    for (size_t i = 0; i < panel->count; i++) {
        const rb_point point = panel->items[i].items[0];
        if (point.y < least && !point.ringed) {
            RB_APPEND(&front, (rb_point){point.x, isinf(least) ? point.y : least});
            RB_APPEND(&front, point);
            least = point.y;
            panel->items[i].name =
                rb_phrase_of("%s *", rb_shortened(panel->items[i].name.text, 21).text);
        } else if (point.x > SLOWEST_SHOWN * panel->items[0].items->x) {
            /* It would squeeze all the others into a corner. */
            panel->items[i].name =
                rb_phrase_of("%s →", rb_shortened(panel->items[i].name.text, 21).text);
            panel->items[i].count = 0;
            continue;
        }
        slowest = point.x;
    }
    RB_APPEND(&front, (rb_point){slowest, least});
    RB_APPEND(panel, front);
}

static void add_error_against_time(rb_document *document, const rb_device *device,
                                   const rb_workload *workload) {
    rb_rows size = rb_showcase_size(workload, NULL);
    const rb_strings ranked = rb_ranked_strategies((rb_sizes){&size, 1});
    rb_chart chart = {RB_SCALE_TIME, RB_SCALE_ULP, "Time of one call", "Error (ULP)",
                      .scatter = true};
    rb_panel *panel = rb_add_panel(&chart, "");
    for (size_t i = 0; i < ranked.count && i < MOST_POINTS; i++) {
        const rb_row *row = rb_standing_row(size, ranked.items[i]);
        if (has_error(row)) {
            rb_curve *curve = rb_add_curve(document, panel, row->strategy);
            rb_add_point(curve, RB_ULP_ERROR, row->time_us, workload, row);
            curve->style.stroke = RB_HAIR;
            snprintf(curve->detail.text, sizeof curve->detail.text, "%.20s, %.20s",
                     rb_time_text(row->time_us).text, rb_ulp_text(row->ulp_error).text);
        }
    }
    free(ranked.items);
    if (panel->count < 2) {
        rb_chart_free(&chart);
        return;
    }
    add_front(panel);
    const rb_phrase subtitle = rb_subtitle_at(size.items[0], RB_BY_ALL);
    const rb_figure figure = {
        device, "error-time", "Error against time", subtitle.text,
        "Lower left is better. A ULP is the gap between neighbouring floating-point values, so 0 "
        "is the correctly rounded answer. The key runs from fastest to slowest: * marks the Pareto "
        "front, which nothing beats on both counts, and → what is too slow to fit. These are the "
        "errors on one input, not bounds."};
    rb_publish_chart(document, &figure, &chart, 1);
}

/* The featured strategies, and the one that rounds worst. */
static rb_strings strategies_for_errors(const rb_workload *workload) {
    rb_strings shown = rb_featured_strategies(rb_ranked_in(workload));
    const rb_row *worst = NULL;
    for (size_t i = 0; i < workload->rows.count; i++) {
        const rb_row *row = workload->rows.items[i];
        worst = has_error(row) && (!worst || row->ulp_error > worst->ulp_error) ? row : worst;
    }
    rb_list_once(&shown, worst ? worst->strategy : "");
    return shown;
}

/* A panel for each kind of data. */
static void add_against_size(rb_document *document, const rb_device *device,
                             const rb_workload *like, rb_metric metric, rb_figure figure) {
    const rb_strings shown = strategies_for_errors(like);
    rb_chart chart = rb_size_chart(metric);
    for (const rb_workload *item = device->items; item < device->items + device->count; item++) {
        if (!(rb_differing_axes(item->axes, like->axes) & ~(unsigned)RB_BY_DATA) &&
            chart.count < MOST_PANELS) {
            rb_panel *panel = rb_add_panel(&chart, rb_workload_phrase(item->axes, RB_BY_DATA).text);
            rb_add_size_curves(document, panel, metric, item, shown);
        }
    }
    free(shown.items);
    const rb_phrase subtitle =
        rb_subtitle(like->axes, chart.count > 1 ? RB_BY_ALL & ~RB_BY_DATA : RB_BY_ALL);
    figure.subtitle = subtitle.text;
    rb_publish_chart(document, &figure, &chart,
                     metric == RB_ULP_ERROR || chart.count > 1 ? 2 : SIZE_MAX);
}

void rb_add_error_figures(rb_document *document, const rb_device *device) {
    const rb_workload *workload = rb_fullest_workload(device, has_rounding);
    if (!workload) {
        return;
    }
    add_error_against_time(document, device, workload);
    add_against_size(
        document, device, workload, RB_ULP_ERROR,
        (rb_figure){
            device, "error-size", "Error against size",
            .caption =
                "Lower is better; above 1 ULP the axis is logarithmic. The leaders, the baselines "
                "and the strategy that rounds worst. A line that climbs loses digits as the array "
                "grows."});
    add_against_size(document, device, workload, RB_BANDWIDTH,
                     (rb_figure){device, "data", "Bandwidth for each kind of data",
                                 .caption = "A line that differs between panels belongs to a "
                                            "strategy whose speed depends on the values."});
}
