/* Time against the number of bins, for reductions by key. */
#include "report/figures/curves.h"

enum { MOST_STRATEGIES = 20, MOST_PANELS = 9 };

/* 0 for inputs that differ only in their keys. */
static int sweep_order(const rb_row *a, const rb_row *b) {
    rb_row like = *b;
    like.keys = a->keys;
    return a->n != b->n ? RB_ORDER(a->n, b->n) : rb_group_order(a, &like);
}

static int by_sweep_and_keys(const void *first, const void *second) {
    const rb_row *a = (*(const rb_input_rows *const *)first)->first;
    const rb_row *b = (*(const rb_input_rows *const *)second)->first;
    int order = sweep_order(a, b);
    RB_THEN(order, rb_key_kind_order(rb_kind_of_keys(a), rb_kind_of_keys(b)));
    return order ? order : RB_ORDER(rb_bins(a), rb_bins(b));
}

/* The most inputs that differ only in their keys, and of equally many the largest. */
static rb_inputs longest_sweep(rb_inputs keyed) {
    rb_inputs inputs = {0}, longest = {0};
    RB_EACH(input, keyed) {
        if (rb_bins(input->first) > 0) {
            RB_ADD(&inputs, input);
        }
    }
    RB_SORT(inputs, by_sweep_and_keys);
    for (size_t start = 0, i = 0; i < inputs.count; i++) {
        start = sweep_order(inputs.items[start]->first, inputs.items[i]->first) ? i : start;
        if (i + 1 - start >= longest.count) {
            longest = (rb_inputs){inputs.items + start, i + 1 - start};
        }
    }
    return longest;
}

void rb_add_bins_figure(rb_figures *figures, rb_inputs keyed, const char *name) {
    const rb_inputs sweep = longest_sweep(keyed);
    if (sweep.count == 0) {
        return;
    }
    const rb_row *first = sweep.items[0]->first;
    const rb_strings shown =
        rb_first_names_and(rb_plug_ins_first(figures, rb_ranked_strategies(sweep), SIZE_MAX),
                           MOST_STRATEGIES, rb_ceiling_name(first));
    rb_lines lines = rb_lines_of(figures, RB_LATENCY);
    lines.x_of = rb_bin_count;
    lines.chart.x_label = "Bins";
    for (size_t start = 0, end = 0; start < sweep.count && lines.chart.count < MOST_PANELS;
         start = end) {
        const char *kind = rb_kind_of_keys(sweep.items[start]->first);
        while (end < sweep.count && strcmp(rb_kind_of_keys(sweep.items[end]->first), kind) == 0) {
            end++;
        }
        const rb_panel *panel = rb_add_lines(&lines, rb_text("%s keys", kind),
                                             (rb_inputs){sweep.items + start, end - start}, shown);
        RB_EACH_AT(curve, *panel) {
            rb_mark_if_bits_vary(&curve->label, sweep);
        }
    }
    const rb_figure figure = {
        name, "Time against the number of bins",
        RB_JOIN(" · ", rb_subtitle_at(first, RB_BY_KEYS),
                lines.chart.count == 1 ? lines.chart.items->title : ""),
        "Lower is better, and both axes are logarithmic. One panel a kind of keys, all on the same "
        "axes. A dotted line is a strategy that does not promise the same bits every run. The "
        "dashed line is code that only moves the data."};
    rb_add_chart(figures, &lines.chart, 2, figure);
}
