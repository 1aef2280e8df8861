/* Small multiples of a grid whose tiles are shaded by a share. */
#pragma once

#include "report/draw/text.h"
#include "report/draw/tiles.h"

typedef struct rb_heat_panel {
    rb_phrase title;
    double *shares; /* line by line, up to 1; NaN leaves a gap */
} rb_heat_panel;

typedef struct rb_heat_map {
    const char *legend; /* beside the scale of shades */
    rb_strings lines;   /* their labels, the same in every panel */
    rb_numbers columns;
    rb_heat_panel *items; /* at least one */
    size_t count;
} rb_heat_map;

void rb_draw_heat_map(rb_canvas *canvas, const rb_heat_map *map);
