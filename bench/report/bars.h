/* Horizontal bar charts. */
#pragma once

#include "report/curves.h"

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

/* The strategy's bandwidth at one size, if it has one; NULL if not. Valid until the next is added.
 */
rb_bar *rb_add_bandwidth_bar(const rb_document *document, rb_bars *bars, rb_rows size,
                             const char *strategy);

/* Leaves out a figure of fewer than two bars. Frees the bars either way. */
void rb_publish_bars(rb_document *document, const rb_figure *figure, rb_bars *bars,
                     const char *axis_label);

/* Every strategy at the workload's showcase size, fastest first. */
void rb_add_ranking_figure(rb_document *document, const rb_device *device,
                           const rb_workload *workload, const char *name, const char *title);
