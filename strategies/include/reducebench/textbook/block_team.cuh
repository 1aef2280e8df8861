// A block as a team of threads: see norms.h.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <reducebench/adapter/sizing.cuh>
#include <reducebench/block/reduce.cuh>
#include <reducebench/operators.cuh>
#include <reducebench/types.h>

#define RB_TEAM static inline __device__

using rb_sum = double;

namespace rb {

inline const char *plan_block_for_each_row(const rb_case *what, rb_plan *plan) {
    choose_block(plan);
    plan->launch.grid = grid_for(what->rows, 1);
    return nullptr;
}

// Every thread of the block gets the result.
template <class Op>
__device__ typename Op::State reduce_for_all(typename Op::State state) {
    __shared__ typename Op::State shared;
    state = block_reduce<Op>(state);
    if (threadIdx.x == 0) {
        shared = state;
    }
    __syncthreads();
    state = shared;
    __syncthreads();
    return state;
}

} // namespace rb

RB_TEAM int rb_team_rank() {
    return static_cast<int>(threadIdx.x);
}

RB_TEAM int rb_team_size() {
    return static_cast<int>(blockDim.x);
}

RB_TEAM double rb_team_sum(double own) {
    return rb::reduce_for_all<rb::Sum<double>>(own);
}

RB_TEAM double rb_team_max(double own) {
    return rb::reduce_for_all<rb::Max<double>>(own);
}

RB_TEAM double rb_load_real(rb_type type, const void *array, int64_t i) {
    switch (type) {
    case RB_F16: return __half2float(static_cast<const __half *>(array)[i]);
    case RB_BF16: return __bfloat162float(static_cast<const __nv_bfloat16 *>(array)[i]);
    case RB_F32: return static_cast<const float *>(array)[i];
    default: return static_cast<const double *>(array)[i];
    }
}

RB_TEAM void rb_store_real(rb_type type, void *array, int64_t i, double y) {
    const auto single = static_cast<float>(y);
    switch (type) {
    case RB_F16: static_cast<__half *>(array)[i] = __float2half(single); break;
    case RB_BF16: static_cast<__nv_bfloat16 *>(array)[i] = __float2bfloat16(single); break;
    case RB_F32: static_cast<float *>(array)[i] = single; break;
    default: static_cast<double *>(array)[i] = y;
    }
}
