// Rows of one length, with about the same bytes for every block. Short rows share a block, which
// stages them in shared memory and gives each a sub-warp. A long row has one block, or is split
// over several.
#pragma once

#include <reducebench/device/arrays.cuh>
#include <reducebench/device/rows/tuning.cuh>
#include <reducebench/thread/accumulator.cuh>

namespace rb::onepass::rows {

// The end of an input that was just written is still in L2, so it is read first.
__device__ __forceinline__ unsigned block_from_end() {
    return gridDim.x - 1 - blockIdx.x;
}

// Lanes that read their rows in lockstep would have bank conflicts for many lengths. Starting
// each row this many elements in, and wrapping round, avoids them.
template <class T>
__device__ int bank_skew(int length, int team_log) {
    constexpr int in_word = sizeof(T) < 4 ? 4 / sizeof(T) : 1;
    constexpr int in_banks = in_word * warp_size;
    const int team = lane_id() >> team_log;
    if (length >= in_banks) {
        return team * ((in_word << team_log) - length) & (in_banks - 1);
    }
    return team * (length & -length) / warp_size;
}

// Rows this short would spend most of their time on setting up a loop.
template <class Op>
__device__ __forceinline__ void tiny_rows(const typename Op::Input *tile, int count, int length,
                                          Results<typename Op::Output> to, int64_t first_row) {
#pragma unroll 1
    for (int row = static_cast<int>(threadIdx.x); row * length < count;
         row += static_cast<int>(blockDim.x)) {
        const int size = min(length, count - row * length);
        auto state = Op::lift(stored(tile)[row * length], 0);
#pragma unroll
        for (int i = 1; i < tuning::max_tiny_row; i++) {
            if (i < size) {
                state = Op::combine(state, Op::lift(stored(tile)[row * length + i], i));
            }
        }
        store_result<Op>(to, first_row + row, state);
    }
}

template <class Op>
__global__ void __launch_bounds__(max_block)
    short_rows(Arrays<Op> arrays, int length, int rows_in_tile, int team_log) {
    const int64_t first_row = int64_t{block_from_end()} * rows_in_tile;
    const int64_t first = first_row * length;
    const int count = static_cast<int>(min(int64_t{rows_in_tile * length}, arrays.n - first));
    grid_dependency_sync();
    const auto *tile = copy_tile_async(tile_memory(), arrays.input + first, count);
    const int team = 1 << team_log;
    const int teams = static_cast<int>(blockDim.x) >> team_log;
    const int member = lane_id() & (team - 1);
    const int full_skew = bank_skew<typename Op::Input>(length, team_log);
    wait_for_tiles();
    if (length <= tuning::max_tiny_row) {
        tiny_rows<Op>(tile, count, length, arrays.results, first_row);
        return;
    }
#pragma unroll 1
    for (int base = 0; base * length < count; base += teams) {
        const int row = base + (static_cast<int>(threadIdx.x) >> team_log);
        const int size = min(length, count - row * length);
        const int skew = size == length ? full_skew : 0;
        const auto wrapped = [=](int step) { return step < size ? step : step - size; };
        auto state = Op::identity();
        int step = member + skew;
        if constexpr (ignores_index<Op>) {
            constexpr int width = sizeof state > 8 ? 8 : 4;
#pragma unroll 1
            for (; step + (width - 1) * team < size + skew; step += width * team) {
                Batch<typename Op::Input, width> batch;
#pragma unroll
                for (int k = 0; k < width; k++) {
                    batch.elements[k] = stored(tile)[row * length + wrapped(step + k * team)];
                }
                state = fold<Op>(state, batch, 0);
            }
        }
#pragma unroll(ignores_index<Op> ? 1 : 4)
        for (; step < size + skew; step += team) {
            state = Op::combine(
                state, Op::lift(stored(tile)[row * length + wrapped(step)], wrapped(step)));
        }
        state = team_reduce<Op>(state, team);
        if (member == 0 && size > 0) {
            store_result<Op>(arrays.results, first_row + row, state);
        }
    }
}

// One thread's part of the `count` elements from row[first] on. Vectors start on a cache line, so a
// few elements are peeled off each end.
template <class Op>
__device__ __forceinline__ typename Op::State fold_split(const typename Op::Input *row,
                                                         int64_t first, int count) {
    using T = typename Op::Input;
    constexpr int width = Vector<T>::width;
    const int thread = static_cast<int>(threadIdx.x);
    const int block = static_cast<int>(blockDim.x);
    const T *from = row + first;
    const auto to_boundary = (0 - reinterpret_cast<uintptr_t>(from)) % line_bytes / sizeof(T);
    const int head = min(count, static_cast<int>(to_boundary));
    const int tail = count - (count - head) % width;
    const int peeled = head + count - tail;
    const auto peeled_index = [&](int i) { return i < head ? i : i - head + tail; };
    // Loaded first and used last, so that it costs no second trip to memory.
    T element = thread < peeled ? stored(from)[peeled_index(thread)] : T{};

    Accumulator<Op> accumulator;
    const int stride = block * width;
#pragma unroll 1
    for (int at = head + thread * width; at < tail; at += loads_in_flight * stride) {
        Vector<T> loaded[loads_in_flight];
#pragma unroll
        for (int k = 0; k < loads_in_flight; k++) {
            if (at + k * stride < tail) {
                loaded[k] = load_vector(from + at + k * stride);
            }
        }
#pragma unroll
        for (int k = 0; k < loads_in_flight; k++) {
            if (at + k * stride < tail) {
                accumulator.add(loaded[k], first + at + k * stride);
            }
        }
    }
    auto state = accumulator.state();
#pragma unroll 1
    for (int i = thread; i < peeled; i += block) {
        if (i != thread) {
            element = stored(from)[peeled_index(i)];
        }
        state = Op::combine(state, Op::lift(element, first + peeled_index(i)));
    }
    return state;
}

template <class Op>
__global__ void __launch_bounds__(max_block)
    long_rows(Arrays<Op> arrays, int64_t length, int split_length, unsigned splits) {
    const unsigned row = block_from_end() / splits;
    const unsigned split = block_from_end() % splits;
    const int64_t first = int64_t{split} * split_length;
    const int64_t left = min(length, arrays.n - row * length) - first;
    const int count = static_cast<int>(max(int64_t{0}, min(left, int64_t{split_length})));
    grid_dependency_sync();
    const auto state = block_reduce<Op>(fold_split<Op>(arrays.input + row * length, first, count));
    if (threadIdx.x == 0 && splits == 1) {
        store_result<Op>(arrays.results, row, state);
    } else if (threadIdx.x == 0) {
        const unsigned slot = split * (gridDim.x / splits) + row;
        static_cast<typename Op::State *>(arrays.scratch)[slot] = state;
    }
}

} // namespace rb::onepass::rows
