// A reduction of whole arrays in one launch, with the same bits on every call. The operator must be
// associative and commutative. See docs/library.md.
#pragma once

#include <reducebench/device/scratch.cuh>
#include <reducebench/device/whole/kernel.cuh>

namespace rb::onepass {

namespace whole {

// An overlapped launch takes about 0.2 µs longer behind an ordinary kernel, which is a sixth of a
// single block's time. So only larger grids overlap.
template <class Op>
cudaError_t launch_kernel(Tiles<typename Op::Input> tiles, Results<typename Op::Output> results,
                          void *scratch, cudaStream_t stream, const rb_launch &launch) {
    constexpr int long_step = tuning::long_step_loads;
    const int grid = launch.grid;
    const int block = launch.block;
    const bool one_warp_finishes = GridReduction<Op>::one_warp_can_finish(grid, block);
    if (one_warp_finishes && tiles.is_one_step(launch)) {
        if (grid > 1) {
            return launch_overlapped<kernel<Op, loads_in_flight>>(grid, block, 0, stream, tiles,
                                                                  results, scratch);
        }
        tiles.prefetches = false;
        return block == tuning::min_block
                   ? launch_serialized<single_block_kernel<Op>>(1, block, stream, tiles, results)
                   : launch_serialized<kernel<Op, loads_in_flight>>(1, block, stream, tiles,
                                                                    results, scratch);
    }
    if (one_warp_finishes && tiles.is_one_step(launch, long_step)) {
        return launch_overlapped<kernel<Op, long_step>>(grid, block, 0, stream, tiles, results,
                                                        scratch);
    }
    if (tiles.vectors > tuning::max_cached_bytes / vector_bytes) {
        return launch_overlapped<kernel<Op, 0, Order::descending>>(grid, block, 0, stream, tiles,
                                                                   results, scratch);
    }
    return launch_overlapped<kernel<Op>>(grid, block, 0, stream, tiles, results, scratch);
}

// Fills in what `launch` leaves at zero, for the current device. With several inputs, it stays so.
template <class Op>
cudaError_t complete_launch(int64_t n, rb_launch &launch, [[maybe_unused]] int *wave = nullptr) {
    if (n < 0 || check_launch<Op>(launch) != nullptr) {
        return cudaErrorInvalidValue;
    }
    if constexpr (input_count<Op> == 1) {
        Gpu gpu{};
        if (const cudaError_t error = find_gpu<kernel<Op>>(gpu)) {
            return error;
        }
        const Policy policy =
            choose_policy<Op>(n, gpu.processors, GridReduction<Op>::max_warp_grid);
        launch = choose_launch<typename Op::Input>(n, gpu.processors, launch, policy);
        if (wave != nullptr) {
            *wave = wave_blocks(gpu.processors, launch.block);
        }
    }
    return cudaSuccess;
}

template <class Op, class Scratch>
cudaError_t reduce_multi_input(const Scratch &scratch, Inputs<Op> inputs,
                               Results<typename Op::Output> results, int64_t n,
                               cudaStream_t stream) {
    Gpu gpu{};
    if (const cudaError_t error = find_gpu<multi_input_kernel<Op>>(gpu)) {
        return error;
    }
    constexpr int block = tuning::multi_input_block;
    constexpr int width = Vector<typename Op::Input>::width;
    const int64_t vectors = widths_match<Op> && inputs.are_aligned(vector_bytes) ? n / width : 0;
    const int grid = std::min(grid_for(n, block * width), wave_blocks(gpu.processors, block));
    return scratch.with_zeros(GridReduction<Op>::scratch_bytes(grid), stream, [&](void *zeros) {
        return launch_overlapped<multi_input_kernel<Op>>(grid, block, 0, stream, inputs, vectors, n,
                                                         results, zeros);
    });
}

template <class Op, class Scratch>
cudaError_t reduce_in(const Scratch &scratch, Inputs<Op> inputs,
                      Results<typename Op::Output> results, int64_t n, cudaStream_t stream,
                      rb_launch launch) {
    int wave = 0;
    if (const cudaError_t error = complete_launch<Op>(n, launch, &wave)) {
        return error;
    }
    if constexpr (input_count<Op> == 1) {
        return scratch.with_zeros(GridReduction<Op>::scratch_bytes(launch.grid), stream,
                                  [&](void *zeros) {
                                      return launch_kernel<Op>({inputs.first(), n, launch, wave},
                                                               results, zeros, stream, launch);
                                  });
    } else {
        return reduce_multi_input<Op>(scratch, inputs, results, n, stream);
    }
}

} // namespace whole

// As in CUB, a call with null scratch only sets `bytes`, and scratch may hold anything.
template <class Op>
cudaError_t reduce(void *scratch, size_t &bytes, Inputs<Op> inputs,
                   Results<typename Op::Output> results, int64_t n, cudaStream_t stream = nullptr,
                   rb_launch launch = {}) {
    return whole::reduce_in<Op>(rb::detail::Unzeroed{scratch, bytes}, inputs, results, n, stream,
                                launch);
}

// The same in a single launch.
template <class Op>
cudaError_t reduce_with(const ReduceScratch &scratch, Inputs<Op> inputs,
                        Results<typename Op::Output> results, int64_t n,
                        cudaStream_t stream = nullptr, rb_launch launch = {}) {
    return whole::reduce_in<Op>(scratch, inputs, results, n, stream, launch);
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
