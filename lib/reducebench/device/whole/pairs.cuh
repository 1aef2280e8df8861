// A reduction over two arrays of one length, such as a dot product, with the same bits on every
// call. The operator must be associative and commutative. See docs/library.md.
#pragma once

#include <reducebench/device/grid.cuh>
#include <reducebench/device/scratch.cuh>
#include <reducebench/thread/vector.cuh>

namespace rb::onepass {
namespace pairs {

constexpr int block = 512;

// Whether a vector of each array holds the same indices.
template <class Op>
constexpr bool widths_match =
    Vector<typename Op::Input>::width == Vector<typename Op::SecondInput>::width;

// The grid strides over the first `vectors` vectors of both arrays, and then over single elements.
template <class Op>
__global__ void __launch_bounds__(block)
    kernel(const typename Op::Input *x, const typename Op::SecondInput *y, int64_t vectors,
           int64_t n, Results<typename Op::Output> results, void *scratch) {
    constexpr int width = Vector<typename Op::Input>::width;
    grid_dependency_sync();
    GridReduction<Op> grid(scratch);
    auto state = Op::identity();
    if constexpr (widths_match<Op>) {
        for (int64_t i = thread_in_grid() * width; i < vectors * width;
             i += threads_in_grid() * width) {
            const auto xs = load_vector(x + i);
            const auto ys = load_vector(y + i);
            typename Op::State lifted[width];
#pragma unroll
            for (int k = 0; k < width; k++) {
                lifted[k] = Op::lift(xs[k], ys[k], i + k);
            }
            state = Op::combine(state, combine_all<Op, width>(lifted));
        }
    }
    for (int64_t i = vectors * width + thread_in_grid(); i < n; i += threads_in_grid()) {
        state = Op::combine(state, Op::lift(stored(x)[i], stored(y)[i], i));
    }
    if (grid.finish(state)) {
        store_result<Op>(results, 0, state);
    }
}

template <class Op, class Scratch>
cudaError_t reduce_in(const Scratch &scratch, const typename Op::Input *x,
                      const typename Op::SecondInput *y, Results<typename Op::Output> results,
                      int64_t n, cudaStream_t stream) {
    if (n < 0) {
        return cudaErrorInvalidValue;
    }
    Gpu gpu{};
    if (const cudaError_t error = find_gpu<kernel<Op>>(gpu)) {
        return error;
    }
    constexpr int width = Vector<typename Op::Input>::width;
    const bool are_aligned =
        (reinterpret_cast<uintptr_t>(x) | reinterpret_cast<uintptr_t>(y)) % vector_bytes == 0;
    const int64_t vectors = widths_match<Op> && are_aligned ? n / width : 0;
    const int grid = std::min(grid_for(n, block * width), gpu.processors * (max_block / block));
    return scratch.with_zeros(GridReduction<Op>::scratch_bytes(grid), stream, [&](void *zeros) {
        return launch_overlapped<kernel<Op>>(grid, block, 0, stream, x, y, vectors, n, results,
                                             zeros);
    });
}

} // namespace pairs

// As in CUB, a call with null scratch only sets `bytes`, and scratch may hold anything.
template <class Op>
cudaError_t reduce_pairs(void *scratch, size_t &bytes, const typename Op::Input *x,
                         const typename Op::SecondInput *y, Results<typename Op::Output> results,
                         int64_t n, cudaStream_t stream = nullptr) {
    return pairs::reduce_in<Op>(rb::detail::Unzeroed{scratch, bytes}, x, y, results, n, stream);
}

// The same in a single launch.
template <class Op>
cudaError_t reduce_pairs_with(const ReduceScratch &scratch, const typename Op::Input *x,
                              const typename Op::SecondInput *y,
                              Results<typename Op::Output> results, int64_t n,
                              cudaStream_t stream = nullptr) {
    return pairs::reduce_in<Op>(scratch, x, y, results, n, stream);
}

} // namespace rb::onepass
