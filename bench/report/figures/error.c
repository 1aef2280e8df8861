/* Rounding error against time and against size. */
#include "report/figures/curves.h"

enum { MOST_POINTS = 40, MOST_PANELS = 9, LEAST_SHOWN = 8 };

static bool has_error(const rb_row *row) {
    return rb_row_is_result(row) && rb_scale_holds(RB_SCALE_ULP, row->ulp_error);
}

static const rb_row *least_accurate(const rb_group *group) {
    const rb_row *worst = NULL;
    RB_EACH(row, group->rows) {
        worst = has_error(row) && row->ulp_error > (worst ? worst->ulp_error : 0) ? row : worst;
    }
    return worst;
}

static bool has_rounding(const rb_group *group) {
    return least_accurate(group) != NULL;
}

static int by_time(const void *first, const void *second) {
    const rb_point *a = ((const rb_curve *)first)->items, *b = ((const rb_curve *)second)->items;
    return a->x != b->x ? RB_ORDER(a->x, b->x) : RB_ORDER(a->y, b->y);
}

/* Slower points would squeeze the contenders into a corner. The curves are in order of time. */
static double slowest_to_show(const rb_panel *panel) {
    size_t first = 0;
    while (first + 1 < panel->count && panel->items[first].items->warnings.doubted) {
        first++;
    }
    const double fastest = panel->items[first].items->x;
    const size_t last = (panel->count < LEAST_SHOWN ? panel->count : LEAST_SHOWN) - 1;
    return fmin(12 * fastest, fmax(1.5 * fastest, panel->items[last].items->x));
}

/* Steps down at each accurate point that has less error than all faster ones, and names those. */
static void add_front(rb_panel *panel) {
    RB_SORT(*panel, by_time);
    rb_curve front = {{"Pareto front", {RB_MUTED, RB_NO_MARKER, RB_DASHED}}};
    const double limit = slowest_to_show(panel);
    double least = INFINITY, slowest = 0;
    RB_EACH_AT(curve, *panel) {
        const rb_point point = curve->items[0];
        const char *name = rb_shortened(RB_BODY, 220, curve->label.name);
        if (point.y < least && !point.warnings.ringed && !point.warnings.doubted) {
            RB_ADD(&front, (rb_point){point.x, isinf(least) ? point.y : least});
            RB_ADD(&front, point);
            least = point.y;
            curve->label.name = rb_text("%s *", name);
        } else if (point.x > limit && !point.warnings.doubted) {
            curve->label.name = rb_text("%s →", name);
            curve->count = 0;
            continue;
        }
        slowest = point.x;
    }
    RB_ADD(&front, (rb_point){slowest, least});
    RB_ADD(panel, front);
}

/* On one input, 0 or 1 ULP is luck. These are all the inputs that the strategies can be compared
 * on: of any kind of data, and up to that size. */
static rb_inputs common_inputs(rb_groups kinds, int64_t n, rb_strings strategies) {
    const rb_inputs all = rb_list_inputs(kinds);
    rb_inputs inputs = {0};
    RB_EACH(input, all) {
        bool is_common = input->first->n <= n;
        RB_EACH(strategy, strategies) {
            is_common &= has_error(rb_strategy_row(input->rows, strategy));
        }
        if (is_common) {
            RB_ADD(&inputs, input);
        }
    }
    return inputs;
}

static rb_curve worst_error(const rb_figures *figures, const rb_row *row, rb_inputs inputs) {
    rb_point point = {.x = row->time_us, .warnings = rb_warnings_of(row)};
    RB_EACH(input, inputs) {
        const rb_row *other = rb_strategy_row(input->rows, row->strategy);
        point.y = fmax(point.y, other->ulp_error);
        point.warnings.ringed |= other->status == RB_INACCURATE;
    }
    rb_curve curve = {{row->strategy, rb_keyed_style(figures, &(rb_key){0}, row->strategy),
                       RB_JOIN(", ", rb_time_text(point.x).text, rb_ulp_text(point.y).text)}};
    RB_ADD(&curve, point);
    return curve;
}

static void add_error_against_time(rb_figures *figures, const rb_input_rows *input,
                                   rb_groups kinds) {
    const rb_strings ranked = rb_ranked_strategies((rb_inputs){&input, input != NULL});
    rb_strings shown = {0};
    for (size_t i = 0; i < ranked.count && shown.count < MOST_POINTS; i++) {
        rb_add_once(&shown, has_error(rb_strategy_row(input->rows, ranked.items[i]))
                                ? ranked.items[i]
                                : "");
    }
    if (shown.count < 2) {
        return;
    }
    const rb_inputs inputs = common_inputs(kinds, input->first->n, shown);
    rb_chart chart = {RB_SCALE_TIME, RB_SCALE_ULP, "Time of one call",
                      rb_text("Largest error (ULP) on %s up to that size",
                              rb_plural_text(inputs.count, "input").text),
                      .scatter = true};
    rb_panel *panel = rb_add_panel(&chart, "");
    RB_EACH(name, shown) {
        RB_ADD(panel, worst_error(figures, rb_strategy_row(input->rows, name), inputs));
    }
    add_front(panel);
    const rb_figure figure = {
        "error-time", "Error against time", rb_subtitle_at(input->first, 0),
        "Lower left is better. A ULP is the gap between neighbouring floating-point values, "
        "so 0 is the correctly rounded answer. The key runs from fastest to slowest: * marks "
        "the Pareto front, which nothing beats on both counts, and → what is too slow to fit. "
        "The errors are the largest on the inputs that all of these were run on, of any kind "
        "of data. They are not bounds."};
    rb_add_chart(figures, &chart, 1, figure);
}

void rb_add_error_figures(rb_figures *figures) {
    const rb_group *group = rb_main_group(figures->device->groups, has_rounding);
    if (!group) {
        return;
    }
    const rb_groups kinds =
        rb_similar_groups(figures->device->groups, group->first, RB_BY_DATA, SIZE_MAX);
    add_error_against_time(figures, rb_input_to_compare(group, (rb_strings){0}), kinds);

    /* Of the strategies that were run on other kinds of data too, if there are any. */
    rb_groups others = {0};
    RB_EACH_AT(kind, kinds) {
        if (kind->first != group->first || kinds.count == 1) {
            RB_ADD(&others, *kind);
        }
    }
    const rb_strings shown = rb_featured_strategies(figures, rb_list_inputs(others));
    rb_lines errors = rb_lines_of(figures, RB_ULP_ERROR),
             speeds = rb_lines_of(figures, RB_BANDWIDTH);
    for (size_t i = 0; i < kinds.count && i < MOST_PANELS; i++) {
        const char *title = rb_group_name(kinds.items[i].first, RB_BY_DATA);
        rb_add_lines(&errors, title, kinds.items[i].inputs,
                     rb_names_and(shown, least_accurate(group)->strategy));
        rb_add_lines(&speeds, title, kinds.items[i].inputs, shown);
    }
    const char *subtitle = rb_subtitle(group->first, kinds.count > 1 ? RB_BY_DATA : 0);
    rb_add_chart(
        figures, &errors.chart, 2,
        (rb_figure){
            "error-size", "Error against size", subtitle,
            "Lower is better; above 1 ULP the axis is logarithmic. The leaders, the baselines "
            "and the strategy that rounds worst. A line that climbs loses digits as the array "
            "grows."});
    rb_add_chart(figures, &speeds.chart, kinds.count > 1 ? 2 : SIZE_MAX,
                 (rb_figure){"data", "Bandwidth for each kind of data", subtitle,
                             "A line that differs between panels belongs to a strategy whose speed "
                             "depends on the values."});
}
