/* Heat maps of a launch axis against array size, one a strategy. */
#include "report/tiles.h"

#include <stdlib.h>
#include <string.h>

enum {
    LINE = 17,
    LABELS = 48,
    MOST_PANELS = 36,
    MOST_LINES = 16,
    MOST_COLUMNS = 20,
    DEEP = 0x17456e
};

typedef struct launch_axis {
    size_t field;
    const char *name, *title, *lines;
} launch_axis;

static const char *value_of(const rb_row *row, const launch_axis *axis) {
    return *(const char *const *)((const char *)row + axis->field);
}

static int auto_then_by_value(const void *first, const void *second) {
    const char *a = *(const char *const *)first, *b = *(const char *const *)second;
    const int order = (strcmp(b, "auto") == 0) - (strcmp(a, "auto") == 0);
    return order ? order : strverscmp(a, b);
}

/* Those that the strategy has a time with; NULL stands for any strategy. */
static rb_strings values_of(rb_rows rows, const launch_axis *axis, const char *strategy) {
    rb_strings values = {0};
    for (size_t i = 0; i < rows.count && values.count < MOST_LINES; i++) {
        const rb_row *row = rows.items[i];
        if (rb_row_has_time(row) && (!strategy || strcmp(row->strategy, strategy) == 0)) {
            rb_list_once(&values, value_of(row, axis));
        }
    }
    if (values.count > 1) {
        qsort(values.items, values.count, sizeof(const char *), auto_then_by_value);
    }
    return values;
}

/* Over the other launch axes, and over this one too if `value` is NULL. NaN if there is no time. */
static double least_time(rb_rows size, const char *strategy, const launch_axis *axis,
                         const char *value) {
    double least = NAN;
    for (size_t i = 0; i < size.count; i++) {
        const rb_row *row = size.items[i];
        if (rb_row_has_time(row) && strcmp(row->strategy, strategy) == 0 &&
            (!value || strcmp(value_of(row, axis), value) == 0)) {
            least = fmin(least, row->time_us);
        }
    }
    return least;
}

/* Most shapes come near the best, so that is where the shades are spent. */
static double depth_of(double share) {
    return fmax(0, 1 - sqrt(fmax(0, 1 - share) / 0.5));
}

static void draw_tile(rb_canvas *canvas, rb_box tile, double share) {
    const double depth = depth_of(share);
    rb_draw_box(canvas, tile,
                depth < 0.5 ? rb_blend(0xfdf3d0, 0x8fc7cf, 2 * depth)
                            : rb_blend(0x8fc7cf, DEEP, 2 * depth - 1));
    if (tile.right - tile.left >= 19) {
        rb_draw_text(canvas, rb_centre(tile), RB_TINY, RB_CENTRE, depth > 0.7 ? RB_WHITE : RB_INK,
                     INFINITY, rb_phrase_of("%.0f", 100 * share).text);
    }
}

typedef struct heat_map {
    const rb_workload *workload;
    const launch_axis *axis;
    rb_strings strategies, values;
    rb_size_columns columns;
} heat_map;

static void draw_panel(rb_canvas *canvas, const heat_map *map, const char *strategy, rb_box line) {
    rb_draw_text(
        canvas, (rb_spot){line.left, line.top - 11}, RB_HEADING, RB_LEFT, RB_INK,
        line.right - line.left,
        rb_phrase_of("%s%s", rb_is_doubted(map->workload, strategy) ? RB_DOUBT_MARK : "", strategy)
            .text);
    for (size_t i = 0; i < map->values.count; i++) {
        const char *value = map->values.items[i];
        line.bottom = line.top + LINE;
        rb_draw_text(canvas, (rb_spot){line.left - 4, rb_centre(line).y}, RB_TINY, RB_RIGHT,
                     RB_MUTED, LABELS, value);
        for (size_t j = 0; j < map->columns.count; j++) {
            const rb_rows size = rb_rows_of_size(map->workload, map->columns.items[j]);
            const double share = least_time(size, strategy, map->axis, NULL) /
                                 least_time(size, strategy, map->axis, value);
            if (!isnan(share)) {
                draw_tile(canvas, rb_tile(&map->columns, line, j), share);
            }
        }
        line.top = line.bottom;
    }
    rb_draw_size_labels(canvas, &map->columns, line, line.top + 9);
}

static double draw_map(rb_canvas *canvas, const heat_map *map) {
    static const double samples[] = {0.5, 0.7, 0.8, 0.9, 0.95, 0.98, 1};
    double x = RB_MARGIN;
    for (size_t i = 0; i < RB_COUNT(samples); i++, x += 28) {
        draw_tile(canvas, (rb_box){x, RB_BELOW_TITLE, x + 27, RB_BELOW_TITLE + LINE}, samples[i]);
    }
    const rb_phrase note = rb_phrase_of("%% of the strategy's best speed at that size. Down: %s. "
                                        "Across: array size (elements).",
                                        map->axis->lines);
    rb_draw_text(canvas, (rb_spot){x + 6, RB_BELOW_TITLE + LINE / 2.0}, RB_SMALL, RB_LEFT, RB_INK,
                 INFINITY, note.text);
    const size_t count = map->strategies.count;
    const size_t across = count == 1 ? 1 : count <= 4 || map->columns.count > 12 ? 2 : 3;
    const double width = (RB_CANVAS_WIDTH - 2.0 * RB_MARGIN) / (double)across;
    const double height = LINE * (double)map->values.count + 50;
    double top = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t line = i / across;
        const double left = RB_MARGIN + width * (double)(i % across);
        top = RB_BELOW_TITLE + 54 + height * (double)line;
        draw_panel(canvas, map, map->strategies.items[i],
                   (rb_box){left + LABELS, top, left + width});
    }
    return top + height - RB_MARGIN;
}

/* A size that was run with one setting has nothing to compare. */
static void choose_columns(heat_map *map) {
    for (size_t i = 0; i < map->workload->sizes.count; i++) {
        const rb_rows size = map->workload->sizes.items[i];
        const rb_strings values = values_of(size, map->axis, NULL);
        if (values.count > 1) {
            rb_add_size_column(&map->columns, size.items[0]->n);
        }
        free(values.items);
    }
    rb_thin_size_columns(&map->columns, MOST_COLUMNS);
}

static void add_map(rb_document *document, const rb_device *device, const launch_axis *axis) {
    heat_map map = {device->focus, axis, .values = values_of(device->focus->rows, axis, NULL)};
    for (size_t i = 0; i < device->count; i++) {
        const rb_strings values = values_of(device->items[i].rows, axis, NULL);
        if (map.values.count < 2 && values.count >= 2) {
            free(map.values.items);
            map = (heat_map){&device->items[i], axis, .values = values};
        } else {
            free(values.items);
        }
    }
    const rb_strings ranked = rb_ranked_in(map.workload);
    for (size_t i = 0; i < ranked.count && map.strategies.count < MOST_PANELS; i++) {
        const rb_strings values = values_of(map.workload->rows, axis, ranked.items[i]);
        rb_list_once(&map.strategies, values.count > 1 ? ranked.items[i] : "");
        free(values.items);
    }
    choose_columns(&map);
    if (map.strategies.count > 0 && map.columns.count > 0) {
        const rb_phrase subtitle = rb_subtitle(map.workload->axes, RB_BY_ALL);
        const rb_figure figure = {
            device, axis->name, axis->title, subtitle.text,
            "Darker is better. Each column is scaled to the best that the strategy "
            "reached at that size, so a dark line is a setting that suits every "
            "size. auto is the strategy's own choice. A gap was not timed. " RB_DOUBT_MARK
            "marks a strategy that is " RB_DOUBT_LABEL "."};
        rb_canvas *canvas = rb_canvas_new(figure.title, figure.subtitle);
        rb_publish(document, &figure, canvas, draw_map(canvas, &map));
    }
    free(ranked.items);
    free(map.strategies.items);
    free(map.values.items);
    free(map.columns.items);
}

void rb_add_launch_figures(rb_document *document, const rb_device *device) {
    static const launch_axis axes[] = {
        {offsetof(rb_row, block), "blocks", "Block size against array size", "threads a block"},
        {offsetof(rb_row, grid), "grids", "Grid size against array size", "blocks"},
        {offsetof(rb_row, items), "items", "Items a thread against array size", "elements a step"},
    };
    for (size_t i = 0; i < RB_COUNT(axes); i++) {
        add_map(document, device, &axes[i]);
    }
}
