// The gradients of weights and biases. The first kernel leaves partial sums in scratch, and a
// second adds them in a fixed order.
#pragma once

#include <reducebench/device/launch.cuh>
#include <reducebench/device/launch_shape.cuh>
#include <reducebench/device/normalize/vectors.cuh>

namespace rb::onepass::normalizing {

// The partial sums of the weights (0) or of the biases (1).
template <class R>
__device__ __forceinline__ R *sums_of(const Params &p, int which) {
    return static_cast<R *>(p.sums) + which * p.partials * p.weights;
}

template <class Op, class State>
__device__ __forceinline__ void store_sums(const Params &p, int64_t index, State sums) {
    using R = typename Op::R;
    sums_of<R>(p, 0)[index] = sums.along;
    if constexpr (Op::Traits::weight_sums == 2) {
        sums_of<R>(p, 1)[index] = sums.plain;
    }
}

// Where a channel's sums go, for one of the parts in which they are found.
__device__ __forceinline__ int64_t channel_index(const Params &p, int64_t part, int64_t row,
                                                 int64_t channel_in_group) {
    return part * p.cells + row * p.channels + channel_in_group;
}

constexpr int sum_threads = 512;

// A block has 2^lanes_log weights. It adds in doubles, as there may be millions of partial sums.
template <class T>
__global__ void __launch_bounds__(sum_threads)
    add_partial_sums(const Real<T> *sums, int64_t partials, int64_t weights, int lanes_log,
                     unsigned weight_blocks, T *dweight, T *dbias) {
    __shared__ double warp_sums[sum_threads];
    const bool is_bias = blockIdx.x >= weight_blocks;
    const int lanes = 1 << lanes_log, thread = static_cast<int>(threadIdx.x);
    const int64_t weight =
        (int64_t{blockIdx.x - (is_bias ? weight_blocks : 0)} << lanes_log) + (thread & (lanes - 1));
    const int depth = static_cast<int>(blockDim.x) >> lanes_log;
    T *to = is_bias ? dbias : dweight;
    sums += (is_bias ? partials * weights : 0) + weight;
    grid_dependency_sync();
    double sum = 0;
    constexpr int loads = 8;
    for (int64_t first = thread >> lanes_log; weight < weights && first < partials;
         first += int64_t{loads} * depth) {
        Real<T> terms[loads];
        for (int k = 0; k < loads; k++) {
            const int64_t partial = first + int64_t{k} * depth;
            terms[k] = partial < partials ? sums[partial * weights] : 0;
        }
        sum += normalization::sum_of<loads>([&](int k) { return terms[k]; });
    }
    for (int distance = lanes; distance < warp_size; distance *= 2) {
        sum += shuffle_down(sum, distance);
    }
    warp_sums[thread] = sum;
    __syncthreads();
    if (thread < lanes && weight < weights && to != nullptr) {
        for (unsigned other = thread + warp_size; other < blockDim.x; other += warp_size) {
            sum += warp_sums[other];
        }
        to[weight] = Element<T>::narrow(static_cast<Real<T>>(sum));
    }
}

template <class Op>
cudaError_t launch_weight_gradients(const Op &op, const Params &p, int processors,
                                    cudaStream_t stream) {
    using T = InputOf<Op>;
    constexpr int arrays = Op::Traits::weight_sums;
    if (p.weights == 0 || (op.dweight == nullptr && (arrays == 1 || op.dbias == nullptr))) {
        return cudaSuccess;
    }
    int lanes_log = 5;
    while (lanes_log > 2 && p.weights * arrays >> lanes_log < processors) {
        lanes_log--;
    }
    const int64_t warps = divide_up(divide_up(p.partials, 8) << lanes_log, warp_size);
    const int block =
        static_cast<int>(std::clamp<int64_t>(warps * warp_size, warp_size, sum_threads));
    const int blocks = grid_for(p.weights, int64_t{1} << lanes_log);
    return launch_overlapped<add_partial_sums<T>>(
        blocks * arrays, block, 0, stream, static_cast<const Real<T> *>(p.sums), p.partials,
        p.weights, lanes_log, static_cast<unsigned>(blocks), op.dweight, op.dbias);
}

} // namespace rb::onepass::normalizing
