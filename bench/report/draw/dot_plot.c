#include "report/draw/dot_plot.h"

#include "report/draw/axis.h"

#include <math.h>
#include <stdlib.h>

enum { PITCH = 19, GAP = 8, MOST_NAME_ROOM = 380, MOST_TEXT_ROOM = 300 };

static void draw_dots(rb_canvas *canvas, const rb_dot_line *line, const rb_axis *axis, rb_box box) {
    for (size_t i = line->count; i-- > 0;) {
        const rb_dot *dot = &line->items[i];
        const rb_xy at = {box.left + (box.right - box.left) * rb_axis_share(axis, dot->value),
                          box.bottom};
        if (dot->has_bar) {
            rb_draw_box(canvas, (rb_box){box.left, at.y - 6.5, at.x, at.y + 6.5},
                        rb_blend(dot->style.colour, RB_WHITE, 0.85));
        }
        rb_draw_marker(canvas, at, dot->style.marker, 1.1, dot->style.colour);
        if (dot->ringed || dot->doubted) {
            rb_draw_marker(canvas, at, dot->doubted ? RB_OPEN_SQUARE : RB_OPEN_CIRCLE, 2, RB_ALARM);
        }
    }
}

static void draw_axis(rb_canvas *canvas, const rb_dot_plot *plot, const rb_axis *axis, rb_box box) {
    const double width = box.right - box.left;
    rb_draw_line(canvas, (rb_xy){box.left, box.bottom}, (rb_xy){box.right, box.bottom}, RB_HAIR,
                 RB_MUTED);
    for (size_t i = 0; i < axis->tick_count; i++) {
        const rb_xy foot = {box.left + width * rb_axis_share(axis, axis->ticks[i]), box.bottom};
        rb_draw_line(canvas, (rb_xy){foot.x, box.top}, foot, RB_HAIR, RB_GRID);
        rb_draw_x_tick(canvas, foot, rb_tick_text(axis->scale, axis->ticks[i]).text);
    }
    if (plot->mark > 0) {
        const double x = box.left + width * rb_axis_share(axis, plot->mark);
        rb_draw_line(canvas, (rb_xy){x, box.top}, (rb_xy){x, box.bottom}, RB_DASHED, RB_MUTED);
    }
    rb_draw_text(canvas, (rb_xy){box.left + width / 2, box.bottom + 38}, RB_SMALL, RB_CENTRE,
                 RB_INK, INFINITY, plot->axis_label);
}

void rb_draw_dot_plot(rb_canvas *canvas, const rb_dot_plot *plot) {
    double most = plot->mark, name_room = 0;
    bool has_ring = false, has_doubt = false;
    double text_room = rb_text_width(RB_SMALL, plot->text_heading);
    for (const rb_dot_line *line = plot->items; line < plot->items + plot->count; line++) {
        name_room = fmax(name_room, fmin(MOST_NAME_ROOM, rb_text_width(RB_SMALL, line->name.text)));
        text_room = fmax(text_room, fmin(MOST_TEXT_ROOM, rb_text_width(RB_SMALL, line->text.text)));
        for (size_t i = 0; i < line->count; i++) {
            most = fmax(most, line->items[i].doubted ? 0 : line->items[i].value);
            has_ring |= line->items[i].ringed;
            has_doubt |= line->items[i].doubted;
        }
    }
    const double top = rb_draw_key_across(canvas, &plot->key, RB_BELOW_TITLE) + PITCH;
    const double text_left = RB_CANVAS_WIDTH - RB_MARGIN - text_room;
    rb_box box = {RB_MARGIN + name_room + 14, top, text_left - 14, top - PITCH / 2.0};
    rb_draw_text(canvas, (rb_xy){text_left, box.bottom}, RB_SMALL, RB_LEFT, RB_INK, text_room,
                 plot->text_heading);
    const rb_axis axis =
        rb_axis_for(RB_SCALE_LINEAR, 0, most > 0 ? most : 1, (box.right - box.left) / 50);
    for (const rb_dot_line *line = plot->items; line < plot->items + plot->count; line++) {
        box.bottom += PITCH + (line->apart ? GAP : 0);
        const double y = box.bottom;
        rb_draw_text(canvas, (rb_xy){RB_MARGIN, y}, RB_SMALL, RB_LEFT, RB_INK, name_room,
                     line->name.text);
        rb_draw_line(canvas, (rb_xy){box.left, y}, (rb_xy){box.right, y}, RB_HAIR, RB_GRID);
        draw_dots(canvas, line, &axis, box);
        rb_draw_text(canvas, (rb_xy){text_left, y}, RB_SMALL, RB_LEFT, RB_MUTED, text_room,
                     line->text.text);
    }
    box.bottom += PITCH - 6;
    draw_axis(canvas, plot, &axis, box);
    canvas->height = (int)(RB_MARGIN + rb_draw_warning_key(canvas, box.bottom + 38,
                                                           has_ring ? RB_RING_LABEL : NULL,
                                                           has_doubt ? RB_DOUBT_LABEL : NULL));
}

void rb_dot_plot_free(rb_dot_plot *plot) {
    for (size_t i = 0; i < plot->count; i++) {
        free(plot->items[i].items);
    }
    free(plot->items);
    free(plot->key.items);
}
