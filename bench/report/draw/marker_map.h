/* A grid with a marker and a short text on each tile, over a key of the markers. */
#pragma once

#include "report/draw/key.h"
#include "report/draw/tiles.h"

/* Without a marker, it has only its text. */
typedef struct rb_marked_tile {
    rb_style style;
    rb_short_text text;
    bool pale;
} rb_marked_tile;

typedef struct rb_marked_line {
    rb_phrase name;
    bool apart;            /* has a gap above it */
    rb_marked_tile *tiles; /* one a column */
} rb_marked_line;

typedef struct rb_marker_map {
    rb_size_columns columns; /* at least one */
    rb_key key;
    rb_phrase footnote;
    rb_marked_line *items;
    size_t count;
} rb_marker_map;

/* Returns the height used. */
double rb_draw_marker_map(rb_canvas *canvas, const rb_marker_map *map);
