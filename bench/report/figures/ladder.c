/* The optimisation ladder as bars. */
#include "report/figures/ranking.h"

static const char *const rungs[] = {"ladder-divergent",   "ladder-strided",     "ladder-sequential",
                                    "ladder-add-on-load", "ladder-warp-finish", "ladder-unrolled",
                                    "ladder-cascade"};

static bool is_rung(const char *strategy) {
    return rb_is_listed((rb_strings){(const char **)rungs, RB_COUNT(rungs)}, strategy);
}

static bool has_rungs(const rb_group *group) {
    return rb_size_to_compare(group, is_rung).count > 0;
}

void rb_add_ladder_figure(rb_figures *figures, const rb_device_results *device) {
    const rb_group *group = rb_main_group(device, has_rungs);
    if (!group) {
        return;
    }
    const rb_row_list size = rb_size_to_compare(group, is_rung);
    rb_bars bars = {0};
    for (size_t i = 0; i < RB_COUNT(rungs); i++) {
        rb_bar *bar = rb_add_bandwidth_bar(figures, &bars, size, rungs[i]);
        if (bar && bars.count > 1) {
            bar->text = rb_phrase_of("%s, step %s", bar->text.text,
                                     rb_ratio_text(bar->value / bar[-1].value).text);
        }
    }
    const size_t climbed = bars.count;
    const char *const others[] = {rb_baseline_name(group->first), "onepass",
                                  rb_ceiling_name(group->first)};
    for (size_t i = 0; i < RB_COUNT(others) && climbed > 1; i++) {
        rb_bar *bar = rb_add_bandwidth_bar(figures, &bars, size, others[i]);
        if (bar) {
            bar->apart = bars.count == climbed + 1;
        }
    }
    const rb_phrase subtitle = rb_subtitle_at(size.items[0], RB_BY_ALL);
    const rb_figure figure = {
        device, "ladder", "The optimisation ladder", subtitle.text,
        "Each rung adds one idea to the one above it; the step is its speed over "
        "that rung's. The bars below the gap are there for scale."};
    rb_add_bar_chart(figures, &figure, &bars, "Bandwidth (GB/s)");
}
