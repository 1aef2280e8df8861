#include "report/figures/figure.h"

#include <stdlib.h>
#include <string.h>

rb_canvas *rb_add_figure(rb_figures *figures, const rb_figure *figure) {
    rb_canvas *canvas = rb_canvas_new(figure->title, figure->subtitle);
    const char *prefix = figure->device ? figure->device->prefix.text : "";
    RB_APPEND(figures, (rb_drawing){rb_phrase_of("%s%s", prefix, figure->name),
                                    rb_phrase_of("%s. %s", figure->title, figure->subtitle),
                                    rb_phrase_of("%s", figure->caption), canvas});
    return canvas;
}

void rb_add_chart(rb_figures *figures, const rb_figure *figure, rb_chart *chart,
                  size_t least_points) {
    if (rb_chart_has_points(chart, least_points)) {
        rb_draw_chart(rb_add_figure(figures, figure), chart);
    }
    rb_chart_free(chart);
}

rb_style rb_keyed_style(const rb_figures *figures, rb_key *key, const char *strategy) {
    rb_style style = rb_strategy_style(&figures->palette, strategy);
    style.stroke = RB_HAIR;
    rb_key_add(key, (rb_key_entry){rb_phrase_of("%s", strategy), .style = style});
    return style;
}

rb_phrase rb_group_phrase(const rb_row *row, unsigned columns) {
    char *name = rb_group_name(row, columns);
    const rb_phrase phrase = rb_phrase_of("%s", name);
    free(name);
    return phrase;
}

rb_phrase rb_variant_phrase(const rb_row *row) {
    return *row->params ? rb_phrase_of("%s (%s)", row->strategy, row->params)
                        : rb_phrase_of("%s", row->strategy);
}

rb_phrase rb_subtitle(const rb_row *row, unsigned columns) {
    const rb_phrase work = rb_group_phrase(row, columns & ~(unsigned)RB_BY_MODE);
    const bool with_mode = columns & RB_BY_MODE;
    return rb_phrase_of("%s%s%s%s%s%s", rb_shortened(row->device, 48).text,
                        *row->device && *work.text ? " · " : "", work.text, with_mode ? " · " : "",
                        with_mode ? row->mode : "", with_mode ? " mode" : "");
}

rb_phrase rb_subtitle_at(const rb_row *row, unsigned columns) {
    return rb_phrase_of("%s · %s elements", rb_subtitle(row, columns).text,
                        rb_count_text(row->n).text);
}

const char *rb_baseline_title(const rb_row *row) {
    return strcmp(rb_baseline_name(row), "cub") == 0 ? "CUB" : rb_baseline_name(row);
}
