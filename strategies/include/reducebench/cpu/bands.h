/* Cuts any shape into tiles that one vector loop can read, so that an operator needs only that
 * loop.
 *
 * A band is some neighbouring outputs, its columns, with all their elements. Its length is halved
 * down to leaves, and a leaf is read in one of three ways:
 *
 * - along, where a column is contiguous in memory: each column alone, cut into lines of lanes.
 * - across, where the columns are neighbours in memory: line by line, a lane for each column. Three
 *   columns with no gap between their lines become 32 x 3 lanes.
 * - gathered, otherwise, as with short rows: copied into a buffer that can be read across.
 *
 * The halves depend on the shape alone, so a reduction has the same bits on any number of threads.
 */
#pragma once

#include <reducebench/cpu/tree.h>
#include <reducebench/indexing.h>

enum {
    RB_WIDEST_TILE = 1024,
    RB_BAND_BYTES = 16384,   /* of a state for each lane */
    RB_GATHER_BYTES = 32768, /* of each input */
    RB_DEPTH = 128           /* the most elements that a lane adds in a chain, and so rounds */
};

/* `lines` lines of `width` lanes, and then `rest` more elements. Lane k is of column k % columns.
 */
typedef struct rb_tile {
    const void *inputs[2]; /* the same twice, for an operator over one */
    int64_t stride;        /* from one line to the next */
    int64_t index;         /* of the first element, within its column */
    int columns, width, lines, rest;
} rb_tile;

/* The state of `count` neighbouring elements, of which the first has this index in its column. It
 * has RB_LANES lanes of its own, in registers. */
typedef void rb_slice_fold(const void *input, int64_t count, int64_t index, void *state);

/* An operator, as arrays of states. Its combine must be commutative. */
typedef struct rb_method {
    size_t state_size;
    int depth;
    void (*fold)(const rb_tile *tile, void *lanes);
    void (*merge)(void *into, const void *later, int count);
    void (*store)(const rb_call *call, const void *states, int count, int64_t first,
                  int64_t stride);
    rb_slice_fold *fold_slice; /* optional: a quicker way to read along */
} rb_method;

typedef struct rb_states {
    _Alignas(64) unsigned char bytes[RB_BAND_BYTES];
} rb_states;

typedef struct rb_gathered {
    _Alignas(64) unsigned char bytes[2][RB_GATHER_BYTES];
} rb_gathered;

typedef enum rb_reading { RB_ALONG, RB_ACROSS, RB_GATHERED } rb_reading;

typedef struct rb_bands {
    const rb_call *call;
    const rb_method *how;
    rb_indexing where;
    rb_reading reading;
    int64_t input_size;  /* of an element of one input */
    int64_t slice, step; /* a column is slices of this many elements, this far apart */
    int64_t extent, column_stride, output_stride; /* of the kept axis that the columns lie along */
    int64_t per_line, count;                      /* bands along that axis, and in all */
    int columns, lanes;                           /* the most in a band, and for each column */
    int64_t leaf;                                 /* the longest */
} rb_bands;

typedef struct rb_band {
    int64_t row; /* its first column, as indexing.h counts them */
    int64_t start, length;
    int columns;
} rb_band;

static inline int64_t rb_least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t rb_at_least_one(int64_t count) {
    return count > 1 ? count : 1;
}

/* The columns lie along the kept axis with the shortest stride. Ragged rows stand alone. */
static inline void rb_choose_columns(rb_bands *bands) {
    const rb_indexing *where = &bands->where;
    bands->extent = bands->column_stride = bands->output_stride = 1;
    int64_t later = 1;
    for (int axis = where->kept.rank - 1; axis >= 0 && !where->offsets && where->n > 0; axis--) {
        if (later == 1 || where->kept.strides[axis] < bands->column_stride) {
            bands->extent = where->kept.extents[axis];
            bands->column_stride = where->kept.strides[axis];
            bands->output_stride = later;
        }
        later *= where->kept.extents[axis];
    }
    if (!bands->call->what->tensor && !where->offsets && where->n > 0) {
        /* A shorter last row is a band of its own. */
        bands->extent = rb_at_least_one(where->n / where->length);
    }
}

static inline rb_reading rb_choose_reading(const rb_bands *bands) {
    enum { LONG_SLICE = 32, FEW_LINES = 8, FEW_COLUMNS = 16 };
    const rb_indexing *where = &bands->where;
    const bool scatters = rb_scans(bands->call->what) && where->result_stride > 1;
    if (where->offsets ||
        (bands->step == 1 && rb_least(bands->slice, where->length) >= LONG_SLICE && !scatters)) {
        return RB_ALONG;
    }
    const bool fills_vectors = bands->extent >= FEW_COLUMNS || bands->step == bands->extent;
    return bands->column_stride == 1 && bands->slice >= FEW_LINES && fills_vectors ? RB_ACROSS
                                                                                   : RB_GATHERED;
}

static inline void rb_size_tiles(rb_bands *bands) {
    enum { LINE_BYTES = 1024, STRETCH = 1 << 15 };
    const int64_t size = bands->input_size;
    const int64_t length = rb_at_least_one(bands->where.length);
    const int64_t widest =
        rb_least(RB_WIDEST_TILE, RB_BAND_BYTES / (int64_t)bands->how->state_size);
    int64_t columns = rb_least(bands->extent, widest);
    if (bands->reading == RB_ALONG) {
        columns = rb_least(columns, rb_at_least_one(STRETCH / rb_least(bands->slice, length)));
    } else if (bands->reading == RB_GATHERED) {
        columns = rb_least(columns, RB_GATHER_BYTES / size / rb_least(length, RB_DEPTH));
    }
    bands->columns = (int)columns;
    const int64_t narrowest = bands->reading == RB_ALONG ? 1 : columns;
    const bool has_gaps = bands->reading == RB_ACROSS && bands->step != columns;
    bands->lanes = 1;
    while (!has_gaps && narrowest * bands->lanes * size < LINE_BYTES &&
           narrowest * bands->lanes * 2 <= widest) {
        bands->lanes *= 2;
    }
    const bool has_own_lanes = bands->reading == RB_ALONG && bands->how->fold_slice;
    bands->leaf = (int64_t)bands->how->depth * (has_own_lanes ? RB_LANES : bands->lanes);
    if (bands->reading == RB_GATHERED) {
        bands->leaf = rb_least(bands->leaf, RB_GATHER_BYTES / size / columns);
    }
}

static inline rb_bands rb_bands_of(const rb_call *call, const rb_method *how) {
    rb_bands bands = {.call = call, .how = how, .where = rb_indexing_of(call)};
    const rb_indexing *where = &bands.where;
    const int last = where->reduced.rank - 1;
#ifdef RB_WITH_OPERATOR
    bands.input_size = sizeof(rb_user_input);
#else
    bands.input_size = (int64_t)rb_type_size(call->what->type);
#endif
    bands.slice = last > 0 ? where->reduced.extents[last] : INT64_MAX;
    bands.step = last >= 0 ? where->reduced.strides[last] : 1;
    rb_choose_columns(&bands);
    bands.reading = rb_choose_reading(&bands);
    rb_size_tiles(&bands);
    bands.per_line = (bands.extent + bands.columns - 1) / bands.columns;
    bands.count = where->rows / bands.extent * bands.per_line + where->rows % bands.extent;
    return bands;
}

static inline rb_band rb_band_of(const rb_bands *bands, int64_t number) {
    rb_band band = {.row = number, .columns = 1};
    if (bands->extent > 1) {
        const int64_t line = number / bands->per_line;
        const int64_t column = number % bands->per_line * bands->columns;
        const int64_t inner = line % bands->output_stride;
        band.row = (line - inner) * bands->extent + inner + column * bands->output_stride;
        band.columns = (int)rb_least(rb_least(bands->columns, bands->extent - column),
                                     bands->where.rows - band.row);
    }
    band.start = rb_start_of_row(&bands->where, band.row);
    band.length = rb_length_of_row(&bands->where, band.row);
    return band;
}

/* Where the left half of a range ends, which for a leaf is its own end. Only a gathered leaf may
 * cross from one slice to the next. */
static inline int64_t rb_middle_of(const rb_bands *bands, rb_range range, int64_t leaf) {
    const int64_t length = range.end - range.begin;
    const int64_t unit =
        bands->reading != RB_GATHERED && length > bands->slice ? bands->slice : leaf;
    return length <= unit ? range.end : range.begin + (length + unit - 1) / unit / 2 * unit;
}

/* One direction of a copy, in elements. */
typedef struct rb_copy_axis {
    int64_t count, from, to;
} rb_copy_axis;

__attribute__((always_inline)) static inline void
rb_copy_elements(unsigned char *to, const unsigned char *from, rb_copy_axis outer,
                 rb_copy_axis inner, int64_t size) {
    for (int64_t i = 0; i < outer.count; i++) {
#pragma GCC unroll 4
        for (int64_t k = 0; k < inner.count; k++) {
            memcpy(to + (i * outer.to + k * inner.to) * size,
                   from + (i * outer.from + k * inner.from) * size, (size_t)size);
        }
    }
}

static inline void rb_gather(const rb_bands *bands, const rb_band *band, rb_range range,
                             const unsigned char *input, unsigned char *buffer) {
    const int64_t size = bands->input_size;
    const rb_copy_axis across = {band->columns, bands->column_stride, 1};
    for (int64_t j = range.begin; j < range.end;) {
        const rb_copy_axis down = {rb_least(bands->slice - j % bands->slice, range.end - j),
                                   bands->step, band->columns};
        const rb_copy_axis outer = down.count > across.count ? across : down;
        const rb_copy_axis inner = down.count > across.count ? down : across;
        const unsigned char *from =
            input + (band->start + rb_offset_along(&bands->where.reduced, j)) * size;
        unsigned char *to = buffer + (j - range.begin) * band->columns * size;
        switch (size) { /* a constant size makes each memcpy one move */
        case 1: rb_copy_elements(to, from, outer, inner, 1); break;
        case 2: rb_copy_elements(to, from, outer, inner, 2); break;
        case 4: rb_copy_elements(to, from, outer, inner, 4); break;
        case 8: rb_copy_elements(to, from, outer, inner, 8); break;
        default: rb_copy_elements(to, from, outer, inner, size);
        }
        j += down.count;
    }
}

/* A leaf, with a lane for each column. Where reading is along, it is of that one `column`. */
static inline rb_tile rb_tile_of(const rb_bands *bands, const rb_band *band, rb_range range,
                                 int column, rb_gathered *buffer) {
    const rb_call *call = bands->call;
    const int columns = bands->reading == RB_ALONG ? 1 : band->columns;
    rb_tile tile = {.stride = bands->reading == RB_ACROSS ? bands->step : columns,
                    .index = range.begin,
                    .columns = columns,
                    .width = columns,
                    .lines = (int)(range.end - range.begin)};
    const int last = call->input_count > 1;
    for (int k = 0; k <= last && tile.lines > 0; k++) {
        const unsigned char *input = call->inputs[k];
        if (bands->reading == RB_GATHERED) {
            rb_gather(bands, band, range, input, buffer->bytes[k]);
            tile.inputs[k] = buffer->bytes[k];
        } else {
            const int64_t first = band->start + column * bands->column_stride +
                                  rb_offset_along(&bands->where.reduced, range.begin);
            tile.inputs[k] = input + first * bands->input_size;
        }
    }
    tile.inputs[1] = tile.inputs[last];
    return tile;
}
