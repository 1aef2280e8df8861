// Combines states within a block, and between the blocks of a team, always in the same order.
#pragma once

#include <reducebench/device/launch.cuh>
#include <reducebench/device/normalize/params.cuh>
#include <reducebench/device/normalize/tuning.cuh>
#include <reducebench/warp/reduce.cuh>

namespace rb::onepass::normalizing {

// The whole warp calls this. Each lane gets the result of its `lanes` neighbours, a power of 2.
template <class Fold>
__device__ __forceinline__ typename Fold::State all_reduce(typename Fold::State state, int lanes) {
    return shuffle_words(team_reduce<Fold>(state, lanes),
                         [=](unsigned word) { return __shfl_sync(full_warp, word, 0, lanes); });
}

// Of get(first), get(first + step) and so on, with several loads in flight.
template <class Fold, class Get>
__device__ __forceinline__ typename Fold::State combine_every(int first, int end, int step,
                                                              Get get) {
    constexpr int loads = 4;
    auto state = Fold::identity();
#pragma unroll 1
    for (int i = first; i < end; i += loads * step) {
        decltype(state) next[loads];
        for (int j = 0; j < loads; j++) {
            next[j] = i + j * step < end ? get(i + j * step) : Fold::identity();
        }
        state = Fold::combine(
            state, Fold::combine(Fold::combine(next[0], next[1]), Fold::combine(next[2], next[3])));
    }
    return state;
}

// The whole block calls put(k, the combination of list(k)(0) to list(k)(length - 1)) for each k.
template <class Fold, class List, class Put>
__device__ __forceinline__ void combine_lists(int lists, int length, List list, Put put) {
    const int threads = static_cast<int>(blockDim.x), thread = static_cast<int>(threadIdx.x);
    const int log =
        max(0, min(min(5, 30 - __clz(length - 1)), __clz(lists - 1) - __clz(threads) - 1));
    const int lanes = 1 << log, lane = thread & (lanes - 1);
    const int warp_first = (thread - lane_id()) >> log;
#pragma unroll 1
    for (int first = 0; first + warp_first < lists; first += threads >> log) {
        const int k = first + (thread >> log);
        auto state = combine_every<Fold>(lane, k < lists ? length : 0, lanes, list(k));
        state = team_reduce<Fold>(state, lanes);
        __syncwarp(); // put() may overwrite what another lane got
        if (k < lists && lane == 0) {
            put(k, state);
        }
    }
}

// A barrier of the cluster, after which each block's shared memory is visible to the others.
__device__ __forceinline__ void share_with_cluster() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900 && CUDART_VERSION >= 12080
    // A full release would wait for the stores to global memory too.
    asm volatile("fence.release.sync_restrict::shared::cta.cluster;" ::: "memory");
    asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::: "memory");
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
#endif
}

template <class State>
__device__ __forceinline__ State read_peer(State *own, [[maybe_unused]] int peer) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    return *static_cast<State *>(__cluster_map_shared_rank(own, peer));
#else
    return *own;
#endif
}

// The two halves of the barrier that keeps a block's states while the others read them.
__device__ __forceinline__ void finish_reading_peers() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    asm volatile("barrier.cluster.arrive.relaxed;" ::: "memory");
#endif
}
__device__ __forceinline__ void wait_for_peers() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    asm volatile("barrier.cluster.wait;" ::: "memory");
#endif
}

// What a block does. A writer leaves the end of its output in L2, so units are folded from the end.
// A split unit is then emitted from the front, which was read last.
struct BlockPlace {
    Phase phase;
    int64_t group; // of teams; in turns, it may be outside the units
    unsigned piece;

    __device__ __forceinline__ BlockPlace(const Params &p, Phase of_launch) : phase(of_launch) {
        unsigned block = phase == Phase::emit ? blockIdx.x : gridDim.x - 1 - blockIdx.x;
        if (phase == Phase::in_turns) {
            block = draw_ticket(p.counters);
        }
        const unsigned number = p.pieces.quotient(block);
        piece = block - number * p.pieces.value;
        group = number;
        if (phase == Phase::in_turns) {
            phase = number % 2 == 0 ? Phase::fold : Phase::emit;
            group = p.units - 1 - number / 2 + (phase == Phase::emit ? p.lag : 0);
        }
    }

  private:
    // A block waits only for those with earlier tickets, which have started and wait for none.
    static __device__ __forceinline__ unsigned draw_ticket(unsigned *counter) {
        __shared__ unsigned ticket;
        grid_dependency_sync();
        if (threadIdx.x == 0) {
            ticket = atomicAdd(counter, 1);
        }
        __syncthreads();
        return ticket;
    }
};

// In turns, each unit counts its pieces that have been folded.
__device__ __forceinline__ unsigned *folded_pieces(const Params &p, int64_t unit) {
    return p.counters + (unit + 1) * counter_words;
}

__device__ __forceinline__ void count_piece(const Params &p, int64_t unit) {
    asm volatile("red.release.gpu.add.u32 [%0], 1;" ::"l"(folded_pieces(p, unit)) : "memory");
}

__device__ __forceinline__ void wait_for_pieces(const Params &p, int64_t unit) {
    unsigned count = threadIdx.x == 0 ? 0 : p.pieces.value;
    while (count < p.pieces.value) {
        asm volatile("ld.acquire.gpu.u32 %0, [%1];"
                     : "=r"(count)
                     : "l"(folded_pieces(p, unit))
                     : "memory");
    }
    __syncthreads();
}

// The whole block calls this, and each thread gets the result of its team of `threads`. Calls take
// turns with `parity`, so that one barrier is enough.
template <class Fold>
__device__ __forceinline__ typename Fold::State team_all_reduce(typename Fold::State state,
                                                                int threads, int team, int parity) {
    __shared__ typename Fold::State warp_states[2][tuning::max_threads / warp_size];
    if (threads < warp_size) {
        return all_reduce<Fold>(state, threads);
    }
    state = whole_warp_reduce<Fold>(state);
    const int warps = threads / warp_size;
    if (warps == 1) {
        return shuffle_words(state, [](unsigned word) { return __shfl_sync(full_warp, word, 0); });
    }
    if (lane_id() == 0) {
        warp_states[parity][threadIdx.x / warp_size] = state;
    }
    __syncthreads();
    const int lanes = 1 << (32 - __clz(warps - 1)), warp = lane_id() & (lanes - 1);
    return all_reduce<Fold>(
        warp < warps ? warp_states[parity][team * warps + warp] : Fold::identity(), lanes);
}

// The whole block calls this, for the states of the split row that has its number.
template <class Fold>
__device__ __forceinline__ typename Fold::State combine_row(const Params &p) {
    const auto *states =
        static_cast<const typename Fold::State *>(p.states) + int64_t{blockIdx.x} * p.states_of_row;
    const int threads = static_cast<int>(blockDim.x);
    const auto own = combine_every<Fold>(static_cast<int>(threadIdx.x), p.states_of_row, threads,
                                         [=](int i) { return states[i]; });
    return team_all_reduce<Fold>(own, threads, 0, 0);
}

// For split rows with too many states for every block that emits to combine them itself.
template <class Fold>
__global__ void __launch_bounds__(tuning::max_threads)
    combine_states(const __grid_constant__ Params p) {
    grid_dependency_sync();
    const auto state = combine_row<Fold>(p);
    if (threadIdx.x == 0) {
        static_cast<typename Fold::State *>(p.finished)[blockIdx.x] = state;
    }
}

} // namespace rb::onepass::normalizing
