// Ragged rows, cut into tiles of equal work wherever the rows happen to end. Think of the input
// with each row's end offset written after its elements: a tile is a fixed stretch of that, so
// neither a huge row nor a run of empty ones falls to one block.
//
// The first launch finds the cuts, the second reads the elements once, and the third joins the rows
// that cross a cut.
#pragma once

#include <algorithm>
#include <reducebench/device/arrays.cuh>

namespace rb::onepass {
namespace ragged_rows {

constexpr int helper_block = 128; // of the first and third launch, where a warp takes a tile

// Where a tile starts: the first row that has not ended, and the first element not yet taken.
struct Cut {
    int64_t row;
    int64_t element;
};

struct Tiling {
    const int64_t *offsets;
    int64_t rows;
    int64_t tiles;
    int size;   // of a tile, in elements
    int weight; // the elements that fill as many bytes as an offset
    Cut *cuts;  // tiles + 1
};

// What a tile has of rows that cross its edges.
template <class State>
struct Edges {
    State head; // of the row that began earlier and ends here
    State tail; // of the row that goes on
};

template <class Op>
__device__ Edges<typename Op::State> *edges_of(const Tiling &tiling) {
    return reinterpret_cast<Edges<typename Op::State> *>(tiling.cuts + tiling.tiles + 1);
}

// Each warp finds one cut, trying 32 rows at a time. A template, so that a header can define it.
template <int = 0>
__global__ void find_cuts(Tiling tiling) {
    follow_stream();
    const int64_t tile = thread_in_grid() / warp_size;
    if (tile > tiling.tiles) {
        return;
    }
    const int64_t position = tile * tiling.size;
    int64_t low = 0;
    int64_t high = tiling.rows;
    while (low < high) {
        const int64_t step = (high - low - 1) / warp_size + 1;
        const int64_t row = low + (lane_id() + 1) * step - 1;
        const bool ended = row < high && tiling.offsets[row + 1] + row * tiling.weight < position;
        low += __popc(__ballot_sync(full_warp, ended)) * step;
        high = min(high, low + step - 1);
    }
    if (lane_id() == 0) {
        const int64_t start = tiling.offsets[low];
        const bool past_end = low == tiling.rows;
        tiling.cuts[tile] = {low, past_end ? start : max(start, position - low * tiling.weight)};
    }
}

// A tile in shared memory. Its rows are numbered from 0, and row `ended` is the one that goes on.
template <class Op>
struct Tile {
    const int64_t *starts; // ended + 1
    const typename Op::Input *elements;
    int64_t first;
    int count;
    int ended;

    __device__ int begin(int row) const {
        return row > ended ? count : static_cast<int>(max(starts[row] - first, int64_t{0}));
    }

    __device__ typename Op::State fold(int row, int from, int to, int team) const {
        const int64_t index = first - starts[min(row, ended)];
        auto state = Op::identity();
#pragma unroll 4
        for (int i = from + (lane_id() & (team - 1)); i < to; i += team) {
            state = Op::combine(state, Op::lift(elements[i], index + i));
        }
        return team_reduce<Op>(state, team);
    }
};

template <class Op>
__global__ void __launch_bounds__(max_block) reduce_tiles(Arrays<Op> arrays, Tiling tiling) {
    follow_stream();
    const Cut cut = tiling.cuts[blockIdx.x];
    const Cut next = tiling.cuts[blockIdx.x + 1];
    const int count = static_cast<int>(next.element - cut.element);
    const int ended = static_cast<int>(next.row - cut.row);
    unsigned char *after_starts = tile_memory() + (ended / 16 + 2) * tile_slack;
    const auto *elements = request_tile(after_starts, arrays.input + cut.element, count);
    const auto *starts = request_tile(tile_memory(), tiling.offsets + cut.row, ended + 1);
    const Tile<Op> tile = {starts, elements, cut.element, count, ended};
    const int team_log = rb::team_log(ended + 1, static_cast<int>(blockDim.x));
    const int team = 1 << team_log;
    const bool leads = (lane_id() & (team - 1)) == 0;
    await_tiles();

#pragma unroll 1
    for (int lead = 0; lead <= ended; lead += static_cast<int>(blockDim.x) >> team_log) {
        const int row = lead + (static_cast<int>(threadIdx.x) >> team_log);
        const int from = tile.begin(row);
        const int to = tile.begin(row + 1);
        // A row far too long for its team waits, and then gets the whole warp.
        const bool waits = to - from > 48 * team;
        auto state = tile.fold(row, from, waits ? from : to, team);
        for (unsigned waiting = __ballot_sync(full_warp, waits && leads); waiting != 0;
             waiting &= waiting - 1) {
            const int lane = __ffs(static_cast<int>(waiting)) - 1;
            const int its = __shfl_sync(full_warp, row, lane);
            const auto whole =
                shuffle_words(tile.fold(its, tile.begin(its), tile.begin(its + 1), warp_size),
                              [](unsigned word) { return __shfl_sync(full_warp, word, 0); });
            if (lane_id() == lane) {
                state = whole;
            }
        }
        if (!leads || row > ended) {
            continue;
        }
        if (row == ended) {
            edges_of<Op>(tiling)[blockIdx.x].tail = state;
        } else if (starts[row] < cut.element) {
            edges_of<Op>(tiling)[blockIdx.x].head = state;
        } else {
            store_result<Op>(arrays.results, cut.row + row, state);
        }
    }
}

// Each warp takes a tile, and finishes its first row if that began earlier and ends there.
template <class Op>
__global__ void join_edges(Arrays<Op> arrays, Tiling tiling) {
    follow_stream();
    const int64_t tile = thread_in_grid() / warp_size;
    if (tile >= tiling.tiles) {
        return;
    }
    const Cut cut = tiling.cuts[tile];
    const int64_t start = tiling.offsets[cut.row];
    if (cut.row == tiling.cuts[tile + 1].row || start == cut.element) {
        return;
    }
    const auto *edges = edges_of<Op>(tiling);
    const int64_t began = (start + cut.row * tiling.weight) / tiling.size;
    auto state = Op::identity();
#pragma unroll 8
    for (int64_t earlier = began + lane_id(); earlier < tile; earlier += warp_size) {
        state = Op::combine(state, edges[earlier].tail);
    }
    state = team_reduce<Op>(state, warp_size);
    if (lane_id() == 0) {
        store_result<Op>(arrays.results, cut.row, Op::combine(state, edges[tile].head));
    }
}

template <class Op>
constexpr int weight = (sizeof(int64_t) - 1) / sizeof(typename Op::Input) + 1;

// A tile may overrun by one offset, and holds one more for the row that goes on.
template <class Op>
size_t shared_bytes(const rb_launch &shape) {
    return (size_t{1} * shape.block * shape.items + weight<Op>)*sizeof(typename Op::Input) +
           3 * tile_slack;
}

// Sets the grid, and whatever else `shape` leaves at zero. Returns why it can't, or null.
template <class Op>
const char *choose_shape(int64_t n, int64_t rows, int processors, rb_launch &shape) {
    if (const char *why = check_whole_warps(shape)) {
        return why;
    }
    constexpr int64_t element_bytes = sizeof(typename Op::Input);
    const int64_t work = n + rows * weight<Op>;
    if (shape.block == 0) {
        shape.block = 256;
    }
    if (shape.items == 0) {
        // A small input should still reach every multiprocessor.
        const int64_t share =
            std::clamp(work / (4 * processors), 4096 / element_bytes, 24576 / element_bytes);
        shape.items = static_cast<int32_t>(blocks_to_cover(share, shape.block));
    }
    if (shared_bytes<Op>(shape) > max_tile_bytes) {
        return tile_too_large;
    }
    shape.grid = grid_for(work, shape.block * shape.items);
    return shape.grid < INT32_MAX ? nullptr : "needs more tiles than a grid has blocks";
}

template <class Op>
size_t scratch_bytes(int tiles) {
    return (tiles + size_t{1}) * sizeof(Cut) + tiles * sizeof(Edges<typename Op::State>);
}

template <class Op>
cudaError_t launch(const Arrays<Op> &arrays, const int64_t *offsets, int64_t rows,
                   cudaStream_t stream, const rb_launch &shape) {
    auto *cuts = static_cast<Cut *>(arrays.scratch);
    const Tiling tiling = {offsets, rows, shape.grid, shape.block * shape.items, weight<Op>, cuts};
    const int helpers = grid_for(tiling.tiles + 1, helper_block / warp_size);
    if (const cudaError_t error =
            launch_overlapped<find_cuts<>>(helpers, helper_block, 0, stream, tiling)) {
        return error;
    }
    if (const cudaError_t error = launch_overlapped<reduce_tiles<Op>>(
            shape.grid, shape.block, shared_bytes<Op>(shape), stream, arrays, tiling)) {
        return error;
    }
    return launch_overlapped<join_edges<Op>>(helpers, helper_block, 0, stream, arrays, tiling);
}

} // namespace ragged_rows

// A result for each of `rows` rows. `offsets` is in device memory: rows + 1 of them, from 0 to n
// and never falling. As in CUB, a call with null scratch only sets `bytes`, and scratch may hold
// anything.
template <class Op>
cudaError_t reduce_ragged(void *scratch, size_t &bytes, const typename Op::Input *input,
                          Results<typename Op::Output> results, int64_t n, const int64_t *offsets,
                          int64_t rows, cudaStream_t stream = nullptr, rb_launch shape = {}) {
    if (n < 0 || rows < 0) {
        return cudaErrorInvalidValue;
    }
    Gpu gpu{};
    if (const cudaError_t error = find_gpu<ragged_rows::reduce_tiles<Op>>(gpu)) {
        return error;
    }
    if (ragged_rows::choose_shape<Op>(n, rows, gpu.processors, shape) != nullptr) {
        return cudaErrorInvalidValue;
    }
    return size_or_launch(scratch, bytes, ragged_rows::scratch_bytes<Op>(shape.grid), [&] {
        return ragged_rows::launch<Op>({input, n, results, scratch}, offsets, rows, stream, shape);
    });
}

} // namespace rb::onepass
