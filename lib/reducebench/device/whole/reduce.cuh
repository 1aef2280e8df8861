// A reduction of a whole array in one launch, with the same bits on every call.
// The operator must be associative and commutative. See docs/library.md.
#pragma once

#include <reducebench/device/grid.cuh>
#include <reducebench/device/launch.cuh>
#include <reducebench/device/scratch.cuh>
#include <reducebench/device/whole/plan.cuh>
#include <reducebench/operators/builtin.cuh>
#include <reducebench/thread/running.cuh>

namespace rb::onepass {

constexpr Tuning tuning = {max_block, 2 * loads_in_flight, 1 << 16};

constexpr int small_block = 256;
// Up to here Hopper's L2 keeps all of an input that was just written, and its start is best first.
constexpr int64_t max_cached_bytes = 34 << 20;

// A small input's time is mostly instructions waiting for each other, so each kernel has no more of
// them than its inputs need. This one is a single block of a fixed size.
template <class Op>
__global__ void __launch_bounds__(small_block, 1)
    small_kernel(Tiles<typename Op::Input> tiles, Results<typename Op::Output> results) {
    constexpr int warps = small_block / warp_size;
    __shared__ typename Op::State of_warp[warps];
    __builtin_assume(blockIdx.x == 0 && blockDim.x == small_block && threadIdx.x < small_block);
    Running<Op> running;
    tiles.read_once(running);
    typename Op::State state = whole_warp_reduce<Op>(running.state());
    if (lane_id() == 0) {
        of_warp[threadIdx.x / warp_size] = state;
    }
    __syncthreads();
    if (threadIdx.x == 0) {
        store_result<Op>(results, 0, combine_all<Op, warps>(of_warp));
    }
}

// With `Loads`, a thread takes one step of that many, and one warp collects the blocks' results.
// Without, it takes any number of steps.
template <class Op, int Loads = 0, Order Way = Order::rising>
__global__ void __launch_bounds__(max_block, 1)
    kernel(Tiles<typename Op::Input> tiles, Results<typename Op::Output> results, void *scratch) {
    tiles.template prefetch<Way>();
    grid_dependency_sync();
    GridReduction<Op> grid(scratch);
    Running<Op, Way> running;
    if constexpr (Loads > 0) {
        tiles.template read_once<Loads>(running);
    } else {
        tiles.template read<tuning.loads, Way>(running);
    }
    typename Op::State state = running.state();
    const bool one_warp_collects = Loads > 0 || grid.one_warp_can_collect(gridDim.x, blockDim.x);
    if (one_warp_collects ? grid.finish_in_one_warp(state) : grid.finish(state)) {
        store_result<Op>(results, 0, state);
    }
}

// An overlapped launch takes about 0.2 µs longer behind an ordinary kernel, which is a sixth of a
// single block's time. So only larger grids overlap.
template <class Op>
cudaError_t launch(Tiles<typename Op::Input> tiles, Results<typename Op::Output> results,
                   void *scratch, cudaStream_t stream, const rb_launch &shape) {
    const bool is_brief = GridReduction<Op>::one_warp_can_collect(shape.grid, shape.block);
    if (is_brief && tiles.is_one_step(shape)) {
        if (shape.grid > 1) {
            return launch_overlapped<kernel<Op, loads_in_flight>>(shape.grid, shape.block, 0,
                                                                  stream, tiles, results, scratch);
        }
        tiles.prefetches = false;
        return shape.block == small_block
                   ? launch_serialized<small_kernel<Op>>(1, small_block, stream, tiles, results)
                   : launch_serialized<kernel<Op, loads_in_flight>>(1, shape.block, stream, tiles,
                                                                    results, scratch);
    }
    if (is_brief && tiles.is_one_step(shape, tuning.loads)) {
        return launch_overlapped<kernel<Op, tuning.loads>>(shape.grid, shape.block, 0, stream,
                                                           tiles, results, scratch);
    }
    if (tiles.vectors > max_cached_bytes / vector_bytes) {
        return launch_overlapped<kernel<Op, 0, Order::falling>>(shape.grid, shape.block, 0, stream,
                                                                tiles, results, scratch);
    }
    return launch_overlapped<kernel<Op>>(shape.grid, shape.block, 0, stream, tiles, results,
                                         scratch);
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
    Tuning chosen = tuning;
    const int64_t vectors = n / Vector<typename Op::Input>::width;
    const auto longest_step = [&](int block) {
        return int64_t{gpu.processors} * block * tuning.loads;
    };
    // Finding the index is much of a short input's work, and smaller blocks spread it further.
    if (is_arg_extreme<Op> && vectors <= longest_step(max_block / 2)) {
        chosen.largest_block =
            vectors > max_block / 2 * loads_in_flight && vectors <= max_block * loads_in_flight
                ? small_block
                : max_block / 2;
    }
    // Up to a few steps, each one's latency shows, so they are as long as they can be. With two, a
    // second block on each multiprocessor loads while the first adds.
    if (vectors > longest_step(chosen.largest_block) / 2) {
        chosen.long_steps_from = 0;
    }
    const int largest_grid = GridReduction<Op>::max_warp_grid;
    if (vectors > longest_step(max_block) && vectors <= 2 * longest_step(max_block) &&
        largest_grid > gpu.processors * 3 / 2) {
        chosen.largest_block = max_block / 2;
        chosen.largest_grid = largest_grid;
    }
    shape = choose_shape<typename Op::Input>(n, gpu.processors, shape, chosen);
    if (wave != nullptr) {
        *wave = wave_blocks(gpu.processors, shape.block);
    }
    return cudaSuccess;
}

template <class Op, class Scratch>
cudaError_t reduce_in(const Scratch &scratch, const typename Op::Input *input,
                      Results<typename Op::Output> results, int64_t n, cudaStream_t stream,
                      rb_launch shape) {
    int wave = 0;
    if (const cudaError_t error = complete_shape<Op>(n, shape, &wave)) {
        return error;
    }
    return scratch.with_zeros(
        GridReduction<Op>::scratch_bytes(shape.grid), stream, [&](void *zeros) {
            return launch<Op>({input, n, shape, wave}, results, zeros, stream, shape);
        });
}

// As in CUB, a call with null scratch only sets `bytes`, and scratch may hold anything.
template <class Op>
cudaError_t reduce(void *scratch, size_t &bytes, const typename Op::Input *input,
                   Results<typename Op::Output> results, int64_t n, cudaStream_t stream = nullptr,
                   rb_launch shape = {}) {
    return reduce_in<Op>(rb::detail::Unzeroed{scratch, bytes}, input, results, n, stream, shape);
}

// The same in a single launch.
template <class Op>
cudaError_t reduce_with(const ReduceScratch &scratch, const typename Op::Input *input,
                        Results<typename Op::Output> results, int64_t n,
                        cudaStream_t stream = nullptr, rb_launch shape = {}) {
    return reduce_in<Op>(scratch, input, results, n, stream, shape);
}

template <class T>
cudaError_t sum(void *scratch, size_t &bytes, const T *input, Total<T> *output, int64_t n,
                cudaStream_t stream = nullptr) {
    return reduce<Sum<T>>(scratch, bytes, input, {output}, n, stream);
}

template <class T>
cudaError_t sum_with(const ReduceScratch &scratch, const T *input, Total<T> *output, int64_t n,
                     cudaStream_t stream = nullptr) {
    return reduce_with<Sum<T>>(scratch, input, {output}, n, stream);
}

} // namespace rb::onepass
