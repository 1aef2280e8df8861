// A last-block reduction: the last block to start combines one State from each block, in a fixed
// order and within the same launch.
//
// Each block takes a ticket from an atomic counter when it starts, and writes its State to a slot
// in scratch when it ends. The block with the last ticket polls the slots. It waits only for blocks
// that have already started, so progress does not depend on the order of scheduling. A large grid
// does this in groups, whose last blocks then do the same among themselves. Scratch starts as
// zeros, and is zeros again at the end.
#pragma once

#include <cstdint>
#include <cstring>
#include <reducebench/block/reduce.cuh>
#include <reducebench/thread/vector.cuh>

namespace rb {

// Words that another block reads or writes during the same launch.
__device__ __forceinline__ uint64_t load_relaxed(const uint64_t *from) {
    uint64_t word = 0;
    asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];"
                 : "=l"(word)
                 : "l"(__cvta_generic_to_global(from))
                 : "memory");
    return word;
}

__device__ __forceinline__ void store_relaxed(uint64_t *to, uint64_t word) {
    asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(__cvta_generic_to_global(to)),
                 "l"(word)
                 : "memory");
}

__device__ __forceinline__ void add_relaxed(uint64_t *to, uint64_t word) {
    asm volatile("red.relaxed.gpu.global.add.u64 [%0], %1;" ::"l"(__cvta_generic_to_global(to)),
                 "l"(word)
                 : "memory");
}

// Returns 0 to `last` in turn, and then the counter is zero again.
__device__ __forceinline__ unsigned draw_ticket(uint64_t *counter, unsigned last) {
    return atomicInc(reinterpret_cast<unsigned *>(counter), last);
}

template <class Op>
class GridReduction {
    using State = typename Op::State;
    // Each word of a State is stored with its ready flag as one 64-bit word, so it needs no fence.
    static constexpr int words = (sizeof(State) + 3) / 4;
    static constexpr uint64_t ready = uint64_t{1} << 32;
    static constexpr unsigned group_size = 512;
    // A group's counter has a cache line to itself, and the slots follow it.
    static constexpr unsigned counter_words = 16;
    static constexpr size_t group_words = counter_words + group_size * words;

    // Slots that a lane can poll at once without running out of registers.
    static constexpr int polls = words <= 2 ? 8 : words <= 4 ? 5 : 1;

  public:
    static constexpr int max_warp_grid = polls * warp_size;

    static __host__ __device__ bool one_warp_can_finish(unsigned grid, unsigned block) {
        return grid <= max_warp_grid && block % warp_size == 0;
    }

    static size_t scratch_bytes(unsigned grid) {
        size_t total = 0;
        for (unsigned count = grid; count > 1; count = groups_of(count)) {
            total += count <= group_size ? counter_words + count * words
                                         : groups_of(count) * group_words;
        }
        return total * sizeof(uint64_t);
    }

    // Every thread constructs this before its share of the work, which hides the ticket's latency.
    __device__ __forceinline__ explicit GridReduction(void *scratch)
        : level(static_cast<uint64_t *>(scratch)), count(gridDim.x), index(blockIdx.x) {
        enter_level();
    }

    // Every thread calls this. It is true in the one thread whose `state` is now the whole result.
    __device__ __forceinline__ bool finish(State &state) {
        __shared__ bool is_last;
#pragma unroll 1
        while (true) {
            state = block_reduce<Op>(state);
            if (count == 1) {
                return threadIdx.x == 0;
            }
            uint64_t *slots = group() + counter_words;
            const unsigned expected = members();
            if (threadIdx.x == 0) {
                publish(slots + index % group_size * words, state);
                is_last = ticket == expected - 1;
            }
            __syncthreads();
            if (!is_last) {
                return false;
            }
            count = groups_of(count);
            index /= group_size;
            level += count * group_words;
            enter_level();
            state = Op::identity();
#pragma unroll 1
            for (unsigned i = threadIdx.x; i < expected; i += blockDim.x) {
                state = Op::combine(state, gather<1>(slots, i, expected));
            }
            __syncwarp();
        }
    }

    // A faster finish(), where one_warp_can_finish().
    __device__ __forceinline__ bool finish_in_one_warp(State &state) {
        __shared__ State warp_states[max_block / warp_size];
        state = whole_warp_reduce<Op>(state);
        if (lane_id() == 0) {
            warp_states[threadIdx.x / warp_size] = state;
        }
        __syncthreads();
        if (threadIdx.x >= warp_size) {
            return false;
        }
        state = whole_warp_reduce<Op>(
            threadIdx.x * warp_size < blockDim.x ? warp_states[threadIdx.x] : Op::identity());
        if (count > 1) {
            uint64_t *slots = level + counter_words;
            if (threadIdx.x == 0) {
                publish(slots + index * words, state);
            }
            if (__shfl_sync(full_warp, ticket, 0) != count - 1) {
                return false;
            }
            state = gather<polls>(slots, threadIdx.x, count);
            __syncwarp();
            state = whole_warp_reduce<Op>(state);
        }
        return threadIdx.x == 0;
    }

  private:
    uint64_t *level;
    unsigned count; // of the blocks that take part at this level
    unsigned index; // of this block among them
    unsigned ticket = 0;

    static __host__ __device__ unsigned groups_of(unsigned blocks) {
        return (blocks + group_size - 1) / group_size;
    }
    __device__ uint64_t *group() const { return level + index / group_size * group_words; }
    __device__ unsigned members() const {
        return min(group_size, count - index / group_size * group_size);
    }

    __device__ __forceinline__ void enter_level() {
        if (count > 1 && threadIdx.x == 0) {
            ticket = draw_ticket(group(), members() - 1);
            // So that the last block won't have to wait for DRAM.
            prefetch_line(group() + counter_words + index % group_size * words);
        }
    }

    static __device__ __forceinline__ void publish(uint64_t *to, State state) {
        unsigned parts[words] = {};
        memcpy(parts, &state, sizeof state);
#pragma unroll
        for (int i = 0; i < words; i++) {
            store_relaxed(to + i, ready | parts[i]);
        }
    }

    // Waits for up to `Polls` slots, a warp apart from `first` and before `end`, and clears them.
    template <int Polls>
    static __device__ __forceinline__ State gather(uint64_t *slots, unsigned first, unsigned end) {
        uint64_t *from = slots + first * words;
        const auto exists = [=](int i) { return first + i / words * warp_size < end; };
        const auto address = [=](int i) {
            return from + i / words * warp_size * words + i % words;
        };
        uint64_t seen[Polls * words];
        uint64_t all = 0;
        while (all == 0) {
            all = ready;
#pragma unroll
            for (int i = 0; i < Polls * words; i++) {
                seen[i] = exists(i) ? load_relaxed(address(i)) : ready;
            }
#pragma unroll
            for (const uint64_t word : seen) {
                all &= word;
            }
        }
        State total = Op::identity();
#pragma unroll
        for (int i = 0; i < Polls * words; i += words) {
            if (exists(i)) {
                unsigned parts[words];
#pragma unroll
                for (int k = 0; k < words; k++) {
                    parts[k] = static_cast<unsigned>(seen[i + k]);
                    store_relaxed(address(i + k), 0);
                }
                State state;
                memcpy(&state, parts, sizeof state);
                total = i == 0 ? state : Op::combine(total, state);
            }
        }
        return total;
    }
};

} // namespace rb
