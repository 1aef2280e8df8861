// A reduction of rows of any lengths, with the same bits on every call. See docs/library.md.
#pragma once

#include <reducebench/device/ragged/kernel.cuh>
#include <reducebench/device/ragged/partition.cuh>

namespace rb::onepass {

namespace ragged {

template <class Op>
cudaError_t launch_kernels(Inputs<Op> inputs, Results<typename Op::Output> results,
                           const Tiling &tiling, cudaStream_t stream, const rb_launch &launch) {
    constexpr int block = tuning::helper_block;
    if (const cudaError_t error = launch_overlapped<partition<>>(
            grid_for(tiling.tiles + 1, block / tuning::search_lanes), block, 0, stream, tiling)) {
        return error;
    }
    const Layout layout = make_layout<Op>(tiling, launch);
    if (const cudaError_t error = launch_overlapped<reduce_tiles<Op>>(
            launch.grid, launch.block, layout.tile_offset + tile_bytes<Op>(launch), stream, inputs,
            results, tiling, layout)) {
        return error;
    }
    return launch_overlapped<fix_up<Op>>(grid_for(tiling.tiles, block), block, 0, stream, results,
                                         tiling);
}

} // namespace ragged

// A result for each of `rows` rows. `offsets` is in device memory: rows + 1 of them, from 0 to n
// and never decreasing. As in CUB, a call with null scratch only sets `bytes`, and scratch may
// hold anything.
template <class Op>
cudaError_t reduce_ragged(void *scratch, size_t &bytes, Inputs<Op> inputs,
                          Results<typename Op::Output> results, int64_t n, const int64_t *offsets,
                          int64_t rows, cudaStream_t stream = nullptr, rb_launch launch = {}) {
    using namespace ragged;
    if (n < 0 || rows < 0) {
        return cudaErrorInvalidValue;
    }
    Gpu gpu{};
    if (const cudaError_t error = find_gpu<reduce_tiles<Op>>(gpu)) {
        return error;
    }
    if (choose_launch<Op>(n, rows, gpu.processors, launch) != nullptr ||
        states_bytes<Op>(launch.block) + tile_bytes<Op>(launch) > gpu.max_shared_bytes) {
        return cudaErrorInvalidValue;
    }
    return size_or_launch(scratch, bytes, scratch_bytes<Op>(launch.grid), [&] {
        const Tiling tiling = make_tiling<Op>(offsets, n, rows, launch, scratch);
        return launch_kernels<Op>(inputs, results, tiling, stream, launch);
    });
}

} // namespace rb::onepass
