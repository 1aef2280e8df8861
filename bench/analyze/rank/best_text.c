#include "analyze/rank/best.h"

#include "analyze/cases/doubt.h"
#include "analyze/rank/standing.h"
#include "support/text.h"

const char *rb_range_text(const rb_best_range *range) {
    return RB_JOIN(" to ", rb_count_text(range->first_n).text,
                   range->last_n == range->first_n ? "" : rb_count_text(range->last_n).text);
}

const char *rb_crossover_text(const rb_best_range *range) {
    const int64_t n = range->from_n;
    if (!range->is_estimate) {
        const bool just_above = n < range->first_n;
        return RB_JOIN(" ", just_above ? "above" : "from", rb_count_text(n - just_above).text);
    }
    /* An estimate has few bits, so 7.5 Mi is exact, and reads better than 7680 Ki. */
    int64_t unit = 1;
    while (n / unit >= 1024) {
        unit *= 1024;
    }
    return n % unit == 0 || unit > INT64_C(1) << 40
               ? rb_text("from about %s", rb_count_text(n).text)
               : rb_text("from about %.4g%s", (double)n / (double)unit,
                         rb_count_text(unit).text + 1);
}

const char *rb_speedup_text(double least, double most) {
    return round(100 * least) < round(100 * most) ? rb_text("%.2f× to %.2f×", least, most)
           : isnan(most)                          ? "–"
                                                  : rb_text("%.2f×", most);
}

const char *rb_unopposed_text(const rb_best_range *range) {
    const rb_row_list alone = range->unopposed;
    return alone.count == 1  ? rb_text("no rival at %s", rb_count_text(alone.items[0]->n).text)
           : alone.count > 1 ? rb_text("no rival at %zu sizes", alone.count)
                             : "";
}

static const char *operands_of(const rb_row *row) {
    return RB_JOIN(", ", row->keys, row->attrs);
}

/* A tensor has one size and so no crossover. It is named by its shape and axes instead. */
static void add_line(rb_grid *grid, const rb_row *first, const rb_best_range *range) {
    const rb_row *pick = range->pick;
    const bool is_tensor = rb_row_is_tensor(first), is_alone = rb_range_is_unopposed(range);
    const bool crosses = range->takes_over && range->from_n > 0;
    RB_GRID_ADD(
        grid, is_tensor ? first->shape : rb_range_text(range),
        is_tensor ? RB_JOIN(", strides ", first->axes, first->strides) : NULL,
        rb_row_is_keyed(first) ? operands_of(first) : NULL,
        pick ? RB_JOIN(" ", pick->strategy, is_alone ? "was the only one measured" : "")
             : "none qualifies",
        pick ? rb_settings_name(pick) : "–",
        rb_speedup_text(range->least_speedup, range->most_speedup),
        range->ceiling_disturbed ? "disturbed" : rb_percent_text(range->ceiling_share).text,
        is_tensor ? NULL : (crosses ? rb_crossover_text(range) : "–"),
        RB_JOIN(", ", is_alone ? "" : rb_unopposed_text(range), rb_join(", ", range->ties)));
}

/* The columns that may differ within one table. */
static unsigned listed_columns(const rb_row *row) {
    return (rb_row_is_tensor(row) ? RB_BY_SHAPE : 0U) |
           (rb_row_is_keyed(row) ? RB_BY_KEYS | RB_BY_ATTRS : 0U);
}

/* Returns whether anything qualified. */
static bool write_table(FILE *stream, rb_groups groups, rb_best_options options) {
    const rb_row *first = groups.items->first;
    const bool is_tensor = rb_row_is_tensor(first);
    rb_write_line(stream, "%s", rb_group_name(first, ~listed_columns(first)));
    rb_grid grid = {rb_row_is_keyed(first) ? "tttttttt" : "ttttttt"};
    RB_GRID_ADD(&grid, is_tensor ? "shape" : "elements", is_tensor ? "axes" : NULL,
                rb_row_is_keyed(first) ? "keys" : NULL, "best", "launch",
                rb_text("against %s", rb_baseline_name(first)), "ceiling",
                is_tensor ? NULL : "takes over", "tied with");
    bool found = false;
    RB_EACH_AT(group, groups) {
        const rb_best best = rb_find_best(group->inputs, options);
        RB_EACH_AT(range, best) {
            add_line(&grid, group->first, range);
            found |= range->pick != NULL;
        }
    }
    rb_write_grid_text(stream, &grid);
    RB_EACH_AT(group, groups) {
        const rb_row_list doubted = rb_doubted_strategies(group);
        RB_EACH(row, doubted) {
            rb_write_line(stream, "  Not ranked: %s (%s)",
                          RB_JOIN(" on ", row->strategy, rb_group_name(row, listed_columns(row))),
                          rb_row_doubt(row));
        }
    }
    return found;
}

static bool share_a_table(const rb_row *a, const rb_row *b) {
    return listed_columns(a) == listed_columns(b) && rb_alike_but_for(listed_columns(a), a, b);
}

bool rb_write_best_text(FILE *stream, rb_groups groups, rb_best_options options) {
    bool found = false;
    fputs(rb_groups_are_partial(groups) ? "A run " RB_PARTIAL_TEXT "\n\n" : "", stream);
    rb_write_standings(stream, rb_plug_in_standings(rb_list_inputs(groups), options));
    rb_group *items = groups.items;
    for (size_t first = 0, end = 1, mark = rb_arena_mark(); first < groups.count; first = end++) {
        while (end < groups.count && share_a_table(items[first].first, items[end].first)) {
            end++;
        }
        fputs(first ? "\n" : "", stream);
        found |= write_table(stream, (rb_groups){items + first, end - first}, options);
        rb_arena_release(mark);
    }
    return found;
}
