#include "check/edit_table.h"

#include "reference/formula_answers.h"
#include "reference/superaccumulator.h"

#include <stdlib.h>

enum { PARTS = RB_MOST_PLACES / 2, DRAWS_TO_SPREAD = 16 };

int rb_row_by_row(const void *left, const void *right) {
    const rb_position *a = left;
    const rb_position *b = right;
    return a->row != b->row ? (a->row > b->row) - (a->row < b->row) : (a->j > b->j) - (a->j < b->j);
}

/* Where rows interleave, an even spread over the input is not one over the outputs. So of several
 * elements, this takes one whose share of the outputs has the fewest places. */
static int64_t draw_element(const rb_geometry *shape, int64_t first, int64_t count, int *taken,
                            uint64_t *random) {
    int64_t best = first;
    int *fewest = taken;
    const int draws = rb_shape_is_contiguous(shape) ? 1 : DRAWS_TO_SPREAD;
    for (int draw = 0; draw < draws; draw++) {
        const int64_t element = first + (int64_t)(rb_random_next(random) % (uint64_t)count);
        const int64_t output = rb_shape_output(shape, rb_shape_position(shape, element));
        int *share = &taken[output < 0 ? 0 : (rb_int128)output * PARTS / rb_shape_outputs(shape)];
        if (draw == 0 || *share < *fewest) {
            best = element;
            fewest = share;
        }
    }
    ++*fewest;
    return best;
}

void rb_choose_places(rb_edits *edits, rb_position *positions, uint64_t *random) {
    const rb_geometry *shape = &edits->problem.shape;
    const int64_t n = shape->n;
    edits->place_count = n < RB_MOST_PLACES ? n : RB_MOST_PLACES;
    for (int64_t k = 0; k < edits->place_count; k++) {
        edits->places[k] = k;
    }
    int taken[PARTS] = {0};
    for (int64_t part = 0; n > RB_MOST_PLACES && part < PARTS; part++) {
        const int64_t first = (int64_t)((rb_int128)n * part / PARTS);
        const int64_t length = (int64_t)((rb_int128)n * (part + 1) / PARTS) - first;
        const int64_t step = llabs(rb_shape_step(shape)) < length ? llabs(rb_shape_step(shape)) : 1;
        int64_t apart = step << rb_random_next(random) % 11;
        while (apart >= length) {
            apart /= 2;
        }
        edits->places[2 * part] = draw_element(shape, first, length - apart, taken, random);
        edits->places[2 * part + 1] = edits->places[2 * part] + apart;
    }
    for (int64_t k = 0; k < edits->place_count; k++) {
        positions[k] = rb_shape_position(shape, edits->places[k]);
    }
    if (n > RB_MOST_PLACES) {
        rb_make_movable(shape, positions, edits->place_count);
    }
    qsort(positions, (size_t)edits->place_count, sizeof *positions, rb_row_by_row);
    const int64_t drawn = edits->place_count;
    edits->place_count = 0;
    for (int64_t k = 0; k < drawn; k++) {
        if (positions[k].row >= 0 && (k == 0 || rb_row_by_row(&positions[k - 1], &positions[k]))) {
            positions[edits->place_count] = positions[k];
            edits->places[edits->place_count++] = rb_shape_element(shape, positions[k]);
        }
    }
    edits->moves = rb_choose_moves(shape, positions, edits->place_count);
}

void rb_edits_free(rb_edits *edits) {
    free(edits->elements);
    for (int set = 0; set < RB_MOST_OUTPUTS; set++) {
        rb_free_answers(&edits->checked[set].answers);
    }
    *edits = (rb_edits){0};
}
