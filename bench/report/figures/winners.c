/* The map of winners: a line a group, a column a size. */
#include "report/draw/marker_map.h"
#include "report/figures/tensors.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LINES = 64, FEW_LINES = 24, MOST_COLUMNS = 24 };

typedef struct map_lines {
    const rb_group **items;
    size_t count;
} map_lines;

/* Every group if there are few; else one for each type and operator, in the main group's mode.
 * Tensors have a figure of their own. */
static map_lines choose_lines(const rb_device_results *device) {
    size_t count = 0;
    while (count < device->count && !rb_row_is_tensor(device->items[count].first)) {
        count++;
    }
    map_lines lines = {0};
    for (const rb_group *item = device->items; item < device->items + count; item++) {
        const bool near =
            rb_alike_but_for(RB_BY_TYPE | RB_BY_OP, item->first, device->main_group->first);
        if ((near || count <= FEW_LINES) && lines.count < MOST_LINES) {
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

/* Adds the winner to the key. */
static rb_marked_tile tile_of(const rb_figures *figures, const rb_group *group, int64_t n,
                              rb_key *key) {
    const rb_row_list size = rb_rows_of_size(group, n);
    const rb_winner winner = rb_winner_of(group, size);
    if (!winner.row) {
        return (rb_marked_tile){0};
    }
    if (!rb_had_rival(size, winner.row)) {
        return (rb_marked_tile){.text = {"–"}};
    }
    rb_style style = rb_strategy_style(&figures->plug_ins, winner.row->strategy);
    style.stroke = RB_HAIR;
    rb_key_add(key, (rb_key_entry){rb_phrase_of("%s", winner.row->strategy), .style = style});
    const double speedup = rb_speedup(group, winner.row);
    return (rb_marked_tile){style, isnan(speedup) ? (rb_short_text){""} : rb_ratio_text(speedup),
                            winner.is_tied};
}

static rb_marker_map map_of(const rb_figures *figures, map_lines lines, unsigned differing) {
    rb_marker_map map = {choose_columns(lines),
                         .footnote =
                             rb_phrase_of("A pale tile is a tie. Numbers are the speed against %s.",
                                          rb_baseline_title(lines.items[0]->first))};
    for (size_t i = 0; i < lines.count; i++) {
        const rb_row *row = lines.items[i]->first;
        const bool new_type = i > 0 && differing & RB_BY_OP &&
                              strcmp(row->type, lines.items[i - 1]->first->type) != 0;
        rb_marked_tile *tiles = rb_allocate(map.columns.count, sizeof *tiles);
        for (size_t j = 0; j < map.columns.count; j++) {
            tiles[j] = tile_of(figures, lines.items[i], map.columns.items[j], &map.key);
        }
        RB_APPEND(&map, (rb_marked_line){rb_group_phrase(row, differing), new_type, tiles});
    }
    return map;
}

void rb_add_winners_figure(rb_figures *figures, const rb_device_results *device) {
    const map_lines lines = rb_has_only_tensors(device) ? (map_lines){0} : choose_lines(device);
    unsigned differing = 0;
    for (size_t i = 1; i < lines.count; i++) {
        differing |= rb_differing_columns(lines.items[i]->first, lines.items[0]->first);
    }
    const rb_marker_map map = differing ? map_of(figures, lines, differing) : (rb_marker_map){0};
    if (map.key.count > 0) {
        const rb_phrase subtitle = rb_subtitle(lines.items[0]->first, RB_BY_ALL & ~differing);
        const rb_figure figure = {
            device, "winners", "The fastest strategy for each job", subtitle.text,
            "The marker names the fastest accurate strategy, with its own launch "
            "shape. On a pale tile another is within 1% of it, or within the "
            "noise. An empty tile has no usable result, and at a dash only one strategy was "
            "measured."};
        rb_canvas *canvas = rb_canvas_new(figure.title, figure.subtitle);
        rb_add_figure(figures, &figure, canvas, rb_draw_marker_map(canvas, &map));
    }
    for (size_t i = 0; i < map.count; i++) {
        free(map.items[i].tiles);
    }
    free(map.items);
    free(map.key.items);
    free(map.columns.items);
    free(lines.items);
}
