// The correct host code that the CUDA pitfalls share, so that each kernel holds the only mistake: a
// thread for each element, and one total.
#pragma once

#include <reducebench/adapter/sizing.cuh>
#include <reducebench/block/reduce.cuh>
#include <reducebench/textbook/atomic_total.cuh>

namespace rb::pitfall {

constexpr unsigned types = RB_BIT(RB_I32) | RB_BIT(RB_F32);
constexpr unsigned flags = RB_TAKES_BLOCK | RB_ONLY_WHEN_NAMED;

template <class Op>
__device__ typename Op::State element_or_identity(const Job<Op> &job, int64_t i) {
    return i < job.n ? Op::lift(job.input[i], i) : Op::identity();
}

// Every thread of a block calls this.
template <class Op>
__device__ void combine_block_into(typename Op::State *total, typename Op::State state) {
    state = block_reduce<Op>(state);
    if (threadIdx.x == 0) {
        combine_into_total<Op>(total, state);
    }
}

inline const char *plan(const rb_case *what, rb_plan *chosen) {
    choose_block(chosen);
    const char *declined = cover_input(what, chosen, chosen->launch.block);
    return declined != nullptr ? declined : plan_atomic_total(what, chosen);
}

// Resets the total, and launches kernel_for(Op{}) with the job and the total.
template <unsigned Types = types, unsigned Ops = RB_BIT(RB_SUM), class KernelFor>
const char *run(const rb_call *call, KernelFor kernel_for) {
    const rb_launch launch = call->plan->launch;
    return dispatch<Types, Ops>(call, [&](auto job) {
        const auto kernel = kernel_for(typename decltype(job)::Op{});
        return with_atomic_total(job, [&](auto *total) {
            kernel<<<launch.grid, launch.block, 0, job.stream>>>(job, total);
        });
    });
}

} // namespace rb::pitfall
