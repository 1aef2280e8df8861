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
    __shared__ typename Op::State of_warp[max_block / warp_size];
    const unsigned warp = threadIdx.x / warp_size;
    state = warp_scan<Op>(state);
    if (lane_id() == warp_size - 1) {
        of_warp[warp] = state;
    }
    __syncthreads();
    Scanned<typename Op::State> scanned = {Op::identity(), Op::identity()};
    for (unsigned other = 0; other < blockDim.x / warp_size; other++) {
        if (other == warp) {
            scanned.before = scanned.total;
        }
        scanned.total = Op::combine(scanned.total, of_warp[other]);
    }
    const auto earlier_lanes = shuffle_up(state, 1);
    if (lane_id() > 0) {
        scanned.before = Op::combine(scanned.before, earlier_lanes);
    }
    return scanned;
}

} // namespace rb
