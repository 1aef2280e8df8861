#include "report/draw/tile_map.h"

#include <math.h>

enum {
    MARK_PITCH = 15,
    MOST_NAME_ROOM = 460,
    MARKER_ROOM = 16,
    WIDEST_TILE = 180,
    MANY_LINES = 16
};

rb_tile rb_marked_tile(rb_tile tile, bool pale) {
    const rb_style first = tile.marks[0].style;
    tile.fill = first.marker ? rb_blend(first.colour, RB_WHITE, pale ? 0.9 : 0.7) : RB_SHADE;
    tile.ink = pale || !first.marker ? RB_MUTED : RB_INK;
    return tile;
}

rb_tile rb_shaded_tile(double share) {
    /* Most shares are near 1, so the shades differ most there. */
    const double depth = fmax(0, 1 - sqrt(fmax(0, 1 - share) / 0.5));
    const rb_colour fill = depth < 0.5 ? rb_blend(0xfdf3d0, 0x8fc7cf, 2 * depth)
                                       : rb_blend(0x8fc7cf, 0x17456e, 2 * depth - 1);
    return isnan(share)
               ? (rb_tile){RB_WHITE}
               : (rb_tile){
                     fill, depth > 0.7 ? RB_WHITE : RB_INK, 1, {{rb_text("%.0f", 100 * share)}}};
}

/* `text_room` is for the texts beside markers, which line up. They are left out if it is too much.
 */
static void draw_tile(rb_canvas *canvas, const rb_tile *tile, rb_box box, double text_room) {
    rb_draw_box(canvas,
                (rb_box){box.left + 0.75, box.top + 0.75, box.right - 0.75, box.bottom - 0.75},
                tile->fill);
    const double width = box.right - box.left;
    const bool with_text = width >= MARKER_ROOM + text_room + 3.5;
    rb_xy at = rb_centre(box);
    const double left = at.x - (MARKER_ROOM + (with_text ? text_room : 0)) / 2;
    at.y -= MARK_PITCH * ((double)tile->count - 1) / 2;
    for (const rb_mark *mark = tile->marks; mark < tile->marks + tile->count; mark++) {
        rb_draw_marker(canvas, (rb_xy){left + MARKER_ROOM / 2.0, at.y}, mark->style.marker, 0.9,
                       mark->style.colour);
        if (mark->style.marker == RB_NO_MARKER && width > 20) {
            rb_draw_text(canvas, at, RB_TINY, RB_CENTRE, tile->ink, width, mark->text);
        } else if (with_text) {
            rb_draw_text(canvas, (rb_xy){left + MARKER_ROOM, at.y}, RB_TINY, RB_LEFT, tile->ink,
                         INFINITY, mark->text);
        }
        at.y += MARK_PITCH;
    }
}

/* As many as there is room for. `first` is the centre of the first column. */
static void draw_column_names(rb_canvas *canvas, rb_strings names, rb_xy first, double width) {
    double widest = 0;
    RB_EACH(name, names) {
        widest = fmax(widest, rb_text_width(RB_TINY, name));
    }
    for (size_t i = 0; i < names.count; i += (size_t)ceil((widest + 3) / width)) {
        rb_draw_text(canvas, (rb_xy){first.x + width * (double)i, first.y}, RB_TINY, RB_CENTRE,
                     RB_MUTED, INFINITY, names.items[i]);
    }
}

/* From the top of `box` down, with the lines' names to its left. Returns what it took. */
static rb_box draw_panel(rb_canvas *canvas, const rb_tile_panel *panel, rb_box box,
                         double name_room) {
    const size_t columns = panel->columns.count;
    const double width = fmin(WIDEST_TILE, (box.right - box.left) / (double)columns);
    double text_room = 0, height = MARK_PITCH + 3;
    for (size_t i = 0; i < panel->count * columns; i++) {
        const rb_tile *tile = &panel->items[i / columns].items[i % columns];
        for (size_t j = 0; j < tile->count; j++) {
            if (tile->marks[j].style.marker != RB_NO_MARKER) {
                text_room = fmax(text_room, rb_text_width(RB_TINY, tile->marks[j].text));
                height = fmax(height, MARK_PITCH * (double)tile->count + 6);
            }
        }
    }
    rb_draw_text(canvas, (rb_xy){box.left, box.top + 10}, RB_HEADING, RB_LEFT, RB_INK,
                 box.right - box.left, panel->title);
    double y = box.top + (panel->title ? 21 : 0);
    if (panel->count > MANY_LINES) {
        draw_column_names(canvas, panel->columns, (rb_xy){box.left + width / 2, y + 7}, width);
        y += 16;
    }
    RB_EACH_AT(line, *panel) {
        y += line->apart ? 7 : 0;
        rb_draw_text(canvas, (rb_xy){box.left - 6, y + height / 2}, RB_SMALL, RB_RIGHT, RB_INK,
                     name_room, line->name);
        for (size_t i = 0; i < columns; i++) {
            const double x = box.left + width * (double)i;
            draw_tile(canvas, &line->items[i], (rb_box){x, y, x + width, y + height}, text_room);
        }
        y += height;
    }
    draw_column_names(canvas, panel->columns, (rb_xy){box.left + width / 2, y + 9}, width);
    return (rb_box){box.left, box.top, box.left + width * (double)columns, y};
}

void rb_draw_tile_map(rb_canvas *canvas, const rb_tile_map *map) {
    const size_t across = map->across ? map->across : 1;
    const double width = (RB_CANVAS_WIDTH - 2.0 * RB_MARGIN) / (double)across;
    double room = 0;
    RB_EACH_AT(panel, *map) {
        RB_EACH_AT(curve, *panel) {
            room = fmax(room, rb_text_width(RB_SMALL, curve->name));
        }
    }
    room = fmin(room, fmin(MOST_NAME_ROOM, width / 2));
    double top = rb_draw_key_across(canvas, map->key, RB_BELOW_TITLE);
    rb_draw_label(canvas, (rb_xy){RB_MARGIN, top + 4}, RB_LEFT, map->y_label);
    rb_box plot = {RB_MARGIN + room, .bottom = top - (map->y_label ? 12 : 30)};
    for (size_t i = 0; i < map->count; i++) {
        const double left = RB_MARGIN + width * (double)(i % across);
        top = i % across ? top : plot.bottom + 30;
        const rb_box taken =
            draw_panel(canvas, &map->items[i],
                       (rb_box){left + room + (across > 1 ? 16 : 8), top, left + width}, room);
        plot.right = fmax(plot.right, taken.right);
        plot.bottom = taken.bottom;
    }
    plot.bottom -= 8;
    rb_draw_foot(canvas, plot, map->x_label, NULL, "");
    rb_draw_text(canvas, (rb_xy){RB_MARGIN, canvas->height}, RB_SMALL, RB_LEFT, RB_MUTED, INFINITY,
                 map->footnote);
    canvas->height += RB_MARGIN;
}
