/* Strategies as lines: one metric against the size of some inputs, or another of their numbers. */
#pragma once

#include "report/figures/choice.h"

typedef enum rb_metric { RB_BANDWIDTH, RB_LATENCY, RB_SPEEDUP, RB_ULP_ERROR } rb_metric;

typedef struct rb_lines {
    rb_chart chart;
    const rb_palette *palette;
    rb_metric metric;
    double (*x_of)(const rb_row *row); /* NULL for the size */
} rb_lines;

/* With no panel yet. */
rb_lines rb_lines_of(const rb_figures *figures, rb_metric metric);

/* Adds a panel with a line for each strategy, in their order. The inputs are in the order of x. */
rb_panel *rb_add_lines(rb_lines *lines, const char *title, rb_inputs inputs, rb_strings strategies);
