// A segmented reduction by merge path: every block gets a tile of equal work, whatever the rows'
// lengths (plan.cuh). reduce_tiles() writes the rows that lie within a tile, and fix_up() those
// that cross tiles.
#pragma once

#include <reducebench/block/scan.cuh>
#include <reducebench/device/ragged/plan.cuh>

namespace rb::onepass::ragged {

template <class Op>
__device__ Carries<typename Op::State> *carries_of(const Tiling &tiling) {
    return reinterpret_cast<Carries<typename Op::State> *>(tiling.tile_starts + tiling.tiles + 1);
}

// A tile in shared memory. Its rows are numbered from 0, and row `last_row` is the one that
// continues into the next tile.
template <class Op>
struct Tile {
    const int64_t *starts; // last_row + 1 of them
    Inputs<Op> elements;
    int64_t first;
    int count;
    int last_row;

    // Every row but the first starts within the tile, so the low half of its offset will do.
    __device__ int start(int row) const {
        return static_cast<int>(static_cast<unsigned>(starts[row]) - static_cast<unsigned>(first));
    }
    __device__ int begin(int row) const { return row == 0 ? 0 : start(row); }
    __device__ int end(int row) const { return row == last_row ? count : start(row + 1); }

    __device__ int row_holding(int element) const {
        int row = 0;
#pragma unroll 1
        for (int left = last_row + 1; left > 1; left -= left / 2) {
            row += start(row + left / 2) <= element ? left / 2 : 0;
        }
        return row;
    }

    __device__ typename Op::State fold(int row, int from, int to) const {
        const int64_t index = first - starts[row];
        auto state = Op::identity();
        if constexpr (is_arg_extreme<Op> && std::is_same_v<typename Op::Input, bool>) {
            // The first element that is the extreme, or else the first of all.
            int found = from;
#pragma unroll 4
            for (int i = to - 1; i >= from; i--) {
                found = stored(elements.first())[i] == Op::largest ? i : found;
            }
            state = from < to ? elements.lift(found, index + found) : state;
        } else {
#pragma unroll 4
            for (int i = from; i < to; i++) {
                const auto next = elements.lift(i, index + i);
                if constexpr (is_arg_extreme<Op>) {
                    // Indices only rise, so they need no comparing.
                    state = i == from || Op::Values::beats(next.value, state.value) ? next : state;
                } else {
                    state = Op::combine(state, next);
                }
            }
        }
        return state;
    }
};

// Each thread has an equal range of the elements, and folds the part that is in its first row. A
// segmented scan combines each row's ranges. Then each row gets a thread for the elements before
// its first range. So no thread folds more than one range at a time, however uneven the rows are.
template <class Op>
__global__ void __launch_bounds__(max_block)
    reduce_tiles(Inputs<Op> inputs, Results<typename Op::Output> results, Tiling tiling,
                 Layout layout) {
    using State = typename Op::State;
    const int thread = static_cast<int>(threadIdx.x);
    const int threads = static_cast<int>(blockDim.x);
    if (thread == 0 && blockIdx.x < layout.prefetch_tiles) {
        prefetch_elements(inputs.first() + int64_t{blockIdx.x} * layout.mean_elements,
                          layout.mean_elements);
        prefetch_elements(tiling.offsets + int64_t{blockIdx.x} * layout.mean_rows,
                          layout.mean_rows);
    }
    grid_dependency_sync();
    const Coordinate begin = tiling.tile_starts[blockIdx.x];
    const Coordinate next = tiling.tile_starts[blockIdx.x + 1];
    const int count = static_cast<int>(next.element - begin.element);
    const int last_row = static_cast<int>(next.row - begin.row);
    unsigned char *starts_memory = tile_memory() + layout.tile_offset;
    unsigned char *memory = starts_memory + padded_bytes<int64_t>(last_row + 1);
    const auto elements = copy_tiles_async(memory, inputs, begin.element, count);
    const auto *starts = copy_tile_async(starts_memory, tiling.offsets + begin.row, last_row + 1);
    const Tile<Op> tile = {starts, elements, begin.element, count, last_row};
    const int length = static_cast<int>(layout.thread_items.value);
    const auto first_thread = [&](int from) {
        return static_cast<int>(layout.thread_items.quotient(from + length - 1));
    };
    wait_for_tiles();

    auto *prefixes = reinterpret_cast<State *>(tile_memory());
    {
        const int from = thread * length;
        const int row = tile.row_holding(from);
        const State partial = tile.fold(row, from, min(from + length, tile.end(row)));
        const int head_thread = first_thread(tile.begin(row));
        const ColumnScan<Op> scan = {prefixes + threads, 1, threads, thread, 0};
        prefixes[thread] = Op::combine(scan(partial, head_thread, head_thread).before, partial);
    }
    __syncthreads();

    Carries<State> &carries = carries_of<Op>(tiling)[blockIdx.x];
#pragma unroll 1
    for (int row = thread; row <= last_row; row += threads) {
        const int from = tile.begin(row);
        const int to = tile.end(row);
        const int boundary = first_thread(from) * length;
        State state = tile.fold(row, from, min(to, boundary));
        if (to > boundary) {
            state = Op::combine(state, prefixes[layout.thread_items.quotient(to - 1)]);
        }
        if (row == last_row) {
            carries.tail = state;
        } else if (row == 0 && starts[0] < begin.element) {
            carries.head = state;
        } else {
            store_result<Op>(results, begin.row + row, state);
        }
    }
    if (thread == threads - 1) {
        carries.head_position = last_row > 0 && starts[0] < begin.element
                                    ? starts[0] + begin.row * tiling.offset_weight
                                    : -1;
    }
}

// Each thread takes a tile, and finishes its first row if that began earlier and ends there. The
// whole warp helps with a row that crosses many tiles.
template <class Op>
__global__ void fix_up(Results<typename Op::Output> results, Tiling tiling) {
    constexpr int serial_tiles = tuning::serial_tiles;
    grid_dependency_sync();
    const int64_t tile = min(thread_in_grid(), tiling.tiles - 1);
    const auto *carries = carries_of<Op>(tiling);
    const int64_t row = tiling.tile_starts[tile].row;
    const int64_t position = carries[tile].head_position;
    const bool has_head = position >= 0 && tile == thread_in_grid();
    const int tiles_crossed = has_head ? static_cast<int>(tile - position / tiling.size) : 0;
    auto state = Op::identity();
#pragma unroll
    for (int back = serial_tiles; back > 0; back--) {
        if (back <= tiles_crossed) {
            state = Op::combine(state, carries[tile - back].tail);
        }
    }
    for (unsigned pending = __ballot_sync(full_warp, tiles_crossed > serial_tiles); pending != 0;
         pending &= pending - 1) {
        const int lane = __ffs(static_cast<int>(pending)) - 1;
        const auto *lane_carries = carries + (thread_in_grid() - lane_id() + lane);
        auto rest = Op::identity();
#pragma unroll 8
        for (int back = __shfl_sync(full_warp, tiles_crossed, lane) - lane_id();
             back > serial_tiles; back -= warp_size) {
            rest = Op::combine(rest, lane_carries[-back].tail);
        }
        rest = shuffle_words(team_reduce<Op>(rest, warp_size),
                             [](unsigned word) { return __shfl_sync(full_warp, word, 0); });
        if (lane_id() == lane) {
            state = Op::combine(rest, state);
        }
    }
    if (has_head) {
        store_result<Op>(results, row, Op::combine(state, carries[tile].head));
    }
}

} // namespace rb::onepass::ragged
