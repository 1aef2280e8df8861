// A look-back whose order of additions is fixed.
//
// The tiles that one scan passes through are a chain, and their totals form a Fenwick tree. Write a
// tile's position in the chain in base 8, say. Tile 0o125 publishes its own total, tile 0o127 that
// of 0o120 to 0o127, and tile 0o177 that of 0o100 to 0o177. What precedes tile 0o123 is then one
// node for each unit of each digit: 0o077, 0o107, 0o117, 0o120, 0o121 and 0o122.
//
// Which nodes are added never depends on timing, so the bits repeat, and no chain of waits goes
// from tile to tile. Tiles go by ticket, so a block waits only for blocks that have already
// started.
#pragma once

#include <cstring>
#include <reducebench/block/scan.cuh>

namespace rb::onepass::scans {

constexpr size_t ticket_bytes = 128;

using Word = unsigned long long;

// Each 32 bits of a State are stored in one word with the number of the call that published them.
// So that needs no fence, and nothing is cleared between calls.
template <class State>
struct Node {
    static constexpr int size = (sizeof(State) + 3) / 4;
    volatile Word words[size];

    __device__ void publish(State state, unsigned call) {
        unsigned parts[size] = {};
        memcpy(parts, &state, sizeof(State));
#pragma unroll
        for (int i = 0; i < size; i++) {
            words[i] = Word{call} << 32 | parts[i];
        }
    }

    // False if this call has not yet published it.
    __device__ bool try_read(State &state, unsigned call) const {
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
            ready &= seen[i] >> 32 == call;
        }
        memcpy(&state, parts, sizeof(State));
        return ready;
    }
};

struct Ticket {
    unsigned tile;
    unsigned call;
};

// The counter holds calls above tiles, and the last ticket of a call moves it on to the next.
__device__ inline Ticket next_tile(Word *counter) {
    const Word drawn = atomicAdd(counter, 1);
    const Ticket ticket = {static_cast<unsigned>(drawn), static_cast<unsigned>(drawn >> 32) + 1};
    if (ticket.tile == gridDim.x - 1) {
        atomicExch(counter, Word{ticket.call} << 32);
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
    unsigned call;

    // The bits of the position's last digits that are as high as they go.
    __device__ int full_digit_bits() const {
        int shift = 0;
#pragma unroll 1
        while (digit(shift) == (1 << digit_bits) - 1) {
            shift += digit_bits;
        }
        return shift;
    }

    __device__ Node<State> &own() const { return nodes[position * spacing]; }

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
        int each = 1;
#pragma unroll 1
        while (each * scan.groups < count) {
            each++;
        }
        const int oldest = nodes == nullptr ? -1 : count - 1 - scan.group * each;
        const int youngest = max(0, oldest - each + 1);
        State partial = Op::identity();
#pragma unroll 1
        for (int age = oldest; age >= youngest; age -= 2) {
            // Two at a time, as each is a trip to L2.
            const Node<State> &older = node(begin, age);
            const Node<State> &younger = node(begin, max(age - 1, youngest));
            State first;
            State second;
            for (bool ready = false; !ready;) {
                ready = older.try_read(first, call);
                ready &= age == youngest || younger.try_read(second, call);
            }
            partial = Op::combine(partial, age == youngest ? first : Op::combine(first, second));
        }
        __syncthreads();
        return scan(partial).total;
    }

  private:
    __device__ unsigned above(int shift) const { return shift < 32 ? position >> shift : 0; }
    __device__ int digit(int shift) const { return above(shift) & ((1 << digit_bits) - 1); }

    // Counting back from the nearest node for the digit at bit `shift`.
    __device__ const Node<State> &node(int shift, int age) const {
#pragma unroll 1
        for (; age >= digit(shift); shift += digit_bits) {
            age -= digit(shift);
        }
        return nodes[(((above(shift) - age) << shift) - 1) * spacing];
    }
};

} // namespace rb::onepass::scans
