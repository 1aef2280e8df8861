/* Strategies as lines against size. */
#pragma once

#include "report/figures/choice.h"

typedef enum rb_metric { RB_BANDWIDTH, RB_LATENCY, RB_SPEEDUP, RB_ULP_ERROR } rb_metric;

/* An empty chart of the metric against size. */
rb_chart rb_size_chart(rb_metric metric);

/* With the cache's size marked. */
rb_panel *rb_add_size_panel(rb_chart *chart, const char *title, const rb_group *group);

/* A line with the strategy's name and style, and no points yet. */
rb_curve *rb_add_curve(const rb_figures *figures, rb_panel *panel, const char *strategy);

/* Adds the row's metric at `x`, or a gap if it has none, and names its value in the key. */
void rb_add_point(rb_curve *curve, rb_metric metric, double x, const rb_group *group,
                  const rb_row *row);

rb_curve *rb_add_size_curve(const rb_figures *figures, rb_panel *panel, rb_metric metric,
                            const rb_group *group, const char *strategy);
void rb_add_size_curves(const rb_figures *figures, rb_panel *panel, rb_metric metric,
                        const rb_group *group, rb_strings strategies);

/* Bandwidth against size, with the ceiling and the paper peak. */
void rb_add_bandwidth_figure(rb_figures *figures, const rb_device_results *device,
                             const rb_group *group, const char *name, const char *title);
