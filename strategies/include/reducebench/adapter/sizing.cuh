// The usual ways to choose a launch shape for a whole array.
#pragma once

#include <algorithm>
#include <cuda_runtime.h>
#include <reducebench/device/launch_shape.cuh>
#include <reducebench/strategy.h>

namespace rb {

inline void choose_block(rb_plan *plan) {
    if (plan->launch.block == 0) {
        plan->launch.block = 256;
    }
}

// For kernels that shuffle under a full mask. Returns the reason to decline, if there is one.
inline const char *choose_whole_warps(rb_plan *plan, int preferred = 256) {
    if (plan->launch.block == 0) {
        plan->launch.block = preferred;
    }
    return plan->launch.block % 32 == 0 ? nullptr : "needs a block of whole warps";
}

// A block for every `per_block` elements. Returns the reason to decline, if there is one.
inline const char *cover_input(const rb_case *what, rb_plan *plan, int per_block) {
    const int64_t blocks = blocks_to_cover(what->n, per_block);
    if (blocks > INT32_MAX) {
        return "blocks this small would number over 2^31 - 1";
    }
    plan->launch.grid = static_cast<int32_t>(blocks);
    return nullptr;
}

// How many blocks of a kernel the GPU can run at once.
template <class Kernel>
cudaError_t count_resident_blocks(Kernel kernel, const rb_case *what, int block, int &blocks) {
    const cudaError_t error =
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, block, 0);
    blocks *= what->processors;
    return error;
}

// For a grid-stride loop: as many blocks as run at once, unless the input is too short for them
// or the case names a grid.
template <class Kernel>
cudaError_t fill_gpu(Kernel kernel, const rb_case *what, rb_plan *plan) {
    choose_block(plan);
    if (plan->launch.grid != 0) {
        return cudaSuccess;
    }
    int resident = 0;
    const cudaError_t error = count_resident_blocks(kernel, what, plan->launch.block, resident);
    plan->launch.grid = static_cast<int32_t>(
        std::min<int64_t>(resident, blocks_to_cover(what->n, plan->launch.block)));
    return error;
}

} // namespace rb
