#include "report/draw/marker_map.h"

#include <math.h>

enum { LINE = 21 };

static void draw_tile(rb_canvas *canvas, const rb_marked_tile *tile, rb_box box) {
    const rb_spot centre = rb_centre(box);
    const rb_style style = tile->style;
    if (style.marker == RB_NO_MARKER) {
        rb_draw_text(canvas, centre, RB_TINY, RB_CENTRE, RB_MUTED, INFINITY, tile->text.text);
        return;
    }
    const bool with_text = box.right - box.left >= 56;
    rb_draw_box(canvas, box, tile->pale ? RB_SHADE : rb_blend(style.colour, RB_WHITE, 0.7));
    rb_draw_marker(canvas, (rb_spot){centre.x - (with_text ? 20 : 0), centre.y}, style.marker, 0.9,
                   style.colour);
    if (with_text) {
        rb_draw_text(canvas, (rb_spot){centre.x - 10, centre.y}, RB_TINY, RB_LEFT,
                     tile->pale ? RB_MUTED : RB_INK, INFINITY, tile->text.text);
    }
}

double rb_draw_marker_map(rb_canvas *canvas, const rb_marker_map *map) {
    const rb_size_columns *columns = &map->columns;
    double room = 0;
    for (size_t i = 0; i < map->count; i++) {
        room = fmax(room, fmin(280, rb_text_width(RB_SMALL, map->items[i].name.text)));
    }
    rb_box box = {RB_MARGIN + room + 8, 0, RB_CANVAS_WIDTH - RB_MARGIN, RB_BELOW_TITLE + 16};
    rb_draw_size_labels(canvas, columns, box, box.bottom - 9);
    for (const rb_marked_line *line = map->items; line < map->items + map->count; line++) {
        box.top = box.bottom + (line->apart ? 7 : 0);
        box.bottom = box.top + LINE;
        rb_draw_text(canvas, (rb_spot){RB_MARGIN, rb_centre(box).y}, RB_SMALL, RB_LEFT, RB_INK,
                     room, line->name.text);
        for (size_t i = 0; i < columns->count; i++) {
            draw_tile(canvas, &line->tiles[i], rb_tile(columns, box, i));
        }
    }
    rb_draw_size_labels(canvas, columns, box, box.bottom + 10);
    box.right = rb_tile(columns, box, columns->count - 1).right;
    rb_draw_text(canvas, (rb_spot){rb_centre(box).x, box.bottom + 30}, RB_SMALL, RB_CENTRE, RB_INK,
                 INFINITY, "Array size (elements)");
    const double foot = rb_draw_key_across(canvas, &map->key, box.bottom + 50);
    rb_draw_text(canvas, (rb_spot){RB_MARGIN, foot + 2}, RB_SMALL, RB_LEFT, RB_MUTED, INFINITY,
                 map->footnote.text);
    return foot + RB_MARGIN;
}
