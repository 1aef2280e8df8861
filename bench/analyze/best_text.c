#include "analyze/best.h"

#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

rb_short_text rb_range_text(const rb_best_range *range) {
    rb_short_text result = rb_count_text(range->first_n);
    if (range->last_n != range->first_n) {
        snprintf(result.text, sizeof result.text, "%.20s to %.20s",
                 rb_count_text(range->first_n).text, rb_count_text(range->last_n).text);
    }
    return result;
}

rb_short_text rb_crossover_text(const rb_best_range *range) {
    const bool just_above = !range->is_estimate && range->from_n < range->first_n;
    rb_short_text result;
    snprintf(result.text, sizeof result.text, "%s %.20s",
             range->is_estimate ? "from about"
             : just_above       ? "above"
                                : "from",
             rb_count_text(range->from_n - just_above).text);
    return result;
}

rb_short_text rb_speedup_text(const rb_best_range *range) {
    rb_short_text result = {"–"};
    if (round(100 * range->least_speedup) < round(100 * range->most_speedup)) {
        snprintf(result.text, sizeof result.text, "%.2f× to %.2f×", range->least_speedup,
                 range->most_speedup);
    } else if (!isnan(range->most_speedup)) {
        snprintf(result.text, sizeof result.text, "%.2f×", range->most_speedup);
    }
    return result;
}

char *rb_launch_name(const rb_row *row) {
    const char *const axes[][2] = {
        {"block", row->block}, {"grid", row->grid}, {"items", row->items}};
    char *name = NULL;
    for (size_t i = 0; i < RB_COUNT(axes); i++) {
        if (*axes[i][1] && strcmp(axes[i][1], "auto") != 0) {
            char *longer =
                rb_format("%s%s%s %s", name ? name : "", name ? ", " : "", axes[i][0], axes[i][1]);
            free(name);
            name = longer;
        }
    }
    return name ? name : rb_format("auto");
}
