/* Strategies as bars, at one size. */
#pragma once

#include "report/draw/bars.h"
#include "report/figures/choice.h"

/* NULL if the strategy has no bandwidth at this size. Valid until the next bar is added. */
rb_bar *rb_add_bandwidth_bar(const rb_figures *figures, rb_bars *bars, rb_row_list size,
                             const char *strategy);

/* Leaves out a figure of fewer than two bars. Frees the bars either way. */
void rb_add_bar_chart(rb_figures *figures, const rb_figure *figure, rb_bars *bars,
                      const char *axis_label);

/* Every strategy at the size that rb_size_to_compare gives, fastest first. */
void rb_add_ranking_figure(rb_figures *figures, const rb_device_results *device,
                           const rb_group *group, const char *name, const char *title);
