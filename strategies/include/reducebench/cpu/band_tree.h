/* The pairwise tree over a band's leaves, and how threads share bands and subtrees. */
#pragma once

#include <reducebench/cpu/bands.h>

/* Each line costs a little, and so does each lane. */
static inline bool rb_is_too_deep(const rb_tile *tile, int depth) {
    return tile->lines > depth || (tile->lines >= 8 && 2 * tile->lines > tile->width);
}

/* Leaves a state for each column. A tile with no gaps is first made wider and less deep. */
static inline void rb_fold_tile(const rb_bands *bands, rb_tile tile, rb_states *states) {
    const rb_method *how = bands->how;
    const int elements = tile.lines * tile.columns;
    while (tile.width < tile.columns * bands->lanes && rb_is_too_deep(&tile, how->depth)) {
        tile.width *= 2;
        tile.stride *= 2;
        tile.lines /= 2;
    }
    tile.rest = elements - tile.lines * tile.width;
    how->fold(&tile, states);
    for (int half = tile.width / 2; half >= tile.columns; half /= 2) {
        how->merge(states, states->bytes + (size_t)half * how->state_size, half);
    }
}

/* Not inlined, so that its buffers are not on the stack at every level of the tree. */
__attribute__((noinline, unused)) static void
rb_fold_leaf(const rb_bands *bands, const rb_band *band, rb_range range, rb_states *states) {
    rb_gathered buffer;
    if (bands->reading != RB_ALONG) {
        rb_fold_tile(bands, rb_tile_of(bands, band, range, 0, &buffer), states);
        return;
    }
    const rb_method *how = bands->how;
    const int64_t top = band->start + rb_offset_along(&bands->where.reduced, range.begin);
    for (int column = 0; column < band->columns; column++) {
        unsigned char *to = states->bytes + (size_t)column * how->state_size;
        if (how->fold_slice) {
            const int64_t first = (top + column * bands->column_stride) * bands->input_size;
            how->fold_slice((const char *)bands->call->input + first, range.end - range.begin,
                            range.begin, to);
        } else {
            rb_states lanes;
            rb_fold_tile(bands, rb_tile_of(bands, band, range, column, &buffer), &lanes);
            memcpy(to, &lanes, how->state_size);
        }
    }
}

/* Not inlined into itself, which would put many levels' states in the frame of every call. */
__attribute__((noinline, unused)) static void
/* NOLINTNEXTLINE(misc-no-recursion): the depth is log2(n) */
rb_fold_range(const rb_bands *bands, const rb_band *band, rb_range range, rb_states *states) {
    const int64_t middle = rb_middle_of(bands, range, bands->leaf);
    if (middle == range.end) {
        rb_fold_leaf(bands, band, range, states);
        return;
    }
    rb_states later;
    rb_fold_range(bands, band, (rb_range){range.begin, middle}, states);
    rb_fold_range(bands, band, (rb_range){middle, range.end}, &later);
    bands->how->merge(states, &later, band->columns);
}

/* Some bands that are too few to share out, each cut into `each` subtrees. That is a power of two,
 * and below a leaf the subtrees are empty. The scratch has every piece's states. */
typedef struct rb_band_pieces {
    const rb_bands *bands;
    int64_t first, count, each;
} rb_band_pieces;

static inline rb_band rb_band_of_piece(const rb_band_pieces *pieces, int64_t piece) {
    return rb_band_of(pieces->bands, pieces->first + piece / pieces->each);
}

static inline rb_range rb_range_of_piece(const rb_band_pieces *pieces, const rb_band *band,
                                         int64_t piece) {
    rb_range range = {0, band->length};
    for (int64_t bit = pieces->each / 2; bit > 0; bit /= 2) {
        const int64_t middle = rb_middle_of(pieces->bands, range, pieces->bands->leaf);
        *(piece & bit ? &range.begin : &range.end) = middle;
    }
    return range;
}

static inline size_t rb_bytes_of_states(const rb_bands *bands, int columns) {
    return (size_t)columns * bands->how->state_size;
}

static inline void *rb_states_of_piece(const rb_band_pieces *pieces, int64_t piece) {
    const rb_bands *bands = pieces->bands;
    return (char *)bands->call->scratch + (size_t)piece * rb_bytes_of_states(bands, bands->columns);
}

static inline void rb_fold_piece(void *context, int64_t piece) {
    const rb_band_pieces *pieces = context;
    const rb_band band = rb_band_of_piece(pieces, piece);
    rb_states states;
    rb_fold_range(pieces->bands, &band, rb_range_of_piece(pieces, &band, piece), &states);
    memcpy(rb_states_of_piece(pieces, piece), &states,
           rb_bytes_of_states(pieces->bands, band.columns));
}

/* With fewer shares than this for each, some threads would be left waiting. */
enum { RB_SHARES_A_THREAD = 4 };

static inline int64_t rb_pieces_for(const rb_case *what, int64_t bands) {
    const int64_t threads = rb_threads_for(what);
    int64_t each = 1;
    while (threads > 1 && bands > 0 && bands * each < threads * RB_SHARES_A_THREAD) {
        each *= 2;
    }
    return each;
}

static inline const char *rb_plan_bands(const rb_case *what, const rb_method *how, rb_plan *plan) {
    /* Ragged rows have no offsets yet, and only whether there are any matters here. */
    static const int64_t offsets[1];
    const bool is_ragged = what->shape == RB_RAGGED || what->shape == RB_RAGGED_SCAN;
    const rb_call sizing = {.what = what, .row_offsets = is_ragged ? offsets : NULL};
    if (!how->fold) {
        return RB_NOT_BUILT;
    }
    const rb_bands bands = rb_bands_of(&sizing, how);
    const int64_t together = is_ragged ? 1 : bands.count;
    const int64_t each = rb_pieces_for(what, together);
    plan->scratch_bytes =
        each > 1 ? (size_t)(together * each) * rb_bytes_of_states(&bands, bands.columns) : 0;
    return NULL;
}

typedef struct rb_band_work {
    rb_bands bands;
    void (*do_band)(const rb_bands *bands, const rb_band *band);
    void (*do_pieces)(const rb_band_pieces *pieces); /* once each has been folded */
    int64_t longest_alone;
} rb_band_work;

static inline void rb_do_band_if_short(void *context, int64_t number) {
    const rb_band_work *work = context;
    const rb_band band = rb_band_of(&work->bands, number);
    if (band.length <= work->longest_alone) {
        work->do_band(&work->bands, &band);
    }
}

static inline void rb_do_in_pieces(const rb_band_work *work, int64_t first, int64_t count) {
    const rb_case *what = work->bands.call->what;
    rb_band_pieces pieces = {&work->bands, first, count, rb_pieces_for(what, count)};
    rb_parallel_for(rb_threads_for(what), count * pieces.each, rb_fold_piece, &pieces);
    work->do_pieces(&pieces);
}

/* Threads take whole bands while there are enough to go round, and otherwise pieces of them. */
static inline void rb_do_bands(rb_band_work *work) {
    const rb_bands *bands = &work->bands;
    const rb_case *what = bands->call->what;
    const int threads = rb_threads_for(what);
    if (!bands->where.offsets && rb_pieces_for(what, bands->count) > 1) {
        rb_do_in_pieces(work, 0, bands->count);
        return;
    }
    const bool may_be_uneven = bands->where.offsets && threads > 1;
    work->longest_alone = may_be_uneven ? what->n / threads / RB_SHARES_A_THREAD : INT64_MAX;
    rb_parallel_for(threads, bands->count, rb_do_band_if_short, work);
    for (int64_t row = 0; may_be_uneven && row < bands->count; row++) {
        if (rb_length_of_row(&bands->where, row) > work->longest_alone) {
            rb_do_in_pieces(work, row, 1);
        }
    }
}

static inline void rb_reduce_band(const rb_bands *bands, const rb_band *band) {
    rb_states states;
    rb_fold_range(bands, band, (rb_range){0, band->length}, &states);
    bands->how->store(bands->call, &states, band->columns, band->row, bands->output_stride);
}

static inline void rb_join_pieces(const rb_band_pieces *pieces) {
    const rb_bands *bands = pieces->bands;
    for (int64_t first = 0; first < pieces->count * pieces->each; first += pieces->each) {
        const rb_band band = rb_band_of_piece(pieces, first);
        for (int64_t step = 1; step < pieces->each; step *= 2) {
            for (int64_t i = first; i < first + pieces->each; i += 2 * step) {
                bands->how->merge(rb_states_of_piece(pieces, i),
                                  rb_states_of_piece(pieces, i + step), band.columns);
            }
        }
        bands->how->store(bands->call, rb_states_of_piece(pieces, first), band.columns, band.row,
                          bands->output_stride);
    }
}

static inline void rb_reduce_bands(const rb_call *call, const rb_method *how) {
    rb_band_work work = {rb_bands_of(call, how), rb_reduce_band, rb_join_pieces};
    rb_do_bands(&work);
}
