// Scans within a block of whole warps, which keep the threads in order.
#pragma once

#include <reducebench/block/reduce.cuh>
#include <reducebench/warp/scan.cuh>

namespace rb {

template <class State>
struct Scanned {
    State before; // the threads before this one
    State total;  // the whole block
};

// Every thread calls this. A second call reuses the shared memory, so a barrier must come between.
template <class Op>
__device__ __forceinline__ Scanned<typename Op::State> block_scan(typename Op::State state) {
    __shared__ typename Op::State warp_states[max_block / warp_size];
    const unsigned warp = threadIdx.x / warp_size;
    state = warp_scan<Op>(state);
    if (lane_id() == warp_size - 1) {
        warp_states[warp] = state;
    }
    __syncthreads();
    Scanned<typename Op::State> scanned = {Op::identity(), Op::identity()};
    for (unsigned other = 0; other < blockDim.x / warp_size; other++) {
        if (other == warp) {
            scanned.before = scanned.total;
        }
        scanned.total = Op::combine(scanned.total, warp_states[other]);
    }
    const auto earlier_lanes = shuffle_up(state, 1);
    if (lane_id() > 0) {
        scanned.before = Op::combine(scanned.before, earlier_lanes);
    }
    return scanned;
}

// A block seen as a matrix in C order: thread = group * columns + column. It scans down each
// column: by shuffles within a part, which is a warp, or a group if that is wider, and then through
// shared memory across the parts.
template <class Op>
struct ColumnScan {
    using State = typename Op::State;
    State *part_states; // shared memory for states_for(columns, groups)
    int columns;
    int groups; // threads beyond these must give the identity
    int group;
    int column;

    static RB_INLINE int parts_for(int columns, int groups) {
        return columns > warp_size ? groups : (groups * columns + warp_size - 1) / warp_size;
    }
    static RB_INLINE int states_for(int columns, int groups) {
        return parts_for(columns, groups) * columns;
    }

    // Every thread calls this, with a barrier between two calls. A column may be cut into segments:
    // that of the thread's first element began in group `first_head`, and that of its last in group
    // `last_head`. `state` covers only the latter, and `total` then has no meaning.
    __device__ __forceinline__ Scanned<State> operator()(State state, int first_head = 0,
                                                         int last_head = 0) const {
        const int lane = lane_id();
        const int max_distance = min(lane, (group - last_head) * columns);
#pragma unroll
        for (int step = 1; step < warp_size; step *= 2) {
            const int distance = step * columns;
            if (distance >= warp_size) {
                break;
            }
            const State earlier = shuffle_up(state, distance);
            if (distance <= max_distance) {
                state = Op::combine(earlier, state);
            }
        }
        const int parts = parts_for(columns, groups);
        const int own_part = part_of(group);
        if (lane + columns >= warp_size && own_part < parts) {
            part_states[own_part * columns + column] = state;
        }
        const State earlier_lanes = shuffle_up(state, columns);
        __syncthreads();
        Scanned<State> scanned = {Op::identity(), Op::identity()};
#pragma unroll 4
        for (int part = part_of(first_head); part < parts; part++) {
            if (part == own_part) {
                scanned.before = scanned.total;
            }
            scanned.total = Op::combine(scanned.total, part_states[part * columns + column]);
        }
        if (lane >= columns && first_head < group) {
            scanned.before = Op::combine(scanned.before, earlier_lanes);
        }
        return scanned;
    }

  private:
    __device__ __forceinline__ int part_of(int any_group) const {
        return columns > warp_size ? any_group : (any_group * columns + column) / warp_size;
    }
};

} // namespace rb
