/* The map of winners: a line a workload, a column a size. */
#include "report/key.h"
#include "report/tiles.h"

#include <stdlib.h>
#include <string.h>

enum { LINE = 21, MOST_LINES = 64, FEW_LINES = 24, MOST_COLUMNS = 24 };

typedef struct map_lines {
    const rb_workload **items;
    size_t count;
} map_lines;

/* Every workload if there are few; else one for each type and operator, in the focus's mode. */
static map_lines choose_lines(const rb_device *device) {
    map_lines lines = {0};
    const rb_row *focus = device->focus->axes;
    for (const rb_workload *item = device->items; item < device->items + device->count; item++) {
        const unsigned differences = rb_differing_axes(item->axes, focus);
        const bool near = !(differences & ~(unsigned)(RB_BY_TYPE | RB_BY_OP));
        if ((near || device->count <= FEW_LINES) && lines.count < MOST_LINES) {
            RB_APPEND(&lines, item);
        }
    }
    return lines;
}

static size_t lines_with(map_lines lines, int64_t n) {
    size_t count = 0;
    for (size_t i = 0; i < lines.count; i++) {
        count += rb_rows_of_size(lines.items[i], n).count > 0;
    }
    return count;
}

/* Without the sizes that few of the lines have, which would be columns of gaps. */
static rb_size_columns choose_columns(map_lines lines) {
    rb_size_columns columns = {0};
    for (size_t i = 0; i < lines.count; i++) {
        for (size_t j = 0; j < lines.items[i]->sizes.count; j++) {
            rb_add_size_column(&columns, lines.items[i]->sizes.items[j].items[0]->n);
        }
    }
    size_t most = 0, kept = 0;
    for (size_t i = 0; i < columns.count; i++) {
        const size_t count = lines_with(lines, columns.items[i]);
        most = count > most ? count : most;
    }
    for (size_t i = 0; i < columns.count; i++) {
        if (3 * lines_with(lines, columns.items[i]) >= most) {
            columns.items[kept++] = columns.items[i];
        }
    }
    columns.count = kept;
    rb_thin_size_columns(&columns, MOST_COLUMNS);
    return columns;
}

/* NULL where nothing qualifies. */
static const rb_row *winner_of(const rb_workload *workload, int64_t n, bool *tied) {
    const rb_rows contenders =
        rb_contenders(workload, rb_rows_of_size(workload, n), rb_report_rules());
    const rb_row *winner = contenders.count ? contenders.items[0] : NULL;
    *tied = false;
    for (size_t i = 1; i < contenders.count; i++) {
        *tied |= strcmp(contenders.items[i]->strategy, contenders.items[0]->strategy) != 0;
    }
    free(contenders.items);
    return winner;
}

static void draw_line(const rb_document *document, rb_canvas *canvas, const rb_workload *workload,
                      const rb_size_columns *columns, rb_box line, rb_key *key) {
    for (size_t i = 0; i < columns->count; i++) {
        bool tied = false;
        const rb_row *winner = winner_of(workload, columns->items[i], &tied);
        if (!winner) {
            continue;
        }
        const rb_box tile = rb_tile(columns, line, i);
        const rb_spot centre = rb_centre(tile);
        if (!rb_had_rival(rb_rows_of_size(workload, winner->n), winner)) {
            rb_draw_text(canvas, centre, RB_TINY, RB_CENTRE, RB_MUTED, INFINITY, "–");
            continue;
        }
        rb_style style = rb_strategy_style(&document->strangers, winner->strategy);
        style.stroke = RB_HAIR;
        rb_key_add(key, (rb_key_entry){rb_phrase_of("%s", winner->strategy), .style = style});
        const double speedup = rb_speed_against(workload, winner, rb_baseline_name(winner));
        const bool with_text = tile.right - tile.left >= 56;
        rb_draw_box(canvas, tile, tied ? RB_SHADE : rb_blend(style.colour, RB_WHITE, 0.7));
        rb_draw_marker(canvas, (rb_spot){centre.x - (with_text ? 20 : 0), centre.y}, style.marker,
                       0.9, style.colour);
        if (with_text && !isnan(speedup)) {
            rb_draw_text(canvas, (rb_spot){centre.x - 10, centre.y}, RB_TINY, RB_LEFT,
                         tied ? RB_MUTED : RB_INK, INFINITY, rb_ratio_text(speedup).text);
        }
    }
}

static double draw_map(const rb_document *document, rb_canvas *canvas, map_lines lines,
                       unsigned axes, rb_key *key) {
    rb_size_columns columns = choose_columns(lines);
    double room = 0;
    for (size_t i = 0; i < lines.count; i++) {
        const rb_phrase name = rb_workload_phrase(lines.items[i]->axes, axes);
        room = fmax(room, fmin(280, rb_text_width(RB_SMALL, name.text)));
    }
    rb_box line = {RB_MARGIN + room + 8, 0, RB_CANVAS_WIDTH - RB_MARGIN, RB_BELOW_TITLE + 16};
    rb_draw_size_labels(canvas, &columns, line, line.bottom - 9);
    for (size_t i = 0; i < lines.count; i++) {
        const rb_row *row = lines.items[i]->axes;
        const bool new_type =
            i > 0 && axes & RB_BY_OP && strcmp(row->type, lines.items[i - 1]->axes->type) != 0;
        line.top = line.bottom + (new_type ? 7 : 0);
        line.bottom = line.top + LINE;
        rb_draw_text(canvas, (rb_spot){RB_MARGIN, rb_centre(line).y}, RB_SMALL, RB_LEFT, RB_INK,
                     room, rb_workload_phrase(row, axes).text);
        draw_line(document, canvas, lines.items[i], &columns, line, key);
    }
    rb_draw_size_labels(canvas, &columns, line, line.bottom + 10);
    line.right = rb_tile(&columns, line, columns.count - 1).right;
    rb_draw_text(canvas, (rb_spot){rb_centre(line).x, line.bottom + 30}, RB_SMALL, RB_CENTRE,
                 RB_INK, INFINITY, "Array size (elements)");
    free(columns.items);
    const double foot = rb_draw_key_across(canvas, key, line.bottom + 50);
    const rb_phrase note = rb_phrase_of("A pale tile is a tie. Numbers are the speed against %s.",
                                        rb_baseline_title(lines.items[0]->axes));
    rb_draw_text(canvas, (rb_spot){RB_MARGIN, foot + 2}, RB_SMALL, RB_LEFT, RB_MUTED, INFINITY,
                 note.text);
    return foot + RB_MARGIN;
}

void rb_add_winners_figure(rb_document *document, const rb_device *device) {
    const map_lines lines = choose_lines(device);
    unsigned axes = 0;
    for (size_t i = 0; i < lines.count; i++) {
        axes |= rb_differing_axes(lines.items[i]->axes, device->focus->axes);
    }
    if (axes) {
        const rb_phrase subtitle = rb_subtitle(device->focus->axes, RB_BY_ALL & ~axes);
        const rb_figure figure = {
            device, "winners", "The fastest strategy for each job", subtitle.text,
            "The marker names the fastest accurate strategy, with its own launch "
            "shape. On a pale tile another is within 1% of it, or within the "
            "noise. An empty tile has no usable result, and at a dash only one strategy was "
            "measured."};
        rb_canvas *canvas = rb_canvas_new(figure.title, figure.subtitle);
        rb_key key = {0};
        const double height = draw_map(document, canvas, lines, axes, &key);
        if (key.count > 0) {
            rb_publish(document, &figure, canvas, height);
        } else {
            rb_canvas_free(canvas);
        }
        free(key.items);
    }
    free(lines.items);
}
