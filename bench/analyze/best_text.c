#include "analyze/best.h"

#include "analyze/doubt.h"
#include "analyze/output.h"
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

enum { COLUMNS = 7 };

typedef struct line {
    char *cells[COLUMNS];
} line;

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

static line line_of(const rb_best_range *range) {
    const rb_row *pick = range->picks.count ? range->picks.items[0] : NULL;
    const bool crosses = range->takes_over && range->from_n > 0;
    return (line){
        {rb_format("%s", rb_range_text(range).text),
         rb_format("%s%s", pick ? pick->strategy : "none qualifies",
                   rb_range_is_unopposed(range) ? " was the only one measured" : ""),
         pick ? rb_launch_name(pick) : rb_format("–"), rb_format("%s", rb_speedup_text(range).text),
         isnan(range->ceiling_share) ? rb_format("%s", range->ceiling_disturbed ? "disturbed" : "–")
                                     : rb_format("%.1f%%", 100 * range->ceiling_share),
         rb_format("%s", crosses ? rb_crossover_text(range).text : "–"), rivals_of(range)}};
}

/* Frees the cells. */
static void write_lines(FILE *stream, line *lines, size_t count) {
    int widths[COLUMNS] = {0};
    for (size_t i = 0; i < count * COLUMNS; i++) {
        const int width = (int)rb_character_count(lines[i / COLUMNS].cells[i % COLUMNS]);
        widths[i % COLUMNS] = width > widths[i % COLUMNS] ? width : widths[i % COLUMNS];
    }
    for (size_t i = 0; i < count; i++) {
        for (int column = 0, padding = 0; column < COLUMNS; column++) {
            char *cell = lines[i].cells[column];
            fprintf(stream, "%*s", *cell ? padding + 2 : 0, "");
            rb_write_plain(stream, cell);
            padding = widths[column] - (int)rb_character_count(cell);
            free(cell);
        }
        fputc('\n', stream);
    }
}

static void write_doubts(FILE *stream, const rb_workload *workload) {
    const rb_rows doubted = rb_doubted_strategies(workload);
    for (size_t i = 0; i < doubted.count; i++) {
        fputs("  Not ranked: ", stream);
        rb_write_plain(stream, doubted.items[i]->strategy);
        fprintf(stream, " (%s)\n", rb_row_doubt(doubted.items[i]));
    }
    free(doubted.items);
}

bool rb_write_best_text(FILE *stream, const rb_workloads *workloads, rb_best_options options) {
    bool found = false;
    if (rb_workloads_are_partial(workloads)) {
        fputs("A run " RB_PARTIAL_TEXT "\n\n", stream);
    }
    for (size_t i = 0; i < workloads->count; i++) {
        const rb_workload *workload = &workloads->items[i];
        char *name = rb_workload_name(workload->axes, ~0U);
        fputs(i ? "\n" : "", stream);
        rb_write_plain(stream, name);
        fputc('\n', stream);
        free(name);
        rb_best best = rb_find_best(workload, options);
        line *lines = rb_allocate(best.count + 1, sizeof *lines);
        lines[0] = (line){{rb_format("elements"), rb_format("best"), rb_format("launch"),
                           rb_format("against %s", rb_baseline_name(workload->axes)),
                           rb_format("ceiling"), rb_format("takes over"), rb_format("tied with")}};
        for (size_t j = 0; j < best.count; j++) {
            lines[j + 1] = line_of(&best.items[j]);
            found |= best.items[j].picks.count > 0;
        }
        write_lines(stream, lines, best.count + 1);
        write_doubts(stream, workload);
        free(lines);
        rb_best_free(&best);
    }
    return found;
}
