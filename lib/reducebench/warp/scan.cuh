// Scans within a warp, which keep the lanes in order.
#pragma once

#include <reducebench/warp/reduce.cuh>

namespace rb {

template <class T>
__device__ __forceinline__ T shuffle_up(T value, int distance) {
    return shuffle_words(value, [=](unsigned w) { return __shfl_up_sync(full_warp, w, distance); });
}

// Each lane gets the lanes up to and including its own.
template <class Op>
__device__ __forceinline__ typename Op::State warp_scan(typename Op::State state) {
#pragma unroll
    for (int distance = 1; distance < warp_size; distance *= 2) {
        const auto earlier = shuffle_up(state, distance);
        if (lane_id() >= distance) {
            state = Op::combine(earlier, state);
        }
    }
    return state;
}

} // namespace rb
