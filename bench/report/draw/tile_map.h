/* Grids of coloured tiles, with markers and short texts on them, under a key. */
#pragma once

#include "report/draw/key.h"

enum { RB_MOST_MARKS = 3 };

/* Without a marker, it has only its text. */
typedef struct rb_mark {
    const char *text;
    rb_style style;
} rb_mark;

typedef struct rb_tile {
    rb_colour fill, ink;
    size_t count;
    rb_mark marks[RB_MOST_MARKS];
} rb_tile;

typedef struct rb_tile_line {
    const char *name;
    bool apart;     /* has a gap above it */
    rb_tile *items; /* one a column */
    size_t count;
} rb_tile_line;

typedef struct rb_tile_panel {
    const char *title;  /* NULL for none */
    rb_strings columns; /* at least one */
    rb_tile_line *items;
    size_t count;
} rb_tile_panel;

typedef struct rb_tile_map {
    const char *x_label, *y_label, *footnote;
    rb_key key;
    size_t across;        /* panels side by side; 0 stands for 1 */
    rb_tile_panel *items; /* at least one */
    size_t count;
} rb_tile_map;

void rb_draw_tile_map(rb_canvas *canvas, const rb_tile_map *map);

/* Gives it the colour of its first mark. */
rb_tile rb_marked_tile(rb_tile tile, bool pale);

/* For a heat map: darker towards a share of 1, with the percentage on it. NaN leaves a gap. */
rb_tile rb_shaded_tile(double share);
