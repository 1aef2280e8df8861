/* Heat maps of one setting against array size, one a strategy. */
#include "report/draw/heat_map.h"
#include "report/figures/choice.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_PANELS = 36, MOST_LINES = 16, MOST_COLUMNS = 20, MOST_TUNED_STRATEGIES = 8 };

typedef struct setting {
    size_t field;
    const char *name, *title, *lines;
    const char *strategy; /* the only one to show, or NULL for all */
} setting;

static const char *value_of(const rb_row *row, const setting *shown) {
    const char *value = *(const char *const *)((const char *)row + shown->field);
    return shown->strategy && !*value ? "auto" : value;
}

static int auto_then_by_value(const void *first, const void *second) {
    const char *a = *(const char *const *)first, *b = *(const char *const *)second;
    const int order = (strcmp(b, "auto") == 0) - (strcmp(a, "auto") == 0);
    return order ? order : strverscmp(a, b);
}

static bool is_timed_row_of(const rb_row *row, const char *strategy) {
    return rb_row_has_time(row) && (!strategy || strcmp(row->strategy, strategy) == 0);
}

static int largest_then_fastest(const rb_row *a, const rb_row *b) {
    return a->n != b->n ? RB_ORDER(b->n, a->n) : rb_time_order(a, b);
}

/* The first few that the strategy has a time with; NULL stands for any strategy. */
static rb_strings values_of(rb_row_list rows, const setting *shown, const char *strategy) {
    rb_strings values = {0};
    for (size_t i = 0; i < rows.count && values.count < MOST_LINES; i++) {
        if (is_timed_row_of(rows.items[i], strategy)) {
            rb_list_once(&values, value_of(rows.items[i], shown));
        }
    }
    RB_SORT(values, auto_then_by_value);
    return values;
}

static bool varies(rb_row_list rows, const setting *shown, const char *strategy) {
    const rb_strings values = values_of(rows, shown, strategy);
    free(values.items);
    return values.count > 1;
}

/* Where there are too many values, those that are fastest at the largest size. */
static rb_strings choose_lines(const rb_group *group, const setting *shown) {
    rb_row_list rows = {0};
    for (size_t i = 0; i < group->rows.count; i++) {
        if (is_timed_row_of(group->rows.items[i], shown->strategy)) {
            RB_APPEND(&rows, group->rows.items[i]);
        }
    }
    rb_sort_rows(rows, largest_then_fastest);
    const rb_strings values = values_of(rows, shown, NULL);
    free(rows.items);
    return values;
}

/* A size that was run with one value has nothing to compare. */
static rb_numbers choose_columns(const rb_group *group, const setting *shown) {
    rb_numbers columns = {0};
    for (size_t i = 0; i < group->sizes.count; i++) {
        if (varies(group->sizes.items[i], shown, shown->strategy)) {
            RB_APPEND(&columns, group->sizes.items[i].items[0]->n);
        }
    }
    rb_thin_size_columns(&columns, MOST_COLUMNS);
    return columns;
}

/* Over the other settings, and over this one too if `value` is NULL. NaN if there is no time. */
static double least_time(rb_row_list size, const char *strategy, const setting *shown,
                         const char *value) {
    double least = NAN;
    for (size_t i = 0; i < size.count; i++) {
        const rb_row *row = size.items[i];
        if (is_timed_row_of(row, strategy) &&
            (!value || strcmp(value_of(row, shown), value) == 0)) {
            least = fmin(least, row->time_us);
        }
    }
    return least;
}

static void add_panel(rb_heat_map *map, const rb_group *group, const setting *shown,
                      const char *strategy) {
    const size_t width = map->columns.count;
    double *shares = rb_allocate(map->lines.count * width, sizeof *shares);
    for (size_t column = 0; column < width; column++) {
        const rb_row_list size = rb_rows_of_size(group, map->columns.items[column]);
        const double best = least_time(size, strategy, shown, NULL);
        for (size_t line = 0; line < map->lines.count; line++) {
            shares[line * width + column] =
                best / least_time(size, strategy, shown, map->lines.items[line]);
        }
    }
    const char *mark = rb_is_doubted(group, strategy) ? RB_DOUBT_MARK : "";
    RB_APPEND(map, (rb_heat_panel){rb_phrase_of("%s%s", mark, strategy), shares});
}

/* The main group, or else the first in which the setting varies; NULL if it never does. */
static const rb_group *choose_group(const rb_device_results *device, const setting *shown) {
    if (varies(device->main_group->rows, shown, shown->strategy)) {
        return device->main_group;
    }
    for (size_t i = 0; i < device->count; i++) {
        if (varies(device->items[i].rows, shown, shown->strategy)) {
            return &device->items[i];
        }
    }
    return NULL;
}

/* Returns whether there was anything to show. */
static bool add_map(rb_figures *figures, const rb_device_results *device, const setting *shown) {
    const rb_group *group = choose_group(device, shown);
    if (!group) {
        return false;
    }
    const rb_phrase legend = rb_phrase_of(
        "%% of the strategy's best speed at that size. Down: %s. Across: array size (elements).",
        shown->lines);
    rb_heat_map map = {legend.text, choose_lines(group, shown), choose_columns(group, shown)};
    const rb_strings ranked = rb_ranked_in(group);
    for (size_t i = 0; i < ranked.count && map.columns.count > 0 && map.count < MOST_PANELS; i++) {
        const bool wanted = !shown->strategy || strcmp(shown->strategy, ranked.items[i]) == 0;
        if (wanted && varies(group->rows, shown, ranked.items[i])) {
            add_panel(&map, group, shown, ranked.items[i]);
        }
    }
    if (map.count > 0) {
        const rb_phrase subtitle = rb_subtitle(group->first, RB_BY_ALL);
        const rb_figure figure = {
            device, shown->name, shown->title, subtitle.text,
            "Darker is better. Each column is scaled to the best that the strategy "
            "reached at that size, so a dark line is a setting that suits every "
            "size. auto is the strategy's own choice. A gap was not timed. " RB_DOUBT_MARK
            "marks a strategy that is " RB_DOUBT_LABEL "."};
        rb_draw_heat_map(rb_add_figure(figures, &figure), &map);
    }
    for (size_t i = 0; i < map.count; i++) {
        free(map.items[i].shares);
    }
    free(ranked.items);
    free(map.items);
    free(map.lines.items);
    free(map.columns.items);
    return map.count > 0;
}

/* Each strategy has parameters of its own, and so a figure of its own. */
static void add_parameter_maps(rb_figures *figures, const rb_device_results *device) {
    const rb_strings tuned = rb_tuned_strategies(figures, device);
    for (size_t i = 0, added = 0; i < tuned.count && added < MOST_TUNED_STRATEGIES; i++) {
        const rb_phrase name =
            added ? rb_phrase_of("params-%zu", added + 1) : (rb_phrase){"params"};
        added += add_map(figures, device,
                         &(setting){offsetof(rb_row, params), name.text,
                                    "Parameters against array size", "parameters", tuned.items[i]});
    }
    free(tuned.items);
}

void rb_add_settings_figures(rb_figures *figures, const rb_device_results *device) {
    static const setting launch[] = {
        {offsetof(rb_row, block), "blocks", "Block size against array size", "threads a block"},
        {offsetof(rb_row, grid), "grids", "Grid size against array size", "blocks"},
        {offsetof(rb_row, items), "items", "Items a thread against array size", "elements a step"},
    };
    for (size_t i = 0; i < RB_COUNT(launch); i++) {
        add_map(figures, device, &launch[i]);
    }
    add_parameter_maps(figures, device);
}
