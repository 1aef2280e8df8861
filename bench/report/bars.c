#include "report/bars.h"

#include "analyze/doubt.h"

#include <stdlib.h>

enum { PITCH = 24, THICKNESS = 16, MOST_BARS = 60 };

rb_bar *rb_add_bandwidth_bar(const rb_document *document, rb_bars *bars, rb_rows size,
                             const char *strategy) {
    const rb_row *row = rb_standing_row(size, strategy);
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
    RB_APPEND(bars, (rb_bar){rb_phrase_of("%s", strategy), text, row->gb_per_s,
                             rb_strategy_style(&document->strangers, strategy), flawed,
                             flawed && rb_row_doubt(row)});
    return &bars->items[bars->count - 1];
}

static double draw_bars(rb_canvas *canvas, const rb_bars *bars, const char *axis_label) {
    double most = 0, name_room = 0, text_room = 0;
    for (const rb_bar *bar = bars->items; bar < bars->items + bars->count; bar++) {
        most = fmax(most, bar->doubted ? 0 : bar->value);
        name_room = fmax(name_room, fmin(330, rb_text_width(RB_BODY, bar->name.text)));
        text_room = fmax(text_room, fmin(280, rb_text_width(RB_SMALL, bar->text.text)));
    }
    most = most > 0 ? most : bars->items->value;
    const double left = RB_MARGIN + name_room + 30;
    const double width = RB_CANVAS_WIDTH - RB_MARGIN - left - text_room;
    const rb_axis axis = rb_axis_for(RB_SCALE_LINEAR, 0, most, width / 60);
    double y = RB_BELOW_TITLE - PITCH / 2.0 + 4;
    for (const rb_bar *bar = bars->items; bar < bars->items + bars->count; bar++) {
        y += PITCH + (bar->apart ? 14 : 0);
        const double end = left + fmax(1, width * fmin(1, rb_axis_share(&axis, bar->value)));
        rb_draw_text(canvas, (rb_spot){left - 26, y}, RB_BODY, RB_RIGHT, RB_INK, name_room,
                     bar->name.text);
        rb_draw_marker(canvas, (rb_spot){left - 13, y}, bar->style.marker, 1.1, bar->style.colour);
        rb_draw_box(canvas, (rb_box){left, y - THICKNESS / 2.0, end, y + THICKNESS / 2.0},
                    rb_blend(bar->style.colour, RB_WHITE,
                             bar->doubted                     ? 0.85
                             : bar->style.stroke == RB_DASHED ? 0.55
                                                              : 0.1));
        rb_draw_text(canvas, (rb_spot){end + 7, y}, RB_SMALL, RB_LEFT,
                     bar->ringed ? RB_ALARM : RB_MUTED, text_room, bar->text.text);
    }
    y += PITCH - 6;
    rb_draw_line(canvas, (rb_spot){left, y}, (rb_spot){left + width, y}, RB_HAIR, RB_MUTED);
    for (size_t i = 0; i < axis.tick_count; i++) {
        const double x = left + width * rb_axis_share(&axis, axis.ticks[i]);
        rb_draw_x_tick(canvas, (rb_spot){x, y}, rb_tick_text(RB_SCALE_LINEAR, axis.ticks[i]).text);
    }
    rb_draw_text(canvas, (rb_spot){left + width / 2, y + 38}, RB_SMALL, RB_CENTRE, RB_INK, INFINITY,
                 axis_label);
    return y + 38 + RB_MARGIN;
}

void rb_publish_bars(rb_document *document, const rb_figure *figure, rb_bars *bars,
                     const char *axis_label) {
    if (bars->count >= 2) {
        rb_canvas *canvas = rb_canvas_new(figure->title, figure->subtitle);
        rb_publish(document, figure, canvas, draw_bars(canvas, bars, axis_label));
    }
    free(bars->items);
}

void rb_add_ranking_figure(rb_document *document, const rb_device *device,
                           const rb_workload *workload, const char *name, const char *title) {
    rb_rows size = rb_showcase_size(workload, NULL);
    if (size.count == 0) {
        return;
    }
    rb_bars bars = {0};
    rb_add_bandwidth_bar(document, &bars, size, rb_ceiling_name(workload->axes));
    const rb_strings ranked = rb_ranked_strategies((rb_sizes){&size, 1});
    for (size_t i = 0; i < ranked.count && i < MOST_BARS; i++) {
        rb_add_bandwidth_bar(document, &bars, size, ranked.items[i]);
    }
    free(ranked.items);
    const rb_phrase subtitle = rb_subtitle_at(size.items[0], RB_BY_ALL);
    const rb_figure figure = {device, name, title, subtitle.text,
                              "Longer is better. Each strategy has its own launch shape. The grey "
                              "bar is the ceiling: code that only moves the data. Inaccurate "
                              "and doubted results come last, however fast."};
    rb_publish_bars(document, &figure, &bars, "Bandwidth (GB/s)");
}
