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

/* The sizes that all the lines have. */
static rb_numbers shared_sizes(map_lines lines) {
    rb_numbers columns = {0};
    const rb_size_list sizes = lines.items[0]->sizes;
    for (size_t i = 0; i < sizes.count; i++) {
        if (lines_with(lines, sizes.items[i].items[0]->n) == lines.count) {
            RB_APPEND(&columns, sizes.items[i].items[0]->n);
        }
    }
    return columns;
}

/* A line joins those before it if the sizes that they share stay at least half of the fewest that
 * any of them has. So every tile was measured, and other sweeps get columns of their own. */
static size_t block_length(map_lines lines) {
    size_t length = 1, fewest = lines.items[0]->sizes.count;
    for (; length < lines.count; length++) {
        const rb_group *next = lines.items[length];
        const rb_numbers before = shared_sizes((map_lines){lines.items, length});
        const rb_numbers after = shared_sizes((map_lines){lines.items, length + 1});
        free(before.items);
        free(after.items);
        fewest = next->sizes.count < fewest ? next->sizes.count : fewest;
        if (2 * after.count <= fewest || 2 * after.count < before.count) {
            break;
        }
    }
    return length;
}

static rb_marked_tile tile_of(const rb_figures *figures, const rb_group *group, int64_t n,
                              rb_key *key) {
    const rb_row_list size = rb_rows_of_size(group, n);
    const rb_winner winner = rb_winner_of(group, size);
    if (!winner.row || !rb_had_rival(size, winner.row)) {
        const rb_short_text none = {"none"}, dash = {"–"};
        return (rb_marked_tile){{{.text = winner.row ? dash : none}}, 1};
    }
    const double speedup = rb_speedup(group, winner.row);
    const rb_mark mark = {rb_keyed_style(figures, key, winner.row->strategy),
                          isnan(speedup) ? (rb_short_text){""} : rb_ratio_text(speedup)};
    return (rb_marked_tile){{mark}, 1, winner.is_tied};
}

static rb_marked_block block_of(const rb_figures *figures, map_lines lines, unsigned differing,
                                rb_key *key) {
    rb_marked_block block = {shared_sizes(lines)};
    rb_thin_size_columns(&block.columns, MOST_COLUMNS);
    for (size_t i = 0; i < lines.count; i++) {
        const rb_row *row = lines.items[i]->first, *above = i ? lines.items[i - 1]->first : row;
        const bool new_type = (rb_differing_columns(row, above) & RB_BY_TYPE) &&
                              (rb_differing_columns(row, above) & RB_BY_OP);
        rb_marked_tile *tiles = rb_allocate(block.columns.count, sizeof *tiles);
        for (size_t j = 0; j < block.columns.count; j++) {
            tiles[j] = tile_of(figures, lines.items[i], block.columns.items[j], key);
        }
        RB_APPEND(&block, (rb_marked_line){rb_group_phrase(row, differing), new_type, tiles});
    }
    return block;
}

void rb_add_winners_figure(rb_figures *figures, const rb_device_results *device) {
    const map_lines lines = rb_has_only_tensors(device) ? (map_lines){0} : choose_lines(device);
    unsigned differing = 0;
    for (size_t i = 1; i < lines.count; i++) {
        differing |= rb_differing_columns(lines.items[i]->first, lines.items[0]->first);
    }
    rb_marker_map map = {"Array size (elements)"};
    for (size_t first = 0, length = 0; differing && first < lines.count; first += length) {
        length = block_length((map_lines){lines.items + first, lines.count - first});
        RB_APPEND(&map,
                  block_of(figures, (map_lines){lines.items + first, length}, differing, &map.key));
    }
    if (map.key.count > 0) {
        map.footnote = rb_phrase_of("A pale tile is a tie. Numbers are the speed against %s.",
                                    rb_baseline_title(lines.items[0]->first));
        const rb_phrase subtitle = rb_subtitle(lines.items[0]->first, RB_BY_ALL & ~differing);
        const rb_figure figure = {
            device, "winners", "The fastest strategy for each job", subtitle.text,
            "The marker names the fastest accurate strategy, with its own launch shape. On a pale "
            "tile another is within 1% of it, or within the noise. At a dash only one strategy was "
            "measured. Each block has the sizes that its lines share."};
        rb_draw_marker_map(rb_add_figure(figures, &figure), &map);
    }
    rb_marker_map_free(&map);
    free(lines.items);
}
