/* Scans of any shape, in the bands of bands.h. What comes before a leaf, its carry, comes down a
 * binary tree, so rounding grows with log n and not n. Where threads must share a band, they first
 * total their pieces, and the totals become each piece's carry. */
#include <reducebench/cpu/band_tree.h>
#include <reducebench/cpu/lanes.h>

enum { GROUP = 16, LEAF_ALONG = 32 * GROUP };

/* Where a tile's prefixes go. */
typedef struct places {
    int64_t first, next_line, next_column;
} places;

/* Writes the prefixes of a tile whose columns follow `carries`, and leaves their own totals. */
typedef void tile_scan(const rb_call *call, const rb_tile *tile, places to, const void *carries,
                       void *totals);

#define SCAN_ACROSS(Op)                                                                            \
    RB_VECTORISED static void Op##_across(const rb_call *shared, const rb_tile *given, places to,  \
                                          const void *carries, void *totals) {                     \
        const rb_call call = *shared; /* copies, which no store to the output can change */        \
        const rb_tile tile = *given;                                                               \
        const rb_call from = RB_CALL_ON(tile);                                                     \
        Op##_state *lanes = totals;                                                                \
        RB_FOR_LANES(k, tile.width) {                                                              \
            lanes[k] = Op##_identity();                                                            \
        }                                                                                          \
        for (int line = 0; line < tile.lines; line++) {                                            \
            RB_FOR_LANES(k, tile.width) {                                                          \
                lanes[k] = Op##_combine(                                                           \
                    lanes[k], Op##_lift(RB_ELEMENT(Op, &from, line * tile.stride + k), 0));        \
                Op##_store(&call, to.first + line * to.next_line + k * to.next_column,             \
                           Op##_combine(((const Op##_state *)carries)[k], lanes[k]));              \
            }                                                                                      \
        }                                                                                          \
    }

/* Groups are scanned apart, so their chains of additions overlap; adding what came before a group
 * is then a vector operation. */
#define SCAN_ALONG(Op)                                                                             \
    RB_VECTORISED static void Op##_along(const rb_call *shared, const rb_tile *given, places to,   \
                                         const void *carries, void *totals) {                      \
        const rb_call call = *shared;                                                              \
        const rb_tile tile = *given;                                                               \
        const rb_call from = RB_CALL_ON(tile);                                                     \
        const Op##_state carry = *(const Op##_state *)carries;                                     \
        const int64_t groups = tile.lines / GROUP;                                                 \
        Op##_state within[LEAF_ALONG / GROUP][GROUP];                                              \
        for (int64_t group = 0; group < groups; group++) {                                         \
            Op##_state state = Op##_identity();                                                    \
            for (int64_t j = 0; j < GROUP; j++) {                                                  \
                state =                                                                            \
                    Op##_combine(state, Op##_lift(RB_ELEMENT(Op, &from, group * GROUP + j), 0));   \
                within[group][j] = state;                                                          \
            }                                                                                      \
        }                                                                                          \
        Op##_state total = Op##_identity();                                                        \
        for (int64_t group = 0; group < groups; group++) {                                         \
            const Op##_state before = Op##_combine(carry, total);                                  \
            for (int64_t j = 0; j < GROUP; j++) {                                                  \
                Op##_store(&call, to.first + group * GROUP + j,                                    \
                           Op##_combine(before, within[group][j]));                                \
            }                                                                                      \
            total = Op##_combine(total, within[group][GROUP - 1]);                                 \
        }                                                                                          \
        for (int64_t i = groups * GROUP; i < tile.lines; i++) {                                    \
            total = Op##_combine(total, Op##_lift(RB_ELEMENT(Op, &from, i), 0));                   \
            Op##_store(&call, to.first + i, Op##_combine(carry, total));                           \
        }                                                                                          \
        *(Op##_state *)totals = total;                                                             \
    }

#define SCAN_OPERATOR(Op) RB_FOLD_LANES(Op) RB_MERGE_LANES(Op) SCAN_ACROSS(Op) SCAN_ALONG(Op)
RB_EACH_CUMSUM(SCAN_OPERATOR)

typedef struct method {
    rb_method totals;
    tile_scan *across, *along;
} method;

#define ENTRY(Op)                                                                                  \
    [Op##_slot] = {                                                                                \
        {sizeof(Op##_state), RB_DEPTH, RB_IF_BUILT(Op, Op##_fold), RB_IF_BUILT(Op, Op##_merge)},   \
        RB_IF_BUILT(Op, Op##_across),                                                              \
        RB_IF_BUILT(Op, Op##_along)},
static const method methods[RB_SLOTS] = {RB_EACH_CUMSUM(ENTRY)};

/* Not inlined, so that its buffer is not on the stack at every level of the tree. */
__attribute__((noinline)) static void scan_leaf(const rb_bands *bands, const rb_band *band,
                                                rb_range range, const rb_states *carries,
                                                rb_states *totals) {
    const method *how = &methods[rb_slot_of(bands->call->what)];
    const rb_indexing *where = &bands->where;
    const int64_t top = rb_first_result_of_row(where, band->row);
    places to = {top + range.begin * where->result_stride, where->result_stride, 0};
    if (band->columns > 1) {
        to.next_column = rb_first_result_of_row(where, band->row + bands->output_stride) - top;
    }
    rb_gathered buffer;
    const bool is_along = bands->reading == RB_ALONG;
    for (int column = 0; column < (is_along ? band->columns : 1); column++) {
        const rb_tile tile = rb_tile_of(bands, band, range, column, &buffer);
        const size_t at = rb_bytes_of_states(bands, column);
        (is_along ? how->along : how->across)(bands->call, &tile, to, carries->bytes + at,
                                              totals->bytes + at);
        to.first += to.next_column;
    }
}

/* Sets `sum` to `carries` followed by `totals`. */
static void carry_past(const rb_bands *bands, const rb_band *band, const rb_states *carries,
                       const rb_states *totals, rb_states *sum) {
    memcpy(sum, carries, rb_bytes_of_states(bands, band->columns));
    bands->how->merge(sum, totals, band->columns);
}

/* NOLINTBEGIN(misc-no-recursion): the depth is log2(n) */

/* Scans a range that follows `carries`, and leaves its own totals. */
static void scan_range(const rb_bands *bands, const rb_band *band, rb_range range,
                       const rb_states *carries, rb_states *totals) {
    const int64_t leaf = bands->reading == RB_ALONG ? LEAF_ALONG : rb_least(bands->leaf, RB_DEPTH);
    const int64_t middle = rb_middle_of(bands, range, leaf);
    if (middle == range.end) {
        scan_leaf(bands, band, range, carries, totals);
        return;
    }
    rb_states later_carries, later;
    scan_range(bands, band, (rb_range){range.begin, middle}, carries, totals);
    carry_past(bands, band, carries, totals, &later_carries);
    scan_range(bands, band, (rb_range){middle, range.end}, &later_carries, &later);
    bands->how->merge(totals, &later, band->columns);
}

/* Replaces the totals of `count` pieces with all that comes before each, and leaves their sum. */
static void totals_to_carries(const rb_band_pieces *pieces, const rb_band *band, int64_t first,
                              int64_t count, const rb_states *carries, rb_states *totals) {
    const rb_bands *bands = pieces->bands;
    if (count == 1) {
        const size_t bytes = rb_bytes_of_states(bands, band->columns);
        memcpy(totals, rb_states_of_piece(pieces, first), bytes);
        memcpy(rb_states_of_piece(pieces, first), carries, bytes);
        return;
    }
    rb_states later_carries, later;
    totals_to_carries(pieces, band, first, count / 2, carries, totals);
    carry_past(bands, band, carries, totals, &later_carries);
    totals_to_carries(pieces, band, first + count / 2, count / 2, &later_carries, &later);
    bands->how->merge(totals, &later, band->columns);
}

/* NOLINTEND(misc-no-recursion) */

static void fold_nothing(const rb_bands *bands, const rb_band *band, rb_states *states) {
    bands->how->fold(&(rb_tile){.columns = band->columns, .width = band->columns}, states);
}

static void scan_band(const rb_bands *bands, const rb_band *band) {
    rb_states nothing, totals;
    fold_nothing(bands, band, &nothing);
    scan_range(bands, band, (rb_range){0, band->length}, &nothing, &totals);
}

static void scan_piece(void *context, int64_t piece) {
    const rb_band_pieces *pieces = context;
    const rb_band band = rb_band_of_piece(pieces, piece);
    rb_states carries, totals;
    memcpy(&carries, rb_states_of_piece(pieces, piece),
           rb_bytes_of_states(pieces->bands, band.columns));
    scan_range(pieces->bands, &band, rb_range_of_piece(pieces, &band, piece), &carries, &totals);
}

static void scan_pieces(const rb_band_pieces *pieces) {
    const int64_t count = pieces->count * pieces->each;
    for (int64_t first = 0; first < count; first += pieces->each) {
        const rb_band band = rb_band_of_piece(pieces, first);
        rb_states nothing, totals;
        fold_nothing(pieces->bands, &band, &nothing);
        totals_to_carries(pieces, &band, first, pieces->each, &nothing, &totals);
    }
    rb_parallel_for(rb_threads_for(pieces->bands->call->what), count, scan_piece, (void *)pieces);
}

static const char *plan(const rb_case *what, rb_plan *chosen) {
    return rb_plan_bands(what, &methods[rb_slot_of(what)].totals, chosen);
}

static const char *run(const rb_call *call) {
    if (call->what->n > 0) {
        rb_band_work work = {rb_bands_of(call, &methods[rb_slot_of(call->what)].totals), scan_band,
                             scan_pieces};
        rb_do_bands(&work);
    }
    return NULL;
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "cpu-simd",
    .summary = "OpenMP threads scan whole columns, or total their pieces and then scan them",
    .backend = RB_CPU,
    .flags = RB_DETERMINISTIC | RB_FINISHES | RB_TAKES_PAIRS,
    .types = RB_EVERY_TYPE,
    .ops = RB_BIT(RB_SUM) | RB_BIT(RB_USER_OP),
    .shapes = RB_ALL_SCANS,
    .plan = plan,
    .run = run,
};
