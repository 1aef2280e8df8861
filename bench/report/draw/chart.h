/* Line charts: one panel with its lines named at their ends, or small multiples under a key. */
#pragma once

#include "report/draw/axis.h"
#include "report/draw/key.h"

enum { RB_MOST_POINTS = 1000 }; /* of one line; there are no pixels for more */

typedef struct rb_point {
    double x, y;
    double low, high;     /* an interval for y; none unless low < high */
    rb_warnings warnings; /* a doubt also marks its curve in the key */
} rb_point;

/* A point that the scales have no place for, such as NaN, breaks the line. */
typedef struct rb_curve {
    rb_key_entry label;
    rb_point *items;
    size_t count;
} rb_curve;

typedef struct rb_panel {
    const char *title;
    double cache_at; /* the x at which the input fills the cache; 0 for none */
    const char *cache_label;
    rb_curve *items; /* the first is drawn on top */
    size_t count;
} rb_panel;

typedef struct rb_chart {
    rb_scale x_scale, y_scale;
    const char *x_label, *y_label;
    const char *ring_label; /* what a ring means, if not an inaccurate result */
    rb_strings steps;       /* the tick labels of RB_SCALE_STEP */
    bool scatter;           /* the key lists every curve in order, with no lines to the points */
    const struct rb_chart *strip; /* one low panel under a single one, on the same x axis */
    rb_panel *items;
    size_t count;
} rb_chart;

/* The new panel; valid until the next is added. */
rb_panel *rb_add_panel(rb_chart *chart, const char *title);

/* Whether any marked line has at least so many points. */
bool rb_chart_has_points(const rb_chart *chart, size_t points);

void rb_draw_chart(rb_canvas *canvas, const rb_chart *chart);
