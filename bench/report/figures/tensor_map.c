/* The map of winners over reduced length and number of outputs, each in powers of some base. */
#include "report/draw/marker_map.h"
#include "report/figures/tensors.h"
#include "table/read/shape_cells.h"

#include <stdlib.h>
#include <sys/param.h>

enum { MOST_BANDS = 10, LEAST_TENSORS = 4 };

typedef struct win {
    int length_band, output_band; /* at first, in powers of two */
    const char *strategy;
    double lead; /* over the next strategy */
} win;

typedef struct win_list {
    win *items;
    size_t count;
} win_list;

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

static win_list list_wins(const rb_tensor_inputs *inputs) {
    win_list wins = {0};
    for (const rb_input *input = inputs->items; input < inputs->items + inputs->count; input++) {
        const rb_row *winner = rb_winner_of(input->group, input->rows).row;
        const rb_row *next = winner ? rb_runner_up(input, winner) : NULL;
        const double length = reduced_length(input->first), n = (double)input->first->n;
        if (next && length >= 1 && n >= length) {
            RB_APPEND(&wins, (win){ilogb(length), ilogb(n / length), winner->strategy,
                                   next->time_us / winner->time_us});
        }
    }
    return wins;
}

/* Band i starts at 2^(i * step). */
typedef struct bands {
    int step, first, last;
} bands;

static bands bands_over(int least_power, int most_power) {
    int step = 1;
    while (most_power / step - least_power / step >= MOST_BANDS) {
        step++;
    }
    return (bands){step, least_power / step, most_power / step};
}

static void put_in_bands(win_list wins, bands *lengths, bands *outputs) {
    win least = wins.items[0], most = wins.items[0];
    for (const win *item = wins.items; item < wins.items + wins.count; item++) {
        least.length_band = MIN(least.length_band, item->length_band);
        least.output_band = MIN(least.output_band, item->output_band);
        most.length_band = MAX(most.length_band, item->length_band);
        most.output_band = MAX(most.output_band, item->output_band);
    }
    *lengths = bands_over(least.length_band, most.length_band);
    *outputs = bands_over(least.output_band, most.output_band);
    for (win *item = wins.items; item < wins.items + wins.count; item++) {
        item->length_band /= lengths->step;
        item->output_band /= outputs->step;
    }
}

static rb_marked_tile tile_of(const rb_figures *figures, win_list wins, int length_band,
                              int output_band, rb_key *key) {
    rb_win_counts counts = {0};
    for (const win *item = wins.items; item < wins.items + wins.count; item++) {
        if (item->length_band == length_band && item->output_band == output_band) {
            rb_count_win(&counts, item->strategy, item->lead);
        }
    }
    RB_SORT(counts, rb_most_wins_first);
    rb_marked_tile tile = {.count = MIN(counts.count, RB_MOST_MARKS)};
    for (size_t i = 0; i < tile.count; i++) {
        rb_mark *mark = &tile.marks[i];
        if (i + 1 == RB_MOST_MARKS && counts.count > RB_MOST_MARKS) {
            mark->text = rb_plural_text(counts.count - i, "other");
        } else {
            mark->style = rb_keyed_style(figures, key, counts.items[i].strategy);
            snprintf(
                mark->text.text, sizeof mark->text.text, "%zu · %.16s", counts.items[i].wins,
                rb_ratio_text(exp(counts.items[i].log_leads / (double)counts.items[i].wins)).text);
        }
    }
    free(counts.items);
    return tile;
}

void rb_add_tensor_map(rb_figures *figures, const rb_device_results *device,
                       const rb_tensor_inputs *inputs, const char *name) {
    const win_list wins = list_wins(inputs);
    if (wins.count >= LEAST_TENSORS) {
        bands lengths, outputs;
        put_in_bands(wins, &lengths, &outputs);
        rb_marker_map map = {
            "Reduced length, from",
            "Outputs (for a scan, rows), from",
            {"Beside a marker: the tensors that it wins there, and its mean lead over the next "
             "strategy. Grey tiles have no tensor."}};
        rb_marked_block block = {0};
        for (int column = lengths.first; column <= lengths.last; column++) {
            RB_APPEND(&block.columns, INT64_C(1) << (column * lengths.step));
        }
        for (int line = outputs.last; line >= outputs.first; line--) {
            rb_marked_tile *tiles = rb_allocate(block.columns.count, sizeof *tiles);
            for (int column = lengths.first; column <= lengths.last; column++) {
                tiles[column - lengths.first] = tile_of(figures, wins, column, line, &map.key);
            }
            const rb_short_text from = rb_count_text(INT64_C(1) << (line * outputs.step));
            RB_APPEND(&block, (rb_marked_line){rb_phrase_of("%s", from.text), false, tiles});
        }
        RB_APPEND(&map, block);
        const rb_phrase subtitle =
            rb_subtitle(inputs->items->first, RB_BY_ALL & ~inputs->differing);
        const rb_figure figure = {
            device, name, "The fastest strategy by length and outputs", subtitle.text,
            "Each tile holds the tensors from its labels up to the next tile's, whatever their "
            "type, operator and layout. It has the colour of the strategy that wins most of them. "
            "A tensor with fewer than two usable results is left out."};
        rb_draw_marker_map(rb_add_figure(figures, &figure), &map);
        rb_marker_map_free(&map);
    }
    free(wins.items);
}
