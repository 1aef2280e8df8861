// A reduction within a block of 1 to 1024 threads: each warp reduces by shuffles, and the first
// warp reduces their results from shared memory.
#pragma once

#include <cstdint>
#include <reducebench/warp/reduce.cuh>

namespace rb {

constexpr int max_block = 1024;

__device__ __forceinline__ int64_t thread_in_grid() {
    return static_cast<int64_t>(blockIdx.x) * blockDim.x + threadIdx.x;
}

__device__ __forceinline__ int64_t threads_in_grid() {
    return static_cast<int64_t>(gridDim.x) * blockDim.x;
}

// One thread combines a few States as a tree, which is quicker than a round of shuffles.
template <class Op, int Count>
__device__ __forceinline__ typename Op::State combine_all(const typename Op::State *states) {
    if constexpr (Count == 1) {
        return *states;
    } else {
        return Op::combine(combine_all<Op, Count / 2>(states),
                           combine_all<Op, Count - Count / 2>(states + Count / 2));
    }
}

// Every thread calls this, and thread 0 gets the result, in thread order. A second call reuses the
// shared memory, so a barrier must come between the two. reduce_warp(state, lanes) does what
// warp_reduce() does.
template <class Op, class ReduceWarp>
__device__ __forceinline__ typename Op::State block_reduce(typename Op::State state,
                                                           ReduceWarp reduce_warp) {
    __shared__ typename Op::State warp_states[max_block / warp_size];
    const int lanes = lanes_in_warp();
    state = reduce_warp(state, lanes);
    if (blockDim.x <= warp_size) {
        return state;
    }
    if (lane_id() == 0) {
        warp_states[threadIdx.x / warp_size] = state;
    }
    __syncthreads();
    if (threadIdx.x < warp_size) {
        const bool has_warp = threadIdx.x * warp_size < blockDim.x;
        state = reduce_warp(has_warp ? warp_states[threadIdx.x] : Op::identity(), warp_size);
    }
    return state;
}

template <class Op>
__device__ __forceinline__ typename Op::State block_reduce(typename Op::State state) {
    return block_reduce<Op>(state, [](auto own, int lanes) { return warp_reduce<Op>(own, lanes); });
}

} // namespace rb
