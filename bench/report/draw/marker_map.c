#include "report/draw/marker_map.h"

#include <math.h>
#include <stdlib.h>

enum { MARK_PITCH = 15, PADDING = 6, MOST_NAME_ROOM = 460, MARKER_ROOM = 16 };

static void draw_tile(rb_canvas *canvas, const rb_marked_tile *tile, rb_box box, double text_room) {
    const rb_style first = tile->marks[0].style;
    const bool is_marked = tile->count > 0 && first.marker != RB_NO_MARKER;
    rb_draw_box(canvas, box,
                is_marked ? rb_blend(first.colour, RB_WHITE, tile->pale ? 0.9 : 0.7) : RB_SHADE);
    const bool with_text = box.right - box.left >= MARKER_ROOM + text_room + 2;
    rb_xy at = rb_centre(box);
    at.y -= MARK_PITCH * ((double)tile->count - 1) / 2;
    for (const rb_mark *mark = tile->marks; mark < tile->marks + tile->count; mark++) {
        const double left = at.x - (MARKER_ROOM + (with_text ? text_room : 0)) / 2;
        if (mark->style.marker == RB_NO_MARKER) {
            rb_draw_text(canvas, at, RB_TINY, RB_CENTRE, RB_MUTED, box.right - box.left,
                         mark->text.text);
        } else {
            rb_draw_marker(canvas, (rb_xy){left + MARKER_ROOM / 2.0, at.y}, mark->style.marker, 0.9,
                           mark->style.colour);
            rb_draw_text(canvas, (rb_xy){left + MARKER_ROOM, at.y}, RB_TINY, RB_LEFT,
                         tile->pale ? RB_MUTED : RB_INK, INFINITY,
                         with_text ? mark->text.text : "");
        }
        at.y += MARK_PITCH;
    }
}

/* From the bottom of `box` down. Returns the y below it. Labels between two blocks are the lower
 * one's. */
static double draw_block(rb_canvas *canvas, const rb_marked_block *block, rb_box box,
                         bool is_alone) {
    const rb_numbers *columns = &block->columns;
    double text_room = 0, most_marks = 1;
    for (size_t i = 0; i < block->count * columns->count; i++) {
        const rb_marked_tile *tile = &block->items[i / columns->count].tiles[i % columns->count];
        most_marks = fmax(most_marks, (double)tile->count);
        for (const rb_mark *mark = tile->marks; mark < tile->marks + tile->count; mark++) {
            const bool is_beside = mark->style.marker != RB_NO_MARKER;
            text_room = fmax(text_room, is_beside ? rb_text_width(RB_TINY, mark->text.text) : 0);
        }
    }
    if (!is_alone || block->count > 16) {
        rb_draw_size_labels(canvas, columns, box, box.bottom + 7);
        box.bottom += 16;
    }
    for (const rb_marked_line *line = block->items; line < block->items + block->count; line++) {
        box.top = box.bottom + (line->apart ? 7 : 0);
        box.bottom = box.top + PADDING + MARK_PITCH * most_marks;
        rb_draw_text(canvas, (rb_xy){RB_MARGIN, rb_centre(box).y}, RB_SMALL, RB_LEFT, RB_INK,
                     MOST_NAME_ROOM, line->name.text);
        for (size_t i = 0; i < columns->count; i++) {
            draw_tile(canvas, &line->tiles[i], rb_tile(columns, box, i), text_room);
        }
    }
    if (is_alone) {
        rb_draw_size_labels(canvas, columns, box, box.bottom + 10);
    }
    return box.bottom + (is_alone ? 30 : 16);
}

void rb_draw_marker_map(rb_canvas *canvas, const rb_marker_map *map) {
    const rb_marked_block *end = map->items + map->count;
    double room = 0;
    for (const rb_marked_block *block = map->items; block < end; block++) {
        for (size_t i = 0; i < block->count; i++) {
            room = fmax(room, rb_text_width(RB_SMALL, block->items[i].name.text));
        }
    }
    rb_box box = {RB_MARGIN + fmin(room, MOST_NAME_ROOM) + 8, 0, RB_CANVAS_WIDTH - RB_MARGIN,
                  RB_BELOW_TITLE};
    if (map->y_label) {
        rb_draw_text(canvas, (rb_xy){RB_MARGIN, box.bottom + 6}, RB_SMALL, RB_LEFT, RB_INK,
                     INFINITY, map->y_label);
        box.bottom += 20;
    }
    for (const rb_marked_block *block = map->items; block < end; block++) {
        box.bottom = draw_block(canvas, block, box, map->count == 1);
    }
    box.right = rb_tile(&end[-1].columns, box, end[-1].columns.count - 1).right;
    rb_draw_text(canvas, (rb_xy){rb_centre(box).x, box.bottom}, RB_SMALL, RB_CENTRE, RB_INK,
                 INFINITY, map->x_label);
    const double foot = rb_draw_key_across(canvas, &map->key, box.bottom + 20);
    rb_draw_text(canvas, (rb_xy){RB_MARGIN, foot + 2}, RB_SMALL, RB_LEFT, RB_MUTED, INFINITY,
                 map->footnote.text);
    canvas->height = (int)(foot + RB_MARGIN);
}

void rb_marker_map_free(rb_marker_map *map) {
    for (rb_marked_block *block = map->items; block < map->items + map->count; block++) {
        for (size_t i = 0; i < block->count; i++) {
            free(block->items[i].tiles);
        }
        free(block->items);
        free(block->columns.items);
    }
    free(map->items);
    free(map->key.items);
}
