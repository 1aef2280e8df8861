/* Grids with markers and short texts on each tile, over a key of the markers. */
#pragma once

#include "report/draw/key.h"
#include "report/draw/tiles.h"

enum { RB_MOST_MARKS = 3 };

/* Without a marker, it has only its text. */
typedef struct rb_mark {
    rb_style style;
    rb_short_text text;
} rb_mark;

/* The first mark gives the tile its colour. */
typedef struct rb_marked_tile {
    rb_mark marks[RB_MOST_MARKS];
    size_t count;
    bool pale;
} rb_marked_tile;

typedef struct rb_marked_line {
    rb_phrase name;
    bool apart;            /* has a gap above it */
    rb_marked_tile *tiles; /* one a column */
} rb_marked_line;

/* Lines that share their columns. */
typedef struct rb_marked_block {
    rb_numbers columns; /* at least one */
    rb_marked_line *items;
    size_t count;
} rb_marked_block;

typedef struct rb_marker_map {
    const char *x_label, *y_label;
    rb_phrase footnote;
    rb_key key;
    rb_marked_block *items; /* at least one */
    size_t count;
} rb_marker_map;

void rb_draw_marker_map(rb_canvas *canvas, const rb_marker_map *map);

void rb_marker_map_free(rb_marker_map *map);
