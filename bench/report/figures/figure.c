#include "report/figures/figure.h"

rb_canvas *rb_add_figure(rb_figures *figures, rb_figure figure) {
    figure.name = RB_JOIN("", figures->device ? figures->device->prefix : "", figure.name);
    figure.canvas = rb_canvas_new(figure.title, figure.subtitle);
    RB_ADD(figures, figure);
    return figure.canvas;
}

void rb_add_chart(rb_figures *figures, const rb_chart *chart, size_t least_points,
                  rb_figure figure) {
    if (rb_chart_has_points(chart, least_points)) {
        rb_draw_chart(rb_add_figure(figures, figure), chart);
    }
}

const char *rb_numbered_name(const char *name, size_t index) {
    return index ? rb_text("%s-%zu", name, index + 1) : name;
}

rb_style rb_keyed_style(const rb_figures *figures, rb_key *key, const char *strategy) {
    rb_style style = rb_strategy_style(&figures->palette, strategy);
    style.stroke = RB_HAIR;
    rb_key_add(key, (rb_key_entry){strategy, style});
    return style;
}

bool rb_bits_may_vary(rb_inputs inputs, const char *strategy) {
    bool varies = false;
    RB_EACH(input, inputs) {
        const rb_row *row = rb_strategy_row(input->rows, strategy);
        varies |= rb_row_is_result(row) && !rb_row_is_deterministic(row);
    }
    return varies;
}

void rb_mark_if_bits_vary(rb_key_entry *entry, rb_inputs inputs) {
    if (rb_bits_may_vary(inputs, entry->name)) {
        entry->name = rb_text("%s (bits may vary)", rb_shortened(RB_BODY, 150, entry->name));
        entry->style.stroke = entry->style.stroke == RB_HAIR ? RB_HAIR : RB_DOTTED;
    }
}

rb_warnings rb_warnings_of(const rb_row *row) {
    return (rb_warnings){row->status == RB_INACCURATE, rb_row_doubt(row) != NULL};
}

const char *rb_variant_name(const rb_row *row) {
    return RB_JOIN(" ", row->strategy, rb_wrapped("(", row->params, ")"));
}

const char *rb_subtitle(const rb_row *row, unsigned vary) {
    return RB_JOIN(" · ", rb_shortened(RB_BODY, 380, row->device),
                   rb_group_name(row, ~(vary | RB_BY_DEVICE | RB_BY_MODE)),
                   vary & RB_BY_MODE ? "" : rb_text("%s mode", row->mode));
}

const char *rb_subtitle_at(const rb_row *row, unsigned vary) {
    return rb_text("%s · %s elements", rb_subtitle(row, vary), rb_count_text(row->n).text);
}

const char *rb_baseline_title(const rb_row *row) {
    return strcmp(rb_baseline_name(row), "cub") == 0 ? "CUB" : rb_baseline_name(row);
}
