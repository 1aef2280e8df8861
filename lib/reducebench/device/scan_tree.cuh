// How the tiles of a scan pass their totals on.
//
// The totals form a tree: level 0 holds tiles, level 1 groups of 32 tiles, and so on. What precedes
// a tile is at most 31 nodes of each level, one for each base-32 digit of its number. Which nodes
// are added never depends on timing, so the bits repeat, and no chain of waits runs from tile to
// tile. Tiles go by ticket, so a block waits only for blocks that have already started.
#pragma once

#include <cstring>
#include <reducebench/warp/reduce.cuh>

namespace rb::onepass::scans {

constexpr int digit_bits = 5;
constexpr int max_levels = 7; // digits of the largest grid
constexpr size_t ticket_bytes = 128;

using Word = unsigned long long;

// Each 32 bits of a State travel in one word with the number of the call that posted them. So a
// post needs no fence, and nothing is cleared between calls.
template <class State>
struct Node {
    static constexpr int size = (sizeof(State) + 3) / 4;
    volatile Word words[size];

    __device__ void post(State state, unsigned call) {
        unsigned parts[size] = {};
        memcpy(parts, &state, sizeof(State));
#pragma unroll
        for (int i = 0; i < size; i++) {
            words[i] = Word{call} << 32 | parts[i];
        }
    }

    __device__ State await(unsigned call) const {
        unsigned parts[size];
        bool posted = false;
        while (!posted) {
            posted = true;
#pragma unroll
            for (int i = 0; i < size; i++) {
                const Word word = words[i];
                parts[i] = static_cast<unsigned>(word);
                posted &= word >> 32 == call;
            }
        }
        State state;
        memcpy(&state, parts, sizeof(State));
        return state;
    }
};

struct Ticket {
    unsigned tile;
    unsigned call;
};

// The counter holds calls above tiles, and the last ticket of a call moves it on to the next.
__device__ inline Ticket take_ticket(Word *counter) {
    const Word drawn = atomicAdd(counter, 1);
    const Ticket ticket = {static_cast<unsigned>(drawn), static_cast<unsigned>(drawn >> 32) + 1};
    if (ticket.tile == gridDim.x - 1) {
        atomicExch(counter, Word{ticket.call} << 32);
    }
    return ticket;
}

inline int levels_for(int tiles) {
    int levels = 0;
    for (int last = tiles - 1; last > 0; last >>= digit_bits) {
        levels++;
    }
    return levels;
}

// Levels lie one after another, each padded to whole groups.
RB_INLINE size_t nodes_below(int level, unsigned tiles) {
    size_t nodes = 0;
    for (int below = 0; below < level; below++) {
        tiles = tiles / warp_size + 1;
        nodes += size_t{tiles} * warp_size;
    }
    return nodes;
}

// One tile's view of the tree. Whole warps call its methods, and lane 0 has the values.
template <class Op>
struct Tree {
    using State = typename Op::State;
    Node<State> *nodes;
    Ticket ticket;

    __device__ unsigned ancestor(int level) const { return ticket.tile >> (level * digit_bits); }
    __device__ int digit(int level) const { return ancestor(level) % warp_size; }
    __device__ Node<State> *node(int level) const {
        return nodes + nodes_below(level, gridDim.x) + ancestor(level);
    }

    __device__ State earlier_siblings(int level) const {
        const Node<State> *eldest = node(level) - digit(level);
        const int lane = lane_id();
        return warp_reduce<Op>(lane < digit(level) ? eldest[lane].await(ticket.call)
                                                   : Op::identity());
    }

    // The last tile of a group posts the group's total too.
    __device__ void post(State total) const {
        for (int level = 0;; level++) {
            if (lane_id() == 0) {
                node(level)->post(total, ticket.call);
            }
            if (digit(level) != warp_size - 1) {
                return;
            }
            total = Op::combine(earlier_siblings(level), total);
        }
    }
};

} // namespace rb::onepass::scans
