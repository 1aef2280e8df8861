#include "analyze/rank/best.h"

#include "analyze/cases/doubt.h"
#include "analyze/output.h"
#include "analyze/rank/standing.h"
#include "support/grid.h"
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

/* An estimate has few bits, so 7.5 Mi is exact, and reads better than 7680 Ki. */
static rb_short_text estimate_text(int64_t n) {
    int64_t unit = 1;
    while (n / unit >= 1024) {
        unit *= 1024;
    }
    if (n % unit == 0 || unit > INT64_C(1) << 40) {
        return rb_count_text(n);
    }
    rb_short_text result;
    snprintf(result.text, sizeof result.text, "%.4g%.8s", (double)n / (double)unit,
             rb_count_text(unit).text + 1);
    return result;
}

rb_short_text rb_crossover_text(const rb_best_range *range) {
    const bool just_above = !range->is_estimate && range->from_n < range->first_n;
    rb_short_text result;
    snprintf(result.text, sizeof result.text, "%s %.20s",
             range->is_estimate ? "from about"
             : just_above       ? "above"
                                : "from",
             (range->is_estimate ? estimate_text : rb_count_text)(range->from_n - just_above).text);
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

rb_short_text rb_unopposed_text(const rb_best_range *range) {
    rb_short_text result = {""};
    if (range->unopposed.count == 1) {
        snprintf(result.text, sizeof result.text, "no rival at %.20s",
                 rb_count_text(range->unopposed.items[0]->n).text);
    } else if (range->unopposed.count > 1) {
        snprintf(result.text, sizeof result.text, "no rival at %zu sizes", range->unopposed.count);
    }
    return result;
}

static char *rivals_of(const rb_best_range *range) {
    char *names =
        rb_format("%s", rb_range_is_unopposed(range) ? "" : rb_unopposed_text(range).text);
    for (size_t i = 0; i < range->ties.count; i++) {
        char *longer =
            rb_format("%s%s%s", names, *names ? ", " : "", range->ties.items[i]->strategy);
        free(names);
        names = longer;
    }
    return names;
}

/* A tensor has one size and so no crossover. It is named by its shape and axes instead. */
static void add_line(rb_grid *grid, const rb_row *first, const rb_best_range *range) {
    const rb_row *pick = range->picks.count ? range->picks.items[0] : NULL;
    const bool is_tensor = rb_row_is_tensor(first);
    rb_grid_add(grid, is_tensor ? first->shape : rb_range_text(range).text);
    if (is_tensor) {
        RB_APPEND(grid, rb_format("%s%s%s", first->axes, *first->strides ? ", strides " : "",
                                  first->strides));
    }
    RB_APPEND(grid, rb_format("%s%s", pick ? pick->strategy : "none qualifies",
                              rb_range_is_unopposed(range) ? " was the only one measured" : ""));
    RB_APPEND(grid, pick ? rb_settings_name(pick) : rb_format("–"));
    rb_grid_add(grid, rb_speedup_text(range).text);
    rb_grid_add(grid, range->ceiling_disturbed ? "disturbed"
                                               : rb_percent_text(range->ceiling_share).text);
    if (!is_tensor) {
        const bool crosses = range->takes_over && range->from_n > 0;
        rb_grid_add(grid, crosses ? rb_crossover_text(range).text : "–");
    }
    RB_APPEND(grid, rivals_of(range));
}

static rb_grid grid_with_heading(const rb_row *first) {
    char *against = rb_format("against %s", rb_baseline_name(first));
    const char *const of_sizes[] = {"elements", "best",       "launch",   against,
                                    "ceiling",  "takes over", "tied with"};
    const char *const of_tensors[] = {"shape", "axes",    "best",     "launch",
                                      against, "ceiling", "tied with"};
    rb_grid grid = {.kinds = "ttttttt"};
    for (size_t i = 0; i < RB_COUNT(of_sizes); i++) {
        rb_grid_add(&grid, (rb_row_is_tensor(first) ? of_tensors : of_sizes)[i]);
    }
    free(against);
    return grid;
}

static void write_doubts(FILE *stream, const rb_group *group) {
    const rb_row_list doubted = rb_doubted_strategies(group);
    for (size_t i = 0; i < doubted.count; i++) {
        fputs("  Not ranked: ", stream);
        rb_write_plain(stream, doubted.items[i]->strategy);
        char *tensor = rb_group_name(group->first, RB_BY_SHAPE);
        fprintf(stream, "%s%s (%s)\n", *tensor ? " on " : "", tensor,
                rb_row_doubt(doubted.items[i]));
        free(tensor);
    }
    free(doubted.items);
}

/* One group, or tensors that differ only in shape and axes. Returns whether anything qualified. */
static bool write_table(FILE *stream, const rb_group *groups, size_t count,
                        rb_best_options options) {
    char *name = rb_group_name(groups->first, ~(unsigned)RB_BY_SHAPE);
    rb_write_plain(stream, name);
    fputc('\n', stream);
    free(name);
    rb_grid grid = grid_with_heading(groups->first);
    bool found = false;
    for (const rb_group *group = groups; group < groups + count; group++) {
        rb_best best = rb_find_best(group, options);
        for (size_t i = 0; i < best.count; i++) {
            add_line(&grid, group->first, &best.items[i]);
            found |= best.items[i].picks.count > 0;
        }
        rb_best_free(&best);
    }
    rb_write_grid_text(stream, &grid);
    rb_grid_free(&grid);
    for (size_t i = 0; i < count; i++) {
        write_doubts(stream, &groups[i]);
    }
    return found;
}

static bool share_a_table(const rb_row *a, const rb_row *b) {
    return rb_row_is_tensor(a) && rb_row_is_tensor(b) && rb_alike_but_for(RB_BY_SHAPE, a, b);
}

bool rb_write_best_text(FILE *stream, const rb_groups *groups, rb_best_options options) {
    bool found = false;
    if (rb_groups_are_partial(groups)) {
        fputs("A run " RB_PARTIAL_TEXT "\n\n", stream);
    }
    const rb_standings standings = rb_plug_in_standings(groups->items, groups->count, options);
    rb_write_standings(stream, standings);
    rb_standings_free(standings);
    const rb_group *items = groups->items;
    for (size_t first = 0, end = 1; first < groups->count; first = end++) {
        while (end < groups->count && share_a_table(items[first].first, items[end].first)) {
            end++;
        }
        fputs(first ? "\n" : "", stream);
        found |= write_table(stream, items + first, end - first, options);
    }
    return found;
}
