#include "report/draw/dot_plot.h"

#include "report/draw/axis.h"

#include <math.h>

enum { PITCH = 19, GAP = 8, MOST_NAME_ROOM = 380, MOST_TEXT_ROOM = 300 };

static void draw_dots(rb_canvas *canvas, const rb_dot_line *line, const rb_axis *axis, double y) {
    for (size_t i = line->count; i-- > 0;) {
        const rb_dot *dot = &line->items[i];
        const rb_xy at = {rb_place(axis, dot->value), y};
        if (dot->has_bar) {
            const bool is_pale = line->count > 1 || dot->warnings.doubted;
            rb_draw_box(canvas, (rb_box){axis->from, y - 6.5, at.x, y + 6.5},
                        rb_blend(dot->style.colour, RB_WHITE, is_pale ? 0.85 : 0.5));
        }
        rb_draw_marker(canvas, at, dot->style.marker, 1.1, dot->style.colour);
        rb_draw_warnings(canvas, at, 2, dot->warnings);
    }
}

void rb_draw_dot_plot(rb_canvas *canvas, const rb_dot_plot *plot) {
    double most = plot->mark, name_room = 0;
    double text_room = rb_text_width(RB_SMALL, plot->text_heading);
    RB_EACH_AT(line, *plot) {
        name_room = fmax(name_room, fmin(MOST_NAME_ROOM, rb_text_width(RB_SMALL, line->name)));
        text_room = fmax(text_room, fmin(MOST_TEXT_ROOM, rb_text_width(RB_SMALL, line->text)));
        RB_EACH_AT(dot, *line) {
            most = fmax(most, dot->warnings.doubted ? 0 : dot->value);
        }
    }
    const double top = rb_draw_key_across(canvas, plot->key, RB_BELOW_TITLE) + PITCH;
    const double text_left = RB_CANVAS_WIDTH - RB_MARGIN - text_room;
    rb_box box = {RB_MARGIN + name_room + 14, top, text_left - 14, top - PITCH / 2.0};
    rb_draw_label(canvas, (rb_xy){text_left, box.bottom}, RB_LEFT, plot->text_heading);
    const rb_axis axis = rb_axis_for(RB_SCALE_LINEAR, 0, most, box.left, box.right, 50);
    RB_EACH_AT(line, *plot) {
        box.bottom += PITCH + (line->apart ? GAP : 0);
        const double y = box.bottom;
        rb_draw_text(canvas, (rb_xy){RB_MARGIN, y}, RB_SMALL, RB_LEFT, RB_INK, name_room,
                     line->name);
        const bool is_bar = line->count == 1 && line->items->has_bar;
        const rb_xy guide = {is_bar ? rb_place(&axis, line->items->value) : box.left, y};
        rb_draw_line(canvas, guide, (rb_xy){box.right, y}, RB_HAIR, RB_GRID);
        draw_dots(canvas, line, &axis, y);
        rb_draw_text(canvas, (rb_xy){text_left, y}, RB_SMALL, RB_LEFT, RB_MUTED, text_room,
                     line->text);
    }
    box.bottom += PITCH - 6;
    RB_EACH(tick, axis.ticks) {
        const double x = rb_place(&axis, tick);
        rb_draw_line(canvas, (rb_xy){x, box.top}, (rb_xy){x, box.bottom}, RB_HAIR, RB_GRID);
    }
    if (plot->mark > 0) {
        const double x = rb_place(&axis, plot->mark);
        rb_draw_line(canvas, (rb_xy){x, box.top}, (rb_xy){x, box.bottom}, RB_DASHED, RB_MUTED);
    }
    rb_draw_x_axis(canvas, &axis, box);
    rb_draw_foot(canvas, box, plot->axis_label, NULL, "");
}
