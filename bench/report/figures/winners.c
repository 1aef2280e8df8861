/* Maps of winners: over groups and sizes, and over the lengths and outputs of tensors. */
#include "report/draw/tile_map.h"
#include "report/figures/choice.h"
#include "table/read/shape_cells.h"

#include <sys/param.h>

enum { MOST_LINES = 64, FEW_LINES = 24, MOST_COLUMNS = 24, MOST_BANDS = 10, LEAST_TENSORS = 4 };

/* The first mark gives a tile its colour. */
static rb_tile coloured(rb_tile tile, bool pale) {
    const rb_style first = tile.marks[0].style;
    tile.fill = first.marker ? rb_blend(first.colour, RB_WHITE, pale ? 0.9 : 0.7) : RB_SHADE;
    tile.ink = pale || !first.marker ? RB_MUTED : RB_INK;
    return tile;
}

static rb_tile tile_of_input(const rb_figures *figures, const rb_input_rows *input, rb_key *key) {
    const rb_match win = rb_winning_match(input, rb_report_rules());
    rb_tile tile = {.count = 1, .marks = {{win.own ? "–" : "none"}}};
    if (win.own && rb_had_rival(input->rows, win.own)) {
        const double speedup = rb_speedup(input->group, win.own);
        tile.marks[0] = (rb_mark){isnan(speedup) ? "" : rb_text("%s", rb_ratio_text(speedup).text),
                                  rb_keyed_style(figures, key, win.own->strategy)};
    }
    return coloured(tile, win.result == RB_TIES);
}

/* Those of the inputs whose size the group has too. */
static rb_inputs shared_with(rb_inputs inputs, const rb_group *group) {
    rb_inputs shared = {0};
    for (size_t i = 0; i < inputs.count; i++) {
        if (rb_input_of_size(group, inputs.items[i]->first->n)) {
            RB_ADD(&shared, inputs.items[i]);
        }
    }
    return shared;
}

/* Of the first few lines. A line joins those before it if the sizes that they share stay at least
 * half of the fewest that any of them has. So every tile was measured, and other sweeps get columns
 * of their own. */
static rb_tile_panel block_of(const rb_figures *figures, rb_groups lines, unsigned differing,
                              rb_key *key) {
    rb_inputs sizes = lines.items->inputs;
    size_t length = 1;
    for (size_t fewest = sizes.count; length < lines.count; length++) {
        const rb_inputs shared = shared_with(sizes, &lines.items[length]);
        fewest = MIN(fewest, lines.items[length].inputs.count);
        if (2 * shared.count <= fewest || 2 * shared.count < sizes.count) {
            break;
        }
        sizes = shared;
    }
    rb_tile_panel block = {0};
    for (size_t i = 0; i < length; i++) {
        const unsigned changes =
            rb_differing_columns(lines.items[i].first, lines.items[i - (i > 0)].first);
        RB_ADD(&block, (rb_tile_line){rb_group_name(lines.items[i].first, differing),
                                      changes & RB_BY_TYPE && changes & RB_BY_OP});
    }
    for (size_t j = 0; j < sizes.count; j += (sizes.count + MOST_COLUMNS - 1) / MOST_COLUMNS) {
        const int64_t n = sizes.items[j]->first->n;
        RB_ADD(&block.columns, rb_text("%s", rb_count_text(n).text));
        for (size_t i = 0; i < length; i++) {
            RB_ADD(&block.items[i],
                   tile_of_input(figures, rb_input_of_size(&lines.items[i], n), key));
        }
    }
    return block;
}

void rb_add_winners_figure(rb_figures *figures) {
    /* Every group if there are few; else one for each type and operator, in the main group's mode.
     * Tensors come last, and have a map of their own. */
    const rb_device_results *device = figures->device;
    rb_groups lines = device->groups;
    while (lines.count > 0 && rb_row_is_tensor(lines.items[lines.count - 1].first)) {
        lines.count--;
    }
    if (lines.count > FEW_LINES) {
        lines =
            rb_similar_groups(lines, device->main_group->first, RB_BY_TYPE | RB_BY_OP, MOST_LINES);
    }
    unsigned differing = 0;
    for (size_t i = 1; i < lines.count; i++) {
        differing |= rb_differing_columns(lines.items[i].first, lines.items[0].first);
    }
    if (!differing || rb_has_only_tensors(device)) {
        return;
    }
    const rb_row *first = lines.items->first;
    rb_tile_map map = {"Array size (elements)",
                       .footnote =
                           rb_text("A pale tile is a tie. Numbers are the speed against %s.",
                                   rb_baseline_title(first))};
    for (size_t at = 0; at < lines.count; at += map.items[map.count - 1].count) {
        RB_ADD(&map, block_of(figures, (rb_groups){lines.items + at, lines.count - at}, differing,
                              &map.key));
    }
    const rb_figure figure = {
        "winners", "The fastest strategy for each job", rb_subtitle(first, differing),
        "The marker names the fastest accurate strategy, with its own launch shape. On a pale "
        "tile another is within 1% of it, or within the noise. At a dash only one strategy was "
        "measured. Each block has the sizes that its lines share."};
    if (map.key.count > 0) {
        rb_draw_tile_map(rb_add_figure(figures, figure), &map);
    }
}

/* The wins on some inputs, and for each its place along both sides of a map. */
typedef struct win_list {
    rb_match *items;
    size_t count;
} win_list;

typedef struct map_side {
    rb_strings names;
    size_t *places;
} map_side;

static win_list list_wins(rb_inputs inputs) {
    win_list wins = {0};
    for (size_t i = 0; i < inputs.count; i++) {
        const rb_match win = rb_winning_match(inputs.items[i], rb_report_rules());
        if (win.own && win.rival && win.own->n > 0) {
            RB_ADD(&wins, win);
        }
    }
    return wins;
}

/* Bands that start at the powers of some power of two. Each value is at least 1. */
static map_side bands_of(win_list wins, double (*value_of)(const rb_row *), bool falling) {
    int least = INT_MAX, most = 0, step = 1;
    for (size_t i = 0; i < wins.count; i++) {
        least = MIN(least, ilogb(value_of(wins.items[i].input->first)));
        most = MAX(most, ilogb(value_of(wins.items[i].input->first)));
    }
    while (most / step - least / step >= MOST_BANDS) {
        step++;
    }
    const int first = (falling ? most : least) / step;
    map_side side = {.places = rb_arena_allocate(wins.count, sizeof *side.places)};
    for (int i = 0; i <= most / step - least / step; i++) {
        RB_ADD(
            &side.names,
            rb_text("%s", rb_count_text(INT64_C(1) << ((first + (falling ? -i : i)) * step)).text));
    }
    for (size_t i = 0; i < wins.count; i++) {
        side.places[i] = (size_t)abs(ilogb(value_of(wins.items[i].input->first)) / step - first);
    }
    return side;
}

static rb_tile tile_of_winners(const rb_figures *figures, rb_winners winners, rb_key *key) {
    rb_tile tile = {.count = MIN(winners.count, RB_MOST_MARKS)};
    for (size_t i = 0; i < tile.count; i++) {
        const rb_reals leads = winners.items[i].leads;
        if (i + 1 == RB_MOST_MARKS && winners.count > RB_MOST_MARKS) {
            tile.marks[i].text = rb_text("%zu others", winners.count - i);
        } else {
            tile.marks[i] =
                (rb_mark){rb_text("%zu · %s", leads.count,
                                  rb_ratio_text(rb_geometric_mean(leads.items, leads.count)).text),
                          rb_keyed_style(figures, key, winners.items[i].strategy)};
        }
    }
    return coloured(tile, false);
}

static void add_map(rb_figures *figures, win_list wins, map_side x, map_side y, rb_tile_map map,
                    rb_figure figure) {
    rb_winners *winners = rb_arena_allocate(x.names.count * y.names.count, sizeof *winners);
    for (size_t i = 0; i < wins.count; i++) {
        rb_count_win(&winners[y.places[i] * x.names.count + x.places[i]],
                     wins.items[i].own->strategy, rb_match_speed(&wins.items[i]));
    }
    rb_tile_panel panel = {.columns = x.names};
    for (size_t i = 0; i < y.names.count; i++) {
        RB_ADD(&panel, (rb_tile_line){y.names.items[i]});
        for (size_t j = 0; j < x.names.count; j++) {
            RB_ADD(&panel.items[i], tile_of_winners(figures, *winners++, &map.key));
        }
    }
    RB_ADD(&map, panel);
    map.footnote = "Beside a marker: the cases that it wins there, and its mean lead over the next "
                   "strategy. Grey tiles have no case.";
    rb_draw_tile_map(rb_add_figure(figures, figure), &map);
}

static double reduced_length(const rb_row *row) {
    rb_tensor tensor = {0};
    rb_error error;
    rb_tensor_of_row(row, &tensor, &error); /* which the reader has checked */
    double length = 1;
    for (int axis = 0; axis < tensor.rank; axis++) {
        length *= tensor.axes & RB_BIT(axis) ? (double)tensor.extents[axis] : 1;
    }
    return length;
}

static double output_count(const rb_row *row) {
    return fmax(1, (double)row->n / reduced_length(row));
}

void rb_add_tensor_map(rb_figures *figures, rb_inputs tensors, const char *name) {
    const win_list wins = list_wins(tensors);
    const rb_figure figure = {
        name, "The fastest strategy by length and outputs",
        rb_subtitle(tensors.items[0]->first, rb_columns_to_name(tensors)),
        "Each tile holds the tensors from its labels up to the next tile's, whatever their "
        "type, operator and layout. It has the colour of the strategy that wins most of them. "
        "A tensor with fewer than two usable results is left out."};
    if (wins.count >= LEAST_TENSORS) {
        add_map(figures, wins, bands_of(wins, reduced_length, false),
                bands_of(wins, output_count, true),
                (rb_tile_map){"Reduced length, from", "Outputs (for a scan, rows), from"}, figure);
    }
}
