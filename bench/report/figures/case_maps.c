/* Maps of the winners of listed cases: tensors by length and outputs, and reductions by key by bins
 * and kind of keys. */
#include "report/draw/tile_map.h"
#include "report/figures/choice.h"
#include "table/read/shape_cells.h"

#include <inttypes.h>
#include <sys/param.h>

enum { MOST_BANDS = 10, MOST_BIN_COUNTS = 12, LEAST_CASES = 4 };

/* One side of a map: the names of its places, and the place of each input. */
typedef struct map_side {
    rb_strings names;
    size_t *places;
} map_side;

/* Those on which two strategies have a usable result. */
static rb_inputs contested(rb_inputs inputs) {
    rb_inputs kept = {0};
    RB_EACH(input, inputs) {
        const rb_row *first = input->first;
        if (rb_winning_match(input, rb_report_rules()).rival && first->n > 0 &&
            (!rb_row_is_keyed(first) || rb_bins(first) > 0)) {
            RB_ADD(&kept, input);
        }
    }
    return kept;
}

/* Bands that start at the powers of some power of two. Each value is at least 1. */
static map_side bands_of(rb_inputs inputs, double (*value_of)(const rb_row *), bool falling) {
    int least = INT_MAX, most = 0, step = 1;
    RB_EACH(input, inputs) {
        least = MIN(least, ilogb(value_of(input->first)));
        most = MAX(most, ilogb(value_of(input->first)));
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
    RB_EACH(input, inputs) {
        rb_add_once(&side.names, name_of(input->first));
    }
    RB_SORT(side.names, by_kind);
    for (size_t i = 0; i < inputs.count; i++) {
        const char *name = name_of(inputs.items[i]->first);
        for (size_t j = 0; j < side.names.count; j++) {
            side.places[i] = strcmp(side.names.items[j], name) == 0 ? j : side.places[i];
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
        RB_EACH(lead, wins.leads) {
            rb_add_if_number(&leads, lead);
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
    return rb_marked_tile(tile, false);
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
        rb_text("Beside a marker: %s lead over the next strategy. Empty tiles have no case.",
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
    RB_EACH_AT(entry, map.key) {
        bits_vary |= rb_bits_may_vary(inputs, entry->name);
    }
    if (bits_vary) {
        rules = rb_report_rules();
        rules.deterministic = true;
        add_panel(figures, &map, "Of those that promise the same bits every run", inputs, sides,
                  rules);
    }
    RB_EACH_AT(entry, map.key) {
        rb_mark_if_bits_vary(entry, inputs);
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
