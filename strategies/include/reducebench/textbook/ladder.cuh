// What the seven steps of Mark Harris's "Optimizing Parallel Reduction in CUDA" have in common.
#pragma once

#include <reducebench/textbook/passes.cuh>

namespace rb::ladder {

constexpr unsigned types = RB_BIT(RB_I32) | RB_BIT(RB_F32);
constexpr unsigned ops = RB_BIT(RB_SUM);
constexpr unsigned flags = RB_DETERMINISTIC | RB_TAKES_BLOCK;

// An element for each thread.
template <class Op>
__device__ typename Op::State *shared_tree() {
    extern __shared__ __align__(16) char shared[];
    return reinterpret_cast<typename Op::State *>(shared);
}

// From step 4 on, a block takes twice as many elements as it has threads.
template <class Op>
__device__ typename Op::State load_pair(const Pass<Op> &pass, int64_t i, unsigned block) {
    return Op::combine(pass.load_or_identity(i), pass.load_or_identity(i + block));
}

// Step 5's tree with its size known to the compiler. Thread 0 gets the result.
template <class Op, unsigned Block>
__device__ typename Op::State unrolled_tree(typename Op::State state) {
    __shared__ typename Op::State tree[Block];
    const unsigned t = threadIdx.x;
#pragma unroll
    for (unsigned stride = Block / 2; stride >= warp_size; stride /= 2) {
        if (t >= stride && t < 2 * stride) {
            tree[t] = state;
        }
        __syncthreads();
        if (t < stride) {
            state = Op::combine(state, tree[t + stride]);
        }
    }
    return t < warp_size ? warp_reduce<Op>(state) : state;
}

// Calls visit with the block size as a compile-time constant.
template <unsigned Block = 2 * warp_size, class Visit>
auto with_constant_block(int block, Visit visit) {
    if constexpr (Block < max_block) {
        if (block != Block) {
            return with_constant_block<2 * Block>(block, visit);
        }
    }
    return visit(std::integral_constant<unsigned, Block>{});
}

inline const char *check_block(rb_plan *plan, int smallest) {
    choose_block(plan);
    const int block = plan->launch.block;
    if ((block & (block - 1)) != 0) {
        return "the tree halves the block, so that must be a power of two";
    }
    return block < smallest ? "the last warp starts from 64 threads' values" : nullptr;
}

template <int PerThread, int SmallestBlock = 1>
const char *plan(const rb_case *what, rb_plan *chosen) {
    if (const char *declined = check_block(chosen, SmallestBlock)) {
        return declined;
    }
    return dispatch<types, ops>(
        what, [&](auto op) { return plan_tree_passes<decltype(op)>(what, chosen, PerThread); });
}

// Runs kernel_for(Op{}), with shared memory for shared_tree().
template <class KernelFor>
const char *run(const rb_call *call, int per_thread, KernelFor kernel_for) {
    return dispatch<types, ops>(call->what, [&](auto op) {
        const size_t shared_bytes = call->plan->launch.block * sizeof(op.identity());
        return run_tree_passes(kernel_for(op), call, per_thread, shared_bytes);
    });
}

} // namespace rb::ladder
