// Ragged rows, in tiles of equal work wherever the rows happen to end. The first launch finds the
// cuts, the second reads the elements once, and the third joins the rows that cross a cut.
#pragma once

#include <algorithm>
#include <reducebench/block/scan.cuh>
#include <reducebench/device/ragged/partition.cuh>
#include <reducebench/thread/divisor.cuh>

namespace rb::onepass {
namespace ragged_rows {

constexpr int helper_block = 128;    // of the first and third launch
constexpr int early_bytes = 8 << 20; // prefetched during the first
constexpr int slack_parts = 16;

// What reduce_tiles() knows besides the tiling.
struct Layout {
    Divisor<uint32_t> stretch; // elements of a thread
    int tile_at;               // bytes into shared memory
    unsigned early_tiles;
    int mean_elements, mean_rows; // of a tile
};

// What a tile has of rows that cross its edges.
template <class State>
struct Edges {
    int64_t began; // the position where the head's row did, or -1 if there is no head
    State head;    // of the row that began earlier and ends here
    State tail;    // of the row that goes on
};

template <class Op>
__device__ Edges<typename Op::State> *edges_of(const Tiling &tiling) {
    return reinterpret_cast<Edges<typename Op::State> *>(tiling.cuts + tiling.tiles + 1);
}

// The second array's elements, which take no room if there is none.
template <class Op, class = void>
struct Second {
    using Input = typename Op::Input;
    static constexpr int bytes = 0;
};
template <class Op>
struct Second<Op, std::enable_if_t<has_two_inputs<Op>>> {
    using Input = typename Op::SecondInput;
    static constexpr int bytes = sizeof(Input);
};
template <class Op>
using Seconds = const typename Second<Op>::Input *;

// Whole cache lines, wherever in one the elements start.
template <class T>
__device__ int room_for(int count) {
    return (count * static_cast<int>(sizeof(T)) + 2 * tile_padding - 1) & -tile_padding;
}

// A tile in shared memory. Its rows are numbered from 0, and row `ended` is the one that goes on.
template <class Op>
struct Tile {
    const int64_t *starts; // ended + 1
    const typename Op::Input *elements;
    Seconds<Op> seconds;
    int64_t first;
    int count;
    int ended;

    // Every row but the first starts within the tile, so the low half of its offset will do.
    __device__ int start(int row) const {
        return static_cast<int>(static_cast<unsigned>(starts[row]) - static_cast<unsigned>(first));
    }
    __device__ int begin(int row) const { return row == 0 ? 0 : start(row); }
    __device__ int end(int row) const { return row == ended ? count : start(row + 1); }

    __device__ int row_holding(int element) const {
        int row = 0;
#pragma unroll 1
        for (int left = ended + 1; left > 1; left -= left / 2) {
            row += start(row + left / 2) <= element ? left / 2 : 0;
        }
        return row;
    }

    __device__ typename Op::State fold(int row, int from, int to) const {
        const int64_t index = first - starts[row];
        auto state = Op::identity();
#pragma unroll 4
        for (int i = from; i < to; i++) {
            if constexpr (is_arg_extreme<Op>) {
                // Indices only rise, so they need no comparing.
                const auto next = Op::lift(stored(elements)[i], index + i);
                state = i == from || Op::Values::beats(next.value, state.value) ? next : state;
            } else if constexpr (has_two_inputs<Op>) {
                state = Op::combine(state,
                                    Op::lift(stored(elements)[i], stored(seconds)[i], index + i));
            } else {
                state = Op::combine(state, Op::lift(stored(elements)[i], index + i));
            }
        }
        return state;
    }
};

// Each thread has an equal stretch of the elements, and takes what it holds of its first row. A
// scan joins the stretches of each row. Then each row gets a thread for the elements before its
// first stretch. So no thread takes more than a stretch at a time, however uneven the rows are.
template <class Op>
__global__ void __launch_bounds__(max_block)
    reduce_tiles(Arrays<Op> arrays, Seconds<Op> second, Tiling tiling, Layout layout) {
    using State = typename Op::State;
    const int thread = static_cast<int>(threadIdx.x);
    const int threads = static_cast<int>(blockDim.x);
    if (thread == 0 && blockIdx.x < layout.early_tiles) {
        prefetch_elements(arrays.input + int64_t{blockIdx.x} * layout.mean_elements,
                          layout.mean_elements);
        prefetch_elements(tiling.offsets + int64_t{blockIdx.x} * layout.mean_rows,
                          layout.mean_rows);
    }
    grid_dependency_sync();
    const Cut cut = tiling.cuts[blockIdx.x];
    const Cut next = tiling.cuts[blockIdx.x + 1];
    const int count = static_cast<int>(next.element - cut.element);
    const int ended = static_cast<int>(next.row - cut.row);
    unsigned char *for_starts = tile_memory() + layout.tile_at;
    unsigned char *for_elements = for_starts + room_for<int64_t>(ended + 1);
    const auto *elements = copy_tile_async(for_elements, arrays.input + cut.element, count);
    if constexpr (has_two_inputs<Op>) {
        second = copy_tile_async(for_elements + room_for<typename Op::Input>(count),
                                 second + cut.element, count);
    }
    const auto *starts = copy_tile_async(for_starts, tiling.offsets + cut.row, ended + 1);
    const Tile<Op> tile = {starts, elements, second, cut.element, count, ended};
    const int length = static_cast<int>(layout.stretch.value);
    const auto first_stretch = [&](int from) {
        return static_cast<int>(layout.stretch.quotient(from + length - 1));
    };
    wait_for_tiles();

    auto *up_to_stretch = reinterpret_cast<State *>(tile_memory());
    {
        const int from = thread * length;
        const int row = tile.row_holding(from);
        const State own = tile.fold(row, from, min(from + length, tile.end(row)));
        const int opened = first_stretch(tile.begin(row));
        const ColumnScan<Op> scan = {up_to_stretch + threads, 1, threads, thread, 0};
        up_to_stretch[thread] = Op::combine(scan(own, opened, opened).before, own);
    }
    __syncthreads();

    Edges<State> &edges = edges_of<Op>(tiling)[blockIdx.x];
#pragma unroll 1
    for (int row = thread; row <= ended; row += threads) {
        const int from = tile.begin(row);
        const int to = tile.end(row);
        const int boundary = first_stretch(from) * length;
        State state = tile.fold(row, from, min(to, boundary));
        if (to > boundary) {
            state = Op::combine(state, up_to_stretch[layout.stretch.quotient(to - 1)]);
        }
        if (row == ended) {
            edges.tail = state;
        } else if (row == 0 && starts[0] < cut.element) {
            edges.head = state;
        } else {
            store_result<Op>(arrays.results, cut.row + row, state);
        }
    }
    if (thread == threads - 1) {
        edges.began =
            ended > 0 && starts[0] < cut.element ? starts[0] + cut.row * tiling.weight : -1;
    }
}

// Each thread takes a tile, and finishes its first row if that began earlier and ends there. The
// whole warp helps with a row that crosses many tiles.
template <class Op>
__global__ void join_edges(Arrays<Op> arrays, Tiling tiling) {
    constexpr int few = 8;
    grid_dependency_sync();
    const int64_t tile = min(thread_in_grid(), tiling.tiles - 1);
    const auto *edges = edges_of<Op>(tiling);
    const int64_t row = tiling.cuts[tile].row;
    const int64_t position = edges[tile].began;
    const bool has_head = position >= 0 && tile == thread_in_grid();
    const int crossed = has_head ? static_cast<int>(tile - position / tiling.size) : 0;
    auto state = Op::identity();
#pragma unroll
    for (int back = few; back > 0; back--) {
        if (back <= crossed) {
            state = Op::combine(state, edges[tile - back].tail);
        }
    }
    for (unsigned waiting = __ballot_sync(full_warp, crossed > few); waiting != 0;
         waiting &= waiting - 1) {
        const int lane = __ffs(static_cast<int>(waiting)) - 1;
        const auto *its = edges + (thread_in_grid() - lane_id() + lane);
        auto rest = Op::identity();
#pragma unroll 8
        for (int back = __shfl_sync(full_warp, crossed, lane) - lane_id(); back > few;
             back -= warp_size) {
            rest = Op::combine(rest, its[-back].tail);
        }
        rest = shuffle_words(team_reduce<Op>(rest, warp_size),
                             [](unsigned word) { return __shfl_sync(full_warp, word, 0); });
        if (lane_id() == lane) {
            state = Op::combine(rest, state);
        }
    }
    if (has_head) {
        store_result<Op>(arrays.results, row, Op::combine(state, edges[tile].head));
    }
}

template <class Op>
constexpr int64_t element_bytes = sizeof(typename Op::Input) + Second<Op>::bytes;

template <class Op>
constexpr int weight = (sizeof(int64_t) - 1) / element_bytes<Op> + 1;

// In front of the tile: a State for each stretch, and for each warp.
template <class Op>
int states_bytes(int block) {
    return static_cast<int>(
        divide_up((block + block / warp_size) * sizeof(typename Op::State), tile_padding) *
        tile_padding);
}

// A tile may overrun by one offset, and holds one more for the row that goes on.
template <class Op>
size_t shared_bytes(const rb_launch &shape) {
    return (size_t{1} * shape.block * shape.items + weight<Op>)*element_bytes<Op> +
           (has_two_inputs<Op> ? 6 : 4) * tile_padding;
}

// A tile has room for its slack too.
inline int tile_size(const rb_launch &shape) {
    return shape.block * shape.items - shape.block * shape.items / slack_parts;
}

// Sets the grid, and whatever else `shape` leaves at zero. Returns why it can't, or null.
template <class Op>
const char *choose_shape(int64_t n, int64_t rows, int processors, rb_launch &shape) {
    if (const char *why = check_whole_warps(shape)) {
        return why;
    }
    const int64_t work = n + rows * weight<Op>;
    // A small input should still reach every multiprocessor.
    const int64_t share = std::max(work / (4 * processors), 4096 / element_bytes<Op>);
    const int64_t most_items = divide_up(108, element_bytes<Op>);
    if (shape.block == 0) {
        // Larger tiles have fewer cuts, but large states need the registers.
        shape.block = sizeof(typename Op::State) <= 8 && share >= 384 * most_items ? 384 : 256;
    }
    if (shape.items == 0) {
        const int64_t most = std::min(most_items * shape.block, (41 << 10) / element_bytes<Op>);
        shape.items = static_cast<int32_t>(blocks_to_cover(std::min(share, most), shape.block));
    }
    if (shared_bytes<Op>(shape) > max_tile_bytes) {
        return tile_too_large;
    }
    shape.grid = grid_for(work, tile_size(shape));
    return shape.grid < INT32_MAX ? nullptr : "needs more tiles than a grid has blocks";
}

template <class Op>
size_t scratch_bytes(int tiles) {
    return (tiles + size_t{1}) * sizeof(Cut) + tiles * sizeof(Edges<typename Op::State>);
}

template <class Op>
cudaError_t launch(const Arrays<Op> &arrays, Seconds<Op> second, const int64_t *offsets,
                   int64_t rows, cudaStream_t stream, const rb_launch &shape) {
    auto *cuts = static_cast<Cut *>(arrays.scratch);
    const int size = tile_size(shape);
    const Tiling tiling = {offsets,    arrays.n, rows,
                           shape.grid, size,     shape.block * shape.items - size,
                           weight<Op>, cuts};
    if (const cudaError_t error =
            launch_overlapped<find_cuts<>>(grid_for(tiling.tiles + 1, helper_block / searchers),
                                           helper_block, 0, stream, tiling)) {
        return error;
    }
    // An odd number of words puts the lanes of a warp in different banks.
    constexpr int word = (4 - 1) / sizeof(typename Op::Input) + 1;
    const Layout layout = {
        Divisor<uint32_t>((divide_up(shape.items, word) | 1) * word), states_bytes<Op>(shape.block),
        static_cast<unsigned>(early_bytes / (size * element_bytes<Op>)),
        static_cast<int>(arrays.n / shape.grid), static_cast<int>(rows / shape.grid)};
    if (const cudaError_t error = launch_overlapped<reduce_tiles<Op>>(
            shape.grid, shape.block, layout.tile_at + shared_bytes<Op>(shape), stream, arrays,
            second, tiling, layout)) {
        return error;
    }
    return launch_overlapped<join_edges<Op>>(grid_for(tiling.tiles, helper_block), helper_block, 0,
                                             stream, arrays, tiling);
}

template <class Op>
cudaError_t reduce(void *scratch, size_t &bytes, const typename Op::Input *input,
                   Seconds<Op> second, Results<typename Op::Output> results, int64_t n,
                   const int64_t *offsets, int64_t rows, cudaStream_t stream, rb_launch shape) {
    if (n < 0 || rows < 0) {
        return cudaErrorInvalidValue;
    }
    Gpu gpu{};
    if (const cudaError_t error = find_gpu<reduce_tiles<Op>>(gpu)) {
        return error;
    }
    if (choose_shape<Op>(n, rows, gpu.processors, shape) != nullptr ||
        states_bytes<Op>(shape.block) + shared_bytes<Op>(shape) > gpu.max_shared_bytes) {
        return cudaErrorInvalidValue;
    }
    return size_or_launch(scratch, bytes, scratch_bytes<Op>(shape.grid), [&] {
        return launch<Op>({input, n, results, scratch}, second, offsets, rows, stream, shape);
    });
}

} // namespace ragged_rows

// A result for each of `rows` rows. `offsets` is in device memory: rows + 1 of them, from 0 to n
// and never falling. As in CUB, a call with null scratch only sets `bytes`, and scratch may hold
// anything.
template <class Op>
cudaError_t reduce_ragged(void *scratch, size_t &bytes, const typename Op::Input *input,
                          Results<typename Op::Output> results, int64_t n, const int64_t *offsets,
                          int64_t rows, cudaStream_t stream = nullptr, rb_launch shape = {}) {
    static_assert(!has_two_inputs<Op>, "this operator needs a second input");
    return ragged_rows::reduce<Op>(scratch, bytes, input, nullptr, results, n, offsets, rows,
                                   stream, shape);
}

// The same for an operator over two arrays.
template <class Op>
cudaError_t reduce_ragged(void *scratch, size_t &bytes, const typename Op::Input *x,
                          const typename Op::SecondInput *y, Results<typename Op::Output> results,
                          int64_t n, const int64_t *offsets, int64_t rows,
                          cudaStream_t stream = nullptr, rb_launch shape = {}) {
    return ragged_rows::reduce<Op>(scratch, bytes, x, y, results, n, offsets, rows, stream, shape);
}

} // namespace rb::onepass
