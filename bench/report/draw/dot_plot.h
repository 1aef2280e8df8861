/* Named lines, with markers and bars along a shared linear axis. With one of each, a bar chart. */
#pragma once

#include "report/draw/key.h"

typedef struct rb_dot {
    double value;
    rb_style style;
    rb_warnings warnings; /* a doubted one is held at the end of the axis */
    bool has_bar;
} rb_dot;

typedef struct rb_dot_line {
    const char *name, *text; /* before and after the dots */
    bool apart;              /* has a gap above it */
    rb_dot *items;
    size_t count;
} rb_dot_line;

typedef struct rb_dot_plot {
    const char *axis_label, *text_heading;
    double mark; /* a dashed line stands at this value; 0 for none */
    rb_key key;
    rb_dot_line *items;
    size_t count;
} rb_dot_plot;

void rb_draw_dot_plot(rb_canvas *canvas, const rb_dot_plot *plot);
