// Reductions within one warp by shuffles, for any operator and any number of lanes.
#pragma once

#include <cstring>
#include <reducebench/operators/builtin.cuh>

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

// For Hopper, CUDA 12.4's ptxas writes both halves of a reduced index to the same register.
#if __CUDACC_VER_MAJOR__ == 12 && __CUDACC_VER_MINOR__ < 5
constexpr bool can_split_indices = false;
#else
constexpr bool can_split_indices = true;
#endif

// Since Ampere, one instruction reduces a warp's 32-bit integers, which indices are split into.
template <class Op>
constexpr bool has_warp_instruction =
    (is_arg_extreme<Op> && can_split_indices) ||
    ((is_addition<Op> || is_extreme<Op>) && std::is_integral_v<typename Op::State> &&
     sizeof(typename Op::State) == 4);

// Every lane of a whole warp calls this, and lane 0 gets the result. Neighbours combine first,
// which keeps the lanes in order.
template <class Op>
__device__ __forceinline__ typename Op::State whole_warp_reduce(typename Op::State state) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    if constexpr (has_warp_instruction<Op> && is_addition<Op>) {
        return __reduce_add_sync(full_warp, state);
    } else if constexpr (has_warp_instruction<Op> && is_extreme<Op>) {
        return Op::largest ? __reduce_max_sync(full_warp, state)
                           : __reduce_min_sync(full_warp, state);
    } else if constexpr (has_warp_instruction<Op> && is_arg_extreme<Op>) {
        // The extreme first, and then the least index among the lanes that hold it.
        using Values = typename Op::Values;
        const auto best = shuffle_words(whole_warp_reduce<Values>(state.value),
                                        [](unsigned w) { return __shfl_sync(full_warp, w, 0); });
        const uint64_t index = Values::beats(best, state.value) ? UINT64_MAX : state.index;
        const unsigned high = __reduce_min_sync(full_warp, static_cast<unsigned>(index >> 32));
        const unsigned low =
            __reduce_min_sync(full_warp, index >> 32 == high ? static_cast<unsigned>(index) : ~0U);
        return {best, static_cast<uint64_t>(high) << 32 | low};
    } else
#endif
    {
#pragma unroll
        for (int distance = 1; distance < warp_size; distance *= 2) {
            state = Op::combine(state, shuffle_down(state, distance));
        }
        return state;
    }
}

// The same for the first `lanes` lanes. A mask that is not a constant makes each shuffle slower.
template <class Op>
__device__ __forceinline__ typename Op::State warp_reduce(typename Op::State state,
                                                          int lanes = warp_size) {
    if (lanes == warp_size) {
        return whole_warp_reduce<Op>(state);
    }
#pragma unroll 1
    for (int distance = 1; distance < lanes; distance *= 2) {
        const auto next = shuffle_down(state, distance, first_lanes(lanes));
        if (lane_id() + distance < lanes) {
            state = Op::combine(state, next);
        }
    }
    return state;
}

// A team is a sub-warp of 1, 2, 4 ... 32 neighbouring lanes. This is log2 of the largest
// team size at which a block has a team for each of `rows` rows.
__host__ __device__ inline int team_log(int rows, int block) {
    int log = 0;
    while ((1 << log) < warp_size && (rows << (log + 1)) <= block) {
        log++;
    }
    return log;
}

// The whole warp calls this, and the first lane of each team gets its team's result.
template <class Op>
__device__ __forceinline__ typename Op::State team_reduce(typename Op::State state, int team) {
#pragma unroll 1
    for (int distance = 1; distance < team; distance *= 2) {
        state = Op::combine(state, shuffle_down(state, distance));
    }
    return state;
}

} // namespace rb
