#include "report/draw/heat_map.h"

#include <math.h>

enum { LINE = 17, LEAST_LABEL_ROOM = 48, MOST_LABEL_ROOM = 360, DEEP = 0x17456e };

/* Most shares are near 1, so the shades differ most there. */
static double depth_of(double share) {
    return fmax(0, 1 - sqrt(fmax(0, 1 - share) / 0.5));
}

static void draw_tile(rb_canvas *canvas, rb_box tile, double share) {
    const double depth = depth_of(share);
    rb_draw_box(canvas, tile,
                depth < 0.5 ? rb_blend(0xfdf3d0, 0x8fc7cf, 2 * depth)
                            : rb_blend(0x8fc7cf, DEEP, 2 * depth - 1));
    if (tile.right - tile.left >= 19) {
        rb_draw_text(canvas, rb_centre(tile), RB_TINY, RB_CENTRE, depth > 0.7 ? RB_WHITE : RB_INK,
                     INFINITY, rb_phrase_of("%.0f", 100 * share).text);
    }
}

static void draw_panel(rb_canvas *canvas, const rb_heat_map *map, const rb_heat_panel *panel,
                       rb_box line, double label_room) {
    rb_draw_text(canvas, (rb_xy){line.left, line.top - 11}, RB_HEADING, RB_LEFT, RB_INK,
                 line.right - line.left, panel->title.text);
    const double *share = panel->shares;
    for (size_t i = 0; i < map->lines.count; i++) {
        line.bottom = line.top + LINE;
        rb_draw_text(canvas, (rb_xy){line.left - 4, rb_centre(line).y}, RB_TINY, RB_RIGHT, RB_MUTED,
                     label_room, map->lines.items[i]);
        for (size_t j = 0; j < map->columns.count; j++, share++) {
            if (!isnan(*share)) {
                draw_tile(canvas, rb_tile(&map->columns, line, j), *share);
            }
        }
        line.top = line.bottom;
    }
    rb_draw_size_labels(canvas, &map->columns, line, line.top + 9);
}

void rb_draw_heat_map(rb_canvas *canvas, const rb_heat_map *map) {
    static const double samples[] = {0.5, 0.7, 0.8, 0.9, 0.95, 0.98, 1};
    double x = RB_MARGIN;
    for (size_t i = 0; i < RB_COUNT(samples); i++, x += 28) {
        draw_tile(canvas, (rb_box){x, RB_BELOW_TITLE, x + 27, RB_BELOW_TITLE + LINE}, samples[i]);
    }
    rb_draw_text(canvas, (rb_xy){x + 6, RB_BELOW_TITLE + LINE / 2.0}, RB_SMALL, RB_LEFT, RB_INK,
                 INFINITY, map->legend);
    double room = LEAST_LABEL_ROOM;
    for (size_t i = 0; i < map->lines.count; i++) {
        room = fmax(room, fmin(MOST_LABEL_ROOM, rb_text_width(RB_TINY, map->lines.items[i])));
    }
    const size_t across = map->count == 1 ? 1 : map->count <= 4 || map->columns.count > 12 ? 2 : 3;
    const double width = (RB_CANVAS_WIDTH - 2.0 * RB_MARGIN) / (double)across;
    const double height = LINE * (double)map->lines.count + 50;
    room = fmin(room, width / 2);
    double top = 0;
    for (size_t i = 0; i < map->count; i++) {
        const size_t line = i / across;
        const double left = RB_MARGIN + width * (double)(i % across);
        top = RB_BELOW_TITLE + 54 + height * (double)line;
        draw_panel(canvas, map, &map->items[i], (rb_box){left + room, top, left + width}, room);
    }
    canvas->height = (int)(top + height - RB_MARGIN);
}
