/* Horizontal bar charts. */
#pragma once

#include "report/draw/style.h"
#include "report/draw/text.h"

typedef struct rb_bar {
    rb_phrase name, text; /* before and after the bar */
    double value;
    rb_style style;
    bool ringed;
    bool doubted; /* pale, and cut off at the end of the axis */
    bool apart;   /* starts a new group */
} rb_bar;

typedef struct rb_bars {
    rb_bar *items;
    size_t count;
} rb_bars;

/* There is at least one. */
void rb_draw_bars(rb_canvas *canvas, const rb_bars *bars, const char *axis_label);
