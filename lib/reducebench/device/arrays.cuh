// What the kernels of rows, ragged rows and scans have in common.
#pragma once

#include <reducebench/block/reduce.cuh>
#include <reducebench/block/staging.cuh>
#include <reducebench/device/launch.cuh>
#include <reducebench/device/launch_shape.cuh>
#include <reducebench/operators/builtin.cuh>

namespace rb::onepass {

// What one call reads and writes.
template <class Op>
struct Arrays {
    const typename Op::Input *input;
    int64_t n;
    Results<typename Op::Output> results;
    void *scratch;
};

// Why kernels that stage tiles can't take a launch shape, or null. Zeros are left to them.
inline const char *check_whole_warps(const rb_launch &launch) {
    if (launch.block < 0 || launch.block > max_block || launch.items < 0) {
        return "a block has at most 1024 threads, and each takes at least one element";
    }
    return launch.block % warp_size == 0 ? nullptr : "needs a block of whole warps";
}

} // namespace rb::onepass
