// Reductions within one warp, for any operator and any number of lanes.
#pragma once

#include <cstring>

namespace rb {

constexpr int warp_size = 32;
constexpr unsigned full_warp = 0xffffffffU;

__device__ __forceinline__ int lane_id() {
    return static_cast<int>(threadIdx.x % warp_size);
}

// A block whose size is no multiple of 32 ends in a partial warp.
__device__ __forceinline__ int lanes_in_warp() {
    return min(warp_size, static_cast<int>(blockDim.x - threadIdx.x) + lane_id());
}

__device__ __forceinline__ unsigned first_lanes(int lanes) {
    return full_warp >> (warp_size - lanes);
}

// Applies a 32-bit shuffle to each word of a value of any size.
template <class T, class Shuffle>
__device__ __forceinline__ T shuffle_words(T value, Shuffle shuffle) {
    unsigned words[(sizeof(T) + 3) / 4] = {};
    memcpy(words, &value, sizeof(T));
#pragma unroll
    for (unsigned &word : words) {
        word = shuffle(word);
    }
    memcpy(&value, words, sizeof(T));
    return value;
}

template <class T>
__device__ __forceinline__ T shuffle_down(T value, int distance, unsigned mask = full_warp) {
    return shuffle_words(value, [=](unsigned w) { return __shfl_down_sync(mask, w, distance); });
}

// The first `lanes` lanes call this, and lane 0 gets the result. Neighbours combine first, which
// keeps the lanes in order.
template <class Op>
__device__ __forceinline__ typename Op::State warp_reduce(typename Op::State state,
                                                          int lanes = warp_size) {
#pragma unroll
    for (int distance = 1; distance < warp_size; distance *= 2) {
        const auto next = shuffle_down(state, distance, first_lanes(lanes));
        if (lanes == warp_size || lane_id() + distance < lanes) {
            state = Op::combine(state, next);
        }
    }
    return state;
}

} // namespace rb
