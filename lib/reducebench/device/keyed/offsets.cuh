// Turns the threads' counts into offsets. The kernels here do so often and wait for it, so this
// takes a tenth of block_scan()'s instructions by giving up the order of additions.
#pragma once

#include <reducebench/block/scan.cuh>

namespace rb::onepass::keyed {

// Every thread of a block of whole warps calls this, with a barrier between two calls.
__device__ __forceinline__ Scanned<unsigned> scan_counts(unsigned count) {
    __shared__ unsigned warp_totals[max_block / warp_size];
    const unsigned warp = threadIdx.x / warp_size;
    const unsigned through = warp_scan<Sum<unsigned>>(count);
    if (lane_id() == warp_size - 1) {
        warp_totals[warp] = through;
    }
    __syncthreads();
    const auto sum_before = [](unsigned end) {
        const unsigned own = lane_id() < end ? warp_totals[lane_id()] : 0;
        return __shfl_sync(full_warp, whole_warp_reduce<Sum<unsigned>>(own), 0);
    };
    return {sum_before(warp) + through - count, sum_before(blockDim.x / warp_size)};
}

} // namespace rb::onepass::keyed
