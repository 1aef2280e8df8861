// A decoupled look-back whose order of additions is fixed, unlike CUB's.
//
// The tiles that one scan passes through are a chain, and their totals form a Fenwick tree. Write a
// tile's position in the chain in base 8, say. Tile 0o125 publishes its own total, tile 0o127 that
// of 0o120 to 0o127, and tile 0o177 that of 0o100 to 0o177. What precedes tile 0o123 is then one
// node for each unit of each digit: 0o077, 0o107, 0o117, 0o120, 0o121 and 0o122.
//
// Which nodes are added never depends on timing, so the bits repeat, and no chain of waits goes
// from tile to tile. Blocks take tiles from an atomic counter, so a block waits only for blocks
// that have already started.
#pragma once

#include <cstring>
#include <reducebench/block/scan.cuh>

namespace rb::onepass::scans {

constexpr size_t ticket_bytes = 128;

using Word = unsigned long long;

// Each 32 bits of a State share a 64-bit word with the epoch, which numbers the calls. So a write
// needs no fence, and nothing is cleared between calls.
template <class State>
struct Node {
    static constexpr int size = (sizeof(State) + 3) / 4;
    volatile Word words[size];

    __device__ void publish(State state, unsigned epoch) {
        unsigned parts[size] = {};
        memcpy(parts, &state, sizeof(State));
#pragma unroll
        for (int i = 0; i < size; i++) {
            words[i] = Word{epoch} << 32 | parts[i];
        }
    }

    // False if this call has not yet published it.
    __device__ bool try_read(State &state, unsigned epoch) const {
        Word seen[size];
#pragma unroll
        for (int i = 0; i < size; i += 2 - size % 2) {
            if constexpr (size % 2 == 0) {
                asm volatile("ld.volatile.global.v2.u64 {%0, %1}, [%2];"
                             : "=l"(seen[i]), "=l"(seen[i + 1])
                             : "l"(__cvta_generic_to_global(this) + i * sizeof(Word)));
            } else {
                seen[i] = words[i];
            }
        }
        unsigned parts[size];
        bool ready = true;
#pragma unroll
        for (int i = 0; i < size; i++) {
            parts[i] = static_cast<unsigned>(seen[i]);
            ready &= seen[i] >> 32 == epoch;
        }
        memcpy(&state, parts, sizeof(State));
        return ready;
    }
};

struct Ticket {
    unsigned tile;
    unsigned epoch;
};

// The counter has the epoch in its high half and the tile in its low. The last tile starts the next
// epoch.
__device__ inline Ticket next_tile(Word *counter) {
    const Word drawn = atomicAdd(counter, 1);
    const Ticket ticket = {static_cast<unsigned>(drawn), static_cast<unsigned>(drawn >> 32) + 1};
    if (ticket.tile == gridDim.x - 1) {
        atomicExch(counter, Word{ticket.epoch} << 32);
    }
    return ticket;
}

// One thread's view of its column's tree. The whole block calls the methods.
template <class Op>
struct Tree {
    using State = typename Op::State;
    ColumnScan<Op> scan;
    Node<State> *nodes; // the first tile's; null if the thread has no column
    int64_t spacing;    // of the tiles' nodes
    int digit_bits;
    unsigned position;
    unsigned epoch;

    // How many bits the position's trailing digits of all ones have: 6 for 0o177.
    __device__ int full_digit_bits() const {
        int shift = 0;
#pragma unroll 1
        while (digit(shift) == (1 << digit_bits) - 1) {
            shift += digit_bits;
        }
        return shift;
    }

    __device__ Node<State> &own_node() const { return nodes[position * spacing]; }

    // The total of the nodes for the digits from bit `begin` to bit `end`, which the column's
    // threads share out in order.
    __device__ State look_back(int begin, int end) const {
        int count = 0;
#pragma unroll 1
        for (int shift = begin; shift < end && above(shift) != 0; shift += digit_bits) {
            count += digit(shift);
        }
        if (count == 0) {
            return Op::identity();
        }
        int nodes_per_thread = 1;
#pragma unroll 1
        while (nodes_per_thread * scan.groups < count) {
            nodes_per_thread++;
        }
        const int farthest = nodes == nullptr ? -1 : count - 1 - scan.group * nodes_per_thread;
        const int nearest = max(0, farthest - nodes_per_thread + 1);
        State partial = Op::identity();
#pragma unroll 1
        for (int distance = farthest; distance >= nearest; distance -= 2) {
            // Two at a time, as each is a trip to L2.
            const Node<State> &farther = node(begin, distance);
            const Node<State> &nearer = node(begin, max(distance - 1, nearest));
            State first;
            State second;
            for (bool ready = false; !ready;) {
                ready = farther.try_read(first, epoch);
                ready &= distance == nearest || nearer.try_read(second, epoch);
            }
            partial =
                Op::combine(partial, distance == nearest ? first : Op::combine(first, second));
        }
        __syncthreads();
        return scan(partial).total;
    }

  private:
    __device__ unsigned above(int shift) const { return shift < 32 ? position >> shift : 0; }
    __device__ int digit(int shift) const { return above(shift) & ((1 << digit_bits) - 1); }

    // Counting back from the nearest node for the digit at bit `shift`.
    __device__ const Node<State> &node(int shift, int distance) const {
#pragma unroll 1
        for (; distance >= digit(shift); shift += digit_bits) {
            distance -= digit(shift);
        }
        return nodes[(((above(shift) - distance) << shift) - 1) * spacing];
    }
};

} // namespace rb::onepass::scans
