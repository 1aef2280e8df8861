// Wrong on purpose: one tree over the whole array, with __syncthreads between its levels. That
// holds only within a block, so a thread reads sums that other blocks have yet to make.
#include <reducebench/textbook/pitfall.cuh>

namespace {

template <class Op>
__global__ void cross_block_tree(rb::Job<Op> job, typename Op::State *total) {
    auto *tree = static_cast<typename Op::State *>(job.scratch);
    const int64_t i = rb::thread_in_grid();
    for (int64_t stride = 1; stride < job.n; stride *= 2) {
        if ((i & (2 * stride - 1)) == 0 && i + stride < job.n) {
            tree[i] = Op::combine(tree[i], tree[i + stride]);
        }
        __syncthreads();
    }
    if (i == 0 && job.n > 0) {
        *total = tree[0];
    }
}

const char *plan(const rb_case *what, rb_plan *chosen) {
    const char *declined = rb::pitfall::plan(what, chosen);
    chosen->scratch_bytes = what->n * rb_type_size(what->type);
    return declined;
}

// The tree works in place, so on a copy.
const char *run(const rb_call *call) {
    if (const cudaError_t error =
            cudaMemcpyAsync(call->scratch, call->input, call->plan->scratch_bytes,
                            cudaMemcpyDeviceToDevice, static_cast<cudaStream_t>(call->stream))) {
        return rb::reason(error);
    }
    return rb::pitfall::run(call, [](auto op) { return &cross_block_tree<decltype(op)>; });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "pitfall-cross-block-tree",
    .summary = "wrong: expects __syncthreads to hold across blocks",
    .backend = RB_CUDA,
    .flags = rb::pitfall::flags,
    .types = rb::pitfall::types,
    .ops = RB_BIT(RB_SUM),
    .plan = plan,
    .run = run,
};
