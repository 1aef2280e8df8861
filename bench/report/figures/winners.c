/* Maps of winners: over groups and sizes, over the lengths and outputs of tensors, and over bins
 * and kinds of keys. */
#include "report/draw/tile_map.h"
#include "report/figures/choice.h"
#include "table/read/shape_cells.h"

#include <inttypes.h>
#include <sys/param.h>

enum {
    MOST_LINES = 64,
    FEW_LINES = 24,
    MOST_COLUMNS = 24,
    MOST_BANDS = 10,
    LEAST_CASES = 4,
    MOST_BIN_COUNTS = 12
};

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
     * Tensors and reductions by key come last, and have maps of their own. */
    const rb_device_results *device = figures->device;
    rb_groups lines = device->groups;
    while (lines.count > 0 && (rb_row_is_tensor(lines.items[lines.count - 1].first) ||
                               rb_row_is_keyed(lines.items[lines.count - 1].first))) {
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
    if (!differing || rb_has_only_lists(device)) {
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

/* One side of a map: the names of its places, and the place of each input. */
typedef struct map_side {
    rb_strings names;
    size_t *places;
} map_side;

/* Those on which two strategies have a usable result. */
static rb_inputs contested(rb_inputs inputs) {
    rb_inputs kept = {0};
    for (size_t i = 0; i < inputs.count; i++) {
        const rb_row *first = inputs.items[i]->first;
        if (rb_winning_match(inputs.items[i], rb_report_rules()).rival && first->n > 0 &&
            (!rb_row_is_keyed(first) || rb_bins(first) > 0)) {
            RB_ADD(&kept, inputs.items[i]);
        }
    }
    return kept;
}

/* Bands that start at the powers of some power of two. Each value is at least 1. */
static map_side bands_of(rb_inputs inputs, double (*value_of)(const rb_row *), bool falling) {
    int least = INT_MAX, most = 0, step = 1;
    for (size_t i = 0; i < inputs.count; i++) {
        least = MIN(least, ilogb(value_of(inputs.items[i]->first)));
        most = MAX(most, ilogb(value_of(inputs.items[i]->first)));
    }
    while (most / step - least / step >= MOST_BANDS) {
        step++;
    }
    const int first = (falling ? most : least) / step;
    map_side side = {.places = rb_arena_allocate(inputs.count, sizeof *side.places)};
    for (int i = 0; i <= most / step - least / step; i++) {
        RB_ADD(
            &side.names,
            rb_text("%s", rb_count_text(INT64_C(1) << ((first + (falling ? -i : i)) * step)).text));
    }
    for (size_t i = 0; i < inputs.count; i++) {
        side.places[i] = (size_t)abs(ilogb(value_of(inputs.items[i]->first)) / step - first);
    }
    return side;
}

static int by_kind(const void *a, const void *b) {
    return rb_key_kind_order(*(const char *const *)a, *(const char *const *)b);
}

/* A place for each name: kinds of keys in their order, and numbers by value. */
static map_side names_of(rb_inputs inputs, const char *(*name_of)(const rb_row *)) {
    map_side side = {.places = rb_arena_allocate(inputs.count, sizeof *side.places)};
    for (size_t i = 0; i < inputs.count; i++) {
        rb_add_once(&side.names, name_of(inputs.items[i]->first));
    }
    RB_SORT(side.names, by_kind);
    for (size_t i = 0; i < inputs.count; i++) {
        const char *name = name_of(inputs.items[i]->first);
        while (strcmp(side.names.items[side.places[i]], name) != 0) {
            side.places[i]++;
        }
    }
    return side;
}

static rb_tile tile_of_winners(const rb_figures *figures, rb_winners winners, bool counts,
                               rb_key *key) {
    rb_tile tile = {.count = MIN(winners.count, RB_MOST_MARKS)};
    for (size_t i = 0; i < tile.count; i++) {
        const rb_wins wins = winners.items[i];
        rb_reals leads = {0};
        for (size_t j = 0; j < wins.leads.count; j++) {
            rb_add_if_number(&leads, wins.leads.items[j]);
        }
        if (i + 1 == RB_MOST_MARKS && winners.count > RB_MOST_MARKS) {
            tile.marks[i].text = rb_text("%zu others", winners.count - i);
        } else {
            tile.marks[i] =
                (rb_mark){rb_text("%s%s", counts ? rb_text("%zu · ", wins.leads.count) : "",
                                  rb_ratio_text(rb_geometric_mean(leads.items, leads.count)).text),
                          rb_keyed_style(figures, key, wins.strategy)};
        }
    }
    return coloured(tile, false);
}

static void add_panel(const rb_figures *figures, rb_tile_map *map, const char *title,
                      rb_inputs inputs, const map_side sides[2], rb_best_options rules) {
    const map_side x = sides[0], y = sides[1];
    rb_winners *winners = rb_arena_allocate(x.names.count * y.names.count, sizeof *winners);
    bool *is_taken = rb_arena_allocate(x.names.count * y.names.count, sizeof *is_taken);
    bool counts = false;
    for (size_t i = 0; i < inputs.count; i++) {
        const rb_match win = rb_winning_match(inputs.items[i], rules);
        const size_t at = y.places[i] * x.names.count + x.places[i];
        counts |= is_taken[at];
        is_taken[at] = true;
        if (win.own) {
            rb_count_win(&winners[at], win.own->strategy, rb_match_speed(&win));
        }
    }
    rb_tile_panel panel = {title, x.names};
    for (size_t i = 0; i < y.names.count; i++) {
        RB_ADD(&panel, (rb_tile_line){y.names.items[i]});
        for (size_t j = 0; j < x.names.count; j++) {
            RB_ADD(&panel.items[i], tile_of_winners(figures, *winners++, counts, &map->key));
        }
    }
    RB_ADD(map, panel);
    map->footnote =
        rb_text("Beside a marker: %s lead over the next strategy. Grey tiles have no case.",
                counts ? "the cases that it wins there, and its mean" : "its");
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
    const rb_inputs inputs = contested(tensors);
    const rb_figure figure = {
        name, "The fastest strategy by length and outputs",
        rb_subtitle(tensors.items[0]->first, rb_columns_to_name(tensors)),
        "Each tile holds the tensors from its labels up to the next tile's, whatever their "
        "type, operator and layout. It has the colour of the strategy that wins most of them. "
        "A tensor with fewer than two usable results is left out."};
    if (inputs.count >= LEAST_CASES) {
        rb_tile_map map = {"Reduced length, from", "Outputs (for a scan, rows), from"};
        const map_side sides[] = {bands_of(inputs, reduced_length, false),
                                  bands_of(inputs, output_count, true)};
        add_panel(figures, &map, NULL, inputs, sides, rb_report_rules());
        rb_draw_tile_map(rb_add_figure(figures, figure), &map);
    }
}

static const char *bins_in_digits(const rb_row *row) {
    return rb_text("%" PRId64, rb_bins(row));
}

void rb_add_keyed_map(rb_figures *figures, rb_inputs keyed, const char *name) {
    const rb_inputs inputs = contested(keyed);
    if (inputs.count < LEAST_CASES) {
        return;
    }
    map_side sides[] = {names_of(inputs, bins_in_digits), names_of(inputs, rb_kind_of_keys)};
    const bool in_bands = sides[0].names.count > MOST_BIN_COUNTS;
    for (const char **bins = sides[0].names.items;
         bins < sides[0].names.items + sides[0].names.count; bins++) {
        *bins = rb_text("%s", rb_count_text(strtoll(*bins, NULL, 10)).text);
    }
    sides[0] = in_bands ? bands_of(inputs, rb_bin_count, false) : sides[0];
    rb_tile_map map = {in_bands ? "Bins, from" : "Bins", "Keys"};
    rb_best_options rules = rb_report_rules();
    add_panel(figures, &map, "Of all strategies", inputs, sides, rules);

    /* One strategy may win everywhere, and hide how the others change places. */
    const rb_strings ranked = rb_ranked_strategies(inputs);
    rules.rivals = (rb_strings){ranked.items + 1, ranked.count - 1};
    if (ranked.count > 2) {
        add_panel(figures, &map, rb_text("Without %s", ranked.items[0]), inputs, sides, rules);
    }
    bool bits_vary = false;
    for (size_t i = 0; i < map.key.count; i++) {
        bits_vary |= rb_bits_may_vary(inputs, map.key.items[i].name);
    }
    if (bits_vary) {
        rules = rb_report_rules();
        rules.deterministic = true;
        add_panel(figures, &map, "Of those that promise the same bits every run", inputs, sides,
                  rules);
    }
    for (size_t i = 0; i < map.key.count; i++) {
        rb_mark_if_bits_vary(&map.key.items[i], inputs);
    }
    const rb_row *first = inputs.items[0]->first;
    const unsigned columns = rb_columns_to_name(inputs);
    bool is_one_input = true;
    for (size_t i = 1; i < inputs.count; i++) {
        is_one_input &= inputs.items[i]->first->n == first->n &&
                        rb_alike_but_for(RB_BY_KEYS, inputs.items[i]->first, first);
    }
    const rb_figure figure = {
        name, "The fastest strategy by bins and keys",
        is_one_input ? rb_subtitle_at(first, RB_BY_KEYS) : rb_subtitle(first, columns),
        "Each tile holds the cases with those bins and that kind of keys, whatever their size, "
        "type and operator. "
        "It has the colour of the strategy that wins most of them. A case with fewer than two "
        "usable "
        "results is left out, and so is a file of keys without the attribute bins."};
    rb_draw_tile_map(rb_add_figure(figures, figure), &map);
}
