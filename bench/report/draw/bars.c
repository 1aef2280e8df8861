#include "report/draw/bars.h"

#include "report/draw/axis.h"

#include <math.h>

enum { PITCH = 24, THICKNESS = 16 };

void rb_draw_bars(rb_canvas *canvas, const rb_bars *bars, const char *axis_label) {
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
        rb_draw_text(canvas, (rb_xy){left - 26, y}, RB_BODY, RB_RIGHT, RB_INK, name_room,
                     bar->name.text);
        rb_draw_marker(canvas, (rb_xy){left - 13, y}, bar->style.marker, 1.1, bar->style.colour);
        rb_draw_box(canvas, (rb_box){left, y - THICKNESS / 2.0, end, y + THICKNESS / 2.0},
                    rb_blend(bar->style.colour, RB_WHITE,
                             bar->doubted                     ? 0.85
                             : bar->style.stroke == RB_DASHED ? 0.55
                                                              : 0.1));
        rb_draw_text(canvas, (rb_xy){end + 7, y}, RB_SMALL, RB_LEFT,
                     bar->ringed ? RB_ALARM : RB_MUTED, text_room, bar->text.text);
    }
    y += PITCH - 6;
    rb_draw_line(canvas, (rb_xy){left, y}, (rb_xy){left + width, y}, RB_HAIR, RB_MUTED);
    for (size_t i = 0; i < axis.tick_count; i++) {
        const double x = left + width * rb_axis_share(&axis, axis.ticks[i]);
        rb_draw_x_tick(canvas, (rb_xy){x, y}, rb_tick_text(RB_SCALE_LINEAR, axis.ticks[i]).text);
    }
    rb_draw_text(canvas, (rb_xy){left + width / 2, y + 38}, RB_SMALL, RB_CENTRE, RB_INK, INFINITY,
                 axis_label);
    canvas->height = (int)(y + 38 + RB_MARGIN);
}
