/* Each strategy's speed on a list of tensors, or of reductions by key. */
#include "report/draw/dot_plot.h"
#include "report/figures/choice.h"

enum { MOST_LINES = 64, WEAKEST_LINES = 40, LEAST_FOR_SPREAD = 12 };

/* By key, each rival has a variant for each way to call it. */
enum { MOST_STRATEGIES = 12, MOST_KEYED_STRATEGIES = 20 };

/* What the figures of one mode share. */
typedef struct content {
    rb_inputs inputs;
    unsigned columns;      /* to name on each line; the others are the same in all */
    rb_strings strategies; /* the first is the subject: a plug-in, or else the leader */
    bool as_share;         /* of the ceiling; bandwidth where over a tenth of the inputs lack one */
    const char *axis_label, *subtitle, *noun;
} content;

/* Whether the input has results, but nothing to set them against. */
static bool lacks_ceiling(const rb_input_rows *input) {
    RB_EACH(row, input->rows) {
        if (rb_row_is_result(row)) {
            return isnan(rb_ceiling_time(input->group, row));
        }
    }
    return false;
}

static content content_of(const rb_figures *figures, rb_inputs inputs, const char *noun) {
    size_t lacking = 0;
    RB_EACH(input, inputs) {
        lacking += lacks_ceiling(input);
    }
    const bool as_share = 10 * lacking <= inputs.count;
    const unsigned columns = rb_columns_to_name(inputs);
    const rb_strings ranked = rb_plug_ins_first(figures, rb_ranked_strategies(inputs), SIZE_MAX);
    const size_t most =
        rb_row_is_keyed(inputs.items[0]->first) ? MOST_KEYED_STRATEGIES : MOST_STRATEGIES;
    return (content){inputs,
                     columns,
                     rb_first_names_and(ranked, most, ""),
                     as_share,
                     as_share ? "Share of the ceiling (%)" : "Bandwidth (GB/s)",
                     rb_subtitle(inputs.items[0]->first, columns),
                     noun};
}

/* NaN for a row without one. */
static double value_of(const content *shown, const rb_input_rows *input, const rb_row *row) {
    const double value = !rb_row_is_result(row) ? NAN
                         : shown->as_share      ? 100 * rb_ceiling_share(input->group, row)
                                                : row->gb_per_s;
    return rb_scale_holds(RB_SCALE_RATIO, value) ? value : NAN;
}

static rb_dot_line line_of(const rb_figures *figures, const content *shown,
                           const rb_input_rows *input) {
    rb_dot_line line = {rb_input_name(input->first, shown->columns), "no usable result"};
    const rb_match win = rb_winning_match(input, rb_report_rules());
    if (win.own) {
        line.text = RB_JOIN(", ", rb_variant_name(win.own), rb_time_text(win.own->time_us).text,
                            win.rival ? rb_ratio_text(rb_match_speed(&win)).text : "");
    }
    for (size_t i = 0; i < shown->strategies.count; i++) {
        const rb_row *row = rb_strategy_row(input->rows, shown->strategies.items[i]);
        const double value = value_of(shown, input, row);
        if (!isnan(value)) {
            RB_ADD(&line, (rb_dot){value, rb_strategy_style(&figures->palette, row->strategy),
                                   rb_warnings_of(row), .has_bar = i == 0});
        }
    }
    return line;
}

/* The inputs from the strategy's worst up. Where it has no usable time, its value is 0. */
static const rb_score *worst_first(const content *shown, const char *strategy) {
    rb_scores scores = {0};
    for (size_t i = 0; i < shown->inputs.count; i++) {
        const rb_row *row = rb_strategy_row(shown->inputs.items[i]->rows, strategy);
        RB_ADD(&scores, (rb_score){i, rb_row_may_win(row)
                                          ? fmax(0, value_of(shown, shown->inputs.items[i], row))
                                          : 0});
    }
    RB_SORT(scores, rb_lowest_score_first);
    return scores.items;
}

static void add_lines(rb_figures *figures, const content *shown, const char *name) {
    rb_dot_plot plot = {shown->axis_label, "Fastest, its time and its lead",
                        shown->as_share ? 100 : 0};
    const rb_inputs inputs = shown->inputs;
    const char *subject = shown->strategies.items[0];
    const bool all_fit = inputs.count <= MOST_LINES;
    const rb_score *sorted = worst_first(shown, subject);
    for (size_t i = 0; i < (all_fit ? inputs.count : WEAKEST_LINES); i++) {
        RB_ADD(&plot, line_of(figures, shown, inputs.items[all_fit ? i : sorted[i].index]));
        plot.items[i].apart =
            all_fit && i > 0 &&
            strcmp(inputs.items[i]->first->op, inputs.items[i - 1]->first->op) != 0;
    }
    for (size_t i = 0; i < shown->strategies.count; i++) {
        rb_keyed_style(figures, &plot.key, shown->strategies.items[i]);
        if (rb_row_is_keyed(inputs.items[0]->first)) {
            rb_mark_if_bits_vary(&plot.key.items[i], inputs);
        }
    }
    const char *title = all_fit ? rb_text("Speed on each %s", shown->noun)
                                : rb_text("The worst %zu of %zu %ss for %s", plot.count,
                                          inputs.count, shown->noun, subject);
    const char *caption = rb_text(
        "Further right is better. One line a case and one marker a strategy; the bar is %s's. On "
        "the right is the fastest that is accurate, with its speed against the next. %sA ring "
        "marks an inaccurate result, and a box one that is " RB_DOUBT_LABEL ".",
        subject,
        shown->as_share ? "The dashed line is that case's own ceiling: code that only moves its "
                          "bytes. A case without one has no markers. "
                        : "");
    rb_draw_dot_plot(rb_add_figure(figures, (rb_figure){name, title, shown->subtitle, caption}),
                     &plot);
}

static void add_spread(rb_figures *figures, const content *shown, const char *name) {
    rb_chart chart = {RB_SCALE_LINEAR, RB_SCALE_LINEAR,
                      "Tensors, from each strategy's best to its worst", shown->axis_label,
                      .scatter = true};
    rb_panel *panel = rb_add_panel(&chart, "");
    const size_t count = shown->inputs.count;
    RB_EACH(strategy, shown->strategies) {
        const rb_score *sorted = worst_first(shown, strategy);
        rb_curve curve = {{strategy, rb_strategy_style(&figures->palette, strategy)}};
        for (size_t left = count; left > 0 && sorted[left - 1].value > 0; left--) {
            RB_ADD(&curve, (rb_point){(double)(count - left + 1), sorted[left - 1].value});
        }
        if (curve.count > 0) {
            const double median =
                (curve.items[(curve.count - 1) / 2].y + curve.items[curve.count / 2].y) / 2;
            curve.label.detail = rb_text("median %s, worst %s", rb_unit_text(median, "").text,
                                         rb_unit_text(curve.items[curve.count - 1].y, "").text);
        }
        RB_ADD(panel, curve);
    }
    const rb_figure figure = {
        name, rb_text("Speed over %zu tensors", count), shown->subtitle,
        "Higher is better. Each strategy's results are sorted, so a point says on how many tensors "
        "it reaches that speed. A line that ends early has no accurate result for the others, and "
        "its median and worst leave those out."};
    rb_add_chart(figures, &chart, 2, figure);
}

static void add_figures(rb_figures *figures, bool keyed) {
    const rb_case_lists lists = rb_find_case_lists(figures->device, keyed);
    for (size_t i = 0; i < lists.count; i++) {
        const content shown = content_of(figures, lists.items[i], lists.noun);
        /* A mode from a file could be any text, and this becomes the name of a file. */
        const char *mode = shown.inputs.items[0]->first->mode;
        const size_t letters = strspn(mode, "abcdefghijklmnopqrstuvwxyz");
        const char *suffix = i == 0                          ? ""
                             : mode[letters] || letters > 20 ? rb_text("mode%zu", i + 1)
                                                             : mode;
        if (keyed) {
            rb_add_keyed_map(figures, shown.inputs, RB_JOIN("-", "keyed-winners", suffix));
            rb_add_bins_figure(figures, shown.inputs, RB_JOIN("-", "keyed-bins", suffix));
        }
        if (shown.strategies.count > 0) {
            add_lines(figures, &shown, RB_JOIN("-", keyed ? "keyed" : "tensors", suffix));
        }
        if (!keyed && shown.inputs.count >= LEAST_FOR_SPREAD) {
            add_spread(figures, &shown, RB_JOIN("-", "tensor-spread", suffix));
        }
        if (!keyed) {
            rb_add_tensor_map(figures, shown.inputs, RB_JOIN("-", "tensor-winners", suffix));
        }
    }
}

void rb_add_tensor_figures(rb_figures *figures) {
    add_figures(figures, false);
}

void rb_add_keyed_figures(rb_figures *figures) {
    add_figures(figures, true);
}
