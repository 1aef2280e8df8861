// Ragged rows in tiles of equal work, by merge path (Merrill and Garland). Think of the input with
// each row's end offset written after its elements. A tile is a fixed length of that, so neither a
// huge row nor many empty ones fall to one block. A position counts along it, in elements. Host
// code.
#pragma once

#include <algorithm>
#include <reducebench/device/arrays.cuh>
#include <reducebench/device/ragged/tuning.cuh>
#include <reducebench/thread/divisor.cuh>

namespace rb::onepass::ragged {

// Where a tile starts: the first row that has not ended, and the first element not yet taken.
struct Coordinate {
    int64_t row;
    int64_t element;
};

struct Tiling {
    const int64_t *offsets;
    int64_t n;
    int64_t rows;
    int64_t tiles;
    int size;                // of a tile, in elements
    int slack;               // a tile may start this much early, if a row starts there
    int offset_weight;       // the elements that fill as many bytes as an offset
    Coordinate *tile_starts; // tiles + 1, in scratch; each tile's Carries follow them
};

// What reduce_tiles() knows besides the tiling.
struct Layout {
    Divisor<uint32_t> thread_items;
    int tile_offset; // bytes into shared memory
    unsigned prefetch_tiles;
    int mean_elements, mean_rows; // of a tile
};

// A tile's partial results for the rows that cross its edges.
template <class State>
struct Carries {
    int64_t head_position; // where the head's row began, or -1 if there is no head
    State head;            // of the row that began earlier and ends here
    State tail;            // of the row that continues
};

template <class Op>
constexpr int64_t element_bytes = Inputs<Op>::element_bytes;

template <class Op>
constexpr int offset_weight = (sizeof(int64_t) - 1) / element_bytes<Op> + 1;

// In front of the tile: a State for each thread, and for each warp.
template <class Op>
int states_bytes(int block) {
    return static_cast<int>(
        divide_up((block + block / warp_size) * sizeof(typename Op::State), tile_padding) *
        tile_padding);
}

// A tile may overrun by one offset, and holds one more for the row that continues. Each input and
// the offsets are padded at both ends.
template <class Op>
size_t tile_bytes(const rb_launch &launch) {
    return (size_t{1} * launch.block * launch.items + offset_weight<Op>)*element_bytes<Op> +
           2 * (input_count<Op> + 1) * tile_padding;
}

// Shared memory holds the slack too.
inline int tile_size(const rb_launch &launch) {
    return launch.block * launch.items - launch.block * launch.items / tuning::slack_parts;
}

// Sets the grid, and whatever else `launch` leaves at zero. Returns why it can't, or null.
template <class Op>
const char *choose_launch(int64_t n, int64_t rows, int processors, rb_launch &launch) {
    if (const char *why = check_whole_warps(launch)) {
        return why;
    }
    const int64_t work = n + rows * offset_weight<Op>;
    const int64_t per_block = std::max(work / (tuning::blocks_per_sm * processors),
                                       tuning::min_tile_bytes / element_bytes<Op>);
    const int64_t most_items = divide_up(tuning::thread_bytes, element_bytes<Op>);
    if (launch.block == 0) {
        const bool is_large = sizeof(typename Op::State) <= tuning::large_block_state_bytes &&
                              per_block >= tuning::large_block * most_items;
        launch.block = is_large ? tuning::large_block : tuning::block;
    }
    if (launch.items == 0) {
        const int64_t most =
            std::min(most_items * launch.block, tuning::largest_tile_bytes / element_bytes<Op>);
        launch.items =
            static_cast<int32_t>(blocks_to_cover(std::min(per_block, most), launch.block));
    }
    if (tile_bytes<Op>(launch) > max_tile_bytes) {
        return tile_too_large;
    }
    launch.grid = grid_for(work, tile_size(launch));
    return launch.grid < INT32_MAX ? nullptr : "needs more tiles than a grid has blocks";
}

template <class Op>
size_t scratch_bytes(int tiles) {
    return (tiles + size_t{1}) * sizeof(Coordinate) + tiles * sizeof(Carries<typename Op::State>);
}

template <class Op>
Tiling make_tiling(const int64_t *offsets, int64_t n, int64_t rows, const rb_launch &launch,
                   void *scratch) {
    const int size = tile_size(launch);
    return {offsets,
            n,
            rows,
            launch.grid,
            size,
            launch.block * launch.items - size,
            offset_weight<Op>,
            static_cast<Coordinate *>(scratch)};
}

template <class Op>
Layout make_layout(const Tiling &tiling, const rb_launch &launch) {
    // An odd number of words puts the lanes of a warp in different banks.
    constexpr int word = (4 - 1) / sizeof(typename Op::Input) + 1;
    return {Divisor<uint32_t>((divide_up(launch.items, word) | 1) * word),
            states_bytes<Op>(launch.block),
            static_cast<unsigned>(tuning::prefetch_bytes / (tiling.size * element_bytes<Op>)),
            static_cast<int>(tiling.n / tiling.tiles),
            static_cast<int>(tiling.rows / tiling.tiles)};
}

} // namespace rb::onepass::ragged
