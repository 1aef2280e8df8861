#include "report/figures/ranking.h"

#include "analyze/cases/doubt.h"
#include "report/draw/axis.h"

#include <stdlib.h>

enum { MOST_BARS = 60 };

rb_bar *rb_add_bandwidth_bar(const rb_figures *figures, rb_bars *bars, rb_row_list size,
                             const char *strategy) {
    const rb_row *row = rb_strategy_row(size, strategy);
    if (!rb_row_has_time(row) || rb_row_is_disturbed(row) ||
        !rb_scale_holds(RB_SCALE_RATIO, row->gb_per_s)) {
        return NULL;
    }
    const bool flawed = rb_row_is_result(row) && !rb_row_may_win(row);
    /* The reason takes the bandwidth's place, where both would not fit. */
    const rb_phrase text =
        flawed && rb_row_doubt(row)
            ? rb_phrase_of("%s, %s", rb_time_text(row->time_us).text, rb_row_doubt(row))
            : rb_phrase_of("%s, %s%s", rb_unit_text(row->gb_per_s, " GB/s").text,
                           rb_time_text(row->time_us).text, flawed ? ", inaccurate" : "");
    RB_APPEND(bars, (rb_bar){rb_variant_phrase(row), text, row->gb_per_s,
                             rb_strategy_style(&figures->palette, strategy), flawed,
                             flawed && rb_row_doubt(row)});
    return &bars->items[bars->count - 1];
}

void rb_add_bar_chart(rb_figures *figures, const rb_figure *figure, rb_bars *bars,
                      const char *axis_label) {
    if (bars->count >= 2) {
        rb_draw_bars(rb_add_figure(figures, figure), bars, axis_label);
    }
    free(bars->items);
}

void rb_add_ranking_figure(rb_figures *figures, const rb_device_results *device,
                           const rb_group *group, const char *name, const char *title) {
    rb_row_list size = rb_size_to_compare(group, NULL);
    if (size.count == 0) {
        return;
    }
    rb_bars bars = {0};
    rb_add_bandwidth_bar(figures, &bars, size, rb_ceiling_name(group->first));
    const rb_strings ranked = rb_ranked_strategies((rb_size_list){&size, 1});
    for (size_t i = 0; i < ranked.count && i < MOST_BARS; i++) {
        rb_add_bandwidth_bar(figures, &bars, size, ranked.items[i]);
    }
    free(ranked.items);
    const rb_phrase subtitle = rb_subtitle_at(size.items[0], RB_BY_ALL);
    const rb_figure figure = {device, name, title, subtitle.text,
                              "Longer is better. Each strategy has its own launch shape. The grey "
                              "bar is the ceiling: code that only moves the data. Inaccurate "
                              "and doubted results come last, however fast."};
    rb_add_bar_chart(figures, &figure, &bars, "Bandwidth (GB/s)");
}
