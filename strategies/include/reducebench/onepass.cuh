// A reduction of a whole array in one launch, with the same bits on every call.
// The operator must be associative and commutative. See docs/library.md.
#pragma once

#include <reducebench/grid.cuh>
#include <reducebench/launch.cuh>
#include <reducebench/operators.cuh>
#include <reducebench/tile_shape.cuh>
#include <reducebench/vectors.cuh>

namespace rb::onepass {

constexpr Tuning tuning = {max_block, 2 * loads_in_flight, 1 << 16};

// A small input's time is mostly instructions waiting for each other, so it has a brief version.
template <class Op, bool Brief = false>
__global__ void __launch_bounds__(max_block, 1)
    kernel(Tiles<typename Op::Input> tiles, Results<typename Op::Output> results, void *scratch) {
    tiles.prefetch();
    follow_stream();
    GridReduction<Op> grid(scratch);
    Running<Op> running;
    if constexpr (Brief) {
        tiles.read_once(running);
    } else {
        tiles.template read<tuning.loads>(running);
    }
    typename Op::State state = running.state();
    if (Brief ? grid.finish_in_one_warp(state) : grid.finish(state)) {
        Op::store(results, 0, state);
    }
}

// Fills in what `shape` leaves at zero, for the current device.
template <class Op>
cudaError_t complete_shape(int64_t n, rb_launch &shape, int *wave = nullptr) {
    if (n < 0 || check_shape<typename Op::Input>(shape) != nullptr) {
        return cudaErrorInvalidValue;
    }
    Gpu gpu{};
    if (const cudaError_t error = find_gpu<kernel<Op>>(gpu)) {
        return error;
    }
    // After a step or so, finding the index is much of the work. With two blocks on a
    // multiprocessor, one can load meanwhile.
    Tuning chosen = tuning;
    const int64_t vectors = n / Vector<typename Op::Input>::width;
    if (is_arg_extreme<Op> && vectors > 1 << 16 && vectors <= max_prefetched_bytes / vector_bytes) {
        chosen.largest_block = max_block / 2;
    }
    shape = choose_shape<typename Op::Input>(n, gpu.processors, shape, chosen);
    if (wave != nullptr) {
        *wave = wave_blocks(gpu.processors, shape.block);
    }
    return cudaSuccess;
}

// As in CUB, a call with null scratch only sets `bytes`. Scratch must be zeroed once: every call
// leaves it zeroed, for any later one.
template <class Op>
cudaError_t reduce(void *scratch, size_t &bytes, const typename Op::Input *input,
                   Results<typename Op::Output> results, int64_t n, cudaStream_t stream = nullptr,
                   rb_launch shape = {}) {
    int wave = 0;
    if (const cudaError_t error = complete_shape<Op>(n, shape, &wave)) {
        return error;
    }
    return size_or_launch(scratch, bytes, GridReduction<Op>::scratch_bytes(shape.grid), [&] {
        const Tiles<typename Op::Input> tiles(input, n, shape, wave);
        if (shape.block % warp_size == 0 && shape.grid <= GridReduction<Op>::max_warp_grid &&
            tiles.is_one_step(shape)) {
            return launch_overlapped<kernel<Op, true>>(shape.grid, shape.block, 0, stream, tiles,
                                                       results, scratch);
        }
        return launch_overlapped<kernel<Op>>(shape.grid, shape.block, 0, stream, tiles, results,
                                             scratch);
    });
}

template <class T>
cudaError_t sum(void *scratch, size_t &bytes, const T *input, Total<T> *output, int64_t n,
                cudaStream_t stream = nullptr) {
    return reduce<Sum<T>>(scratch, bytes, input, {output}, n, stream);
}

} // namespace rb::onepass
