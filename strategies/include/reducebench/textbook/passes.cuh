// Blocks can't wait for each other, but a kernel does wait for the one before it. So each block
// leaves a partial result in the scratch, and the next launch, or pass, reduces those.
#pragma once

#include <reducebench/adapter/sizing.cuh>
#include <reducebench/block/reduce.cuh>
#include <reducebench/dispatch.cuh>

namespace rb {

// This thread's share of load(0) ... load(n - 1). Neighbouring threads take neighbouring elements,
// so a warp's loads coalesce.
template <class Op, class Load>
__device__ __forceinline__ typename Op::State fold_grid_stride(int64_t n, Load load) {
    auto state = Op::identity();
    for (int64_t i = thread_in_grid(); i < n; i += threads_in_grid()) {
        state = Op::combine(state, load(i));
    }
    return state;
}

// What one launch reads and writes.
template <class Op>
struct Pass {
    using State = typename Op::State;
    const typename Op::Input *input;
    const State *partials; // read in place of the input, after the first pass
    int64_t n;
    State *next_partials; // null in the last pass
    Results<typename Op::Output> results;

    __device__ State load(int64_t i) const {
        return partials != nullptr ? partials[i] : Op::lift(input[i], i);
    }
    __device__ State load_or_identity(int64_t i) const { return i < n ? load(i) : Op::identity(); }

    __device__ State fold() const {
        return fold_grid_stride<Op>(n, [this](int64_t i) { return load(i); });
    }
    __device__ void write(unsigned part, State state) const {
        if (next_partials != nullptr) {
            next_partials[part] = state;
        } else {
            store_result<Op>(results, 0, state);
        }
    }

    // The pass over the input, which leaves `parts` partial results.
    static Pass first(const rb_call *call, int64_t parts) {
        return {static_cast<const typename Op::Input *>(call->input),
                nullptr,
                call->what->n,
                parts > 1 ? static_cast<State *>(call->scratch) : nullptr,
                {static_cast<typename Op::Output *>(call->output), call->index}};
    }
    // The pass over the `written` results of this one.
    Pass next(int64_t written, int64_t parts) const {
        return {input, next_partials, written, parts > 1 ? next_partials + written : nullptr,
                results};
    }
};

template <class Op>
using PassKernel = void (*)(Pass<Op>);

// For kernels whose blocks each take a fixed number of elements, as many passes as that needs.
template <class Op>
const char *plan_tree_passes(const rb_case *what, rb_plan *plan, int per_thread = 1) {
    choose_block(plan);
    const int per_block = plan->launch.block * per_thread;
    if (per_block < 2) {
        return "a block that takes one element makes no progress";
    }
    if (const char *declined = cover_input(what, plan, per_block)) {
        return declined;
    }
    for (int64_t parts = plan->launch.grid; parts > 1; parts = blocks_to_cover(parts, per_block)) {
        plan->scratch_bytes += parts * sizeof(typename Op::State);
    }
    return nullptr;
}

template <class Op>
cudaError_t run_tree_passes(PassKernel<Op> kernel, const rb_call *call, int per_thread = 1,
                            size_t shared_bytes = 0) {
    const int block = call->plan->launch.block;
    int64_t grid = call->plan->launch.grid;
    for (auto pass = Pass<Op>::first(call, grid);;) {
        kernel<<<grid, block, shared_bytes, static_cast<cudaStream_t>(call->stream)>>>(pass);
        const cudaError_t error = cudaGetLastError();
        if (error != cudaSuccess || grid == 1) {
            return error;
        }
        const int64_t written = grid;
        grid = blocks_to_cover(written, block * per_thread);
        pass = pass.next(written, grid);
    }
}

// For kernels with a grid-stride loop: one pass that fills the GPU, then one block.
template <class Op>
const char *plan_two_passes(PassKernel<Op> kernel, const rb_case *what, rb_plan *plan) {
    const cudaError_t error = fill_gpu(kernel, what, plan);
    plan->scratch_bytes = plan->launch.grid * sizeof(typename Op::State);
    return reason(error);
}

template <class Op>
cudaError_t run_two_passes(PassKernel<Op> kernel, const rb_call *call, int last_block = max_block) {
    const rb_launch launch = call->plan->launch;
    auto *stream = static_cast<cudaStream_t>(call->stream);
    const auto pass = Pass<Op>::first(call, launch.grid);
    kernel<<<launch.grid, launch.block, 0, stream>>>(pass);
    if (launch.grid > 1) {
        kernel<<<1, last_block, 0, stream>>>(pass.next(launch.grid, 1));
    }
    return cudaGetLastError();
}

} // namespace rb
