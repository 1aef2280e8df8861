/* The map of winners over groups and sizes. */
#include "report/draw/tile_map.h"
#include "report/figures/choice.h"

#include <sys/param.h>

enum { MOST_LINES = 64, FEW_LINES = 24, MOST_COLUMNS = 24 };

static rb_tile tile_of_input(const rb_figures *figures, const rb_input_rows *input, rb_key *key) {
    const rb_match win = rb_winning_match(input, rb_report_rules());
    rb_tile tile = {.count = 1, .marks = {{win.own ? "–" : "none"}}};
    if (win.own && rb_had_rival(input->rows, win.own)) {
        const double speedup = rb_speedup(input->group, win.own);
        tile.marks[0] = (rb_mark){isnan(speedup) ? "" : rb_text("%s", rb_ratio_text(speedup).text),
                                  rb_keyed_style(figures, key, win.own->strategy)};
    }
    return rb_marked_tile(tile, win.result == RB_TIES);
}

/* Those of the inputs whose size the group has too. */
static rb_inputs shared_with(rb_inputs inputs, const rb_group *group) {
    rb_inputs shared = {0};
    RB_EACH(input, inputs) {
        if (rb_input_of_size(group, input->first->n)) {
            RB_ADD(&shared, input);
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
    while (lines.count > 0 && rb_row_is_listed(lines.items[lines.count - 1].first)) {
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
