/* The range, ticks and tick labels of an axis. */
#pragma once

#include "report/draw/canvas.h"
#include "support/median.h"

typedef enum rb_scale {
    RB_SCALE_COUNT,  /* logarithmic: 1 Ki, 1 Mi, 1 Gi */
    RB_SCALE_LINEAR, /* from 0 */
    RB_SCALE_TIME,   /* logarithmic: 1 µs, 1 ms */
    RB_SCALE_RATIO,  /* logarithmic, taking in 1× */
    RB_SCALE_ULP,    /* 0, and then logarithmic */
    RB_SCALE_STEP    /* 0, 1, 2 */
} rb_scale;

typedef struct rb_axis {
    rb_scale scale;
    double low, high;
    double from, to; /* where those lie on the canvas */
    rb_reals ticks;
    rb_strings names; /* of the values of RB_SCALE_STEP */
} rb_axis;

/* Takes in `least` and `most`, with ticks about `spacing` pixels apart or more. */
rb_axis rb_axis_for(rb_scale scale, double least, double most, double from, double to,
                    double spacing);

/* Whether the scale has a place for the value. */
bool rb_scale_holds(rb_scale scale, double value);

/* On the canvas. What lies outside the axis is put at the nearer end. */
double rb_place(const rb_axis *axis, double value);

const char *rb_tick_text(const rb_axis *axis, double value);

/* Along the bottom of the box. */
void rb_draw_x_axis(rb_canvas *canvas, const rb_axis *axis, rb_box box);
