// Wrong on purpose: n / block rounds down, so the elements after the last full block are left out.
// Sizes that are powers of two hide it.
#include <reducebench/textbook/pitfall.cuh>

namespace {

template <class Op>
__global__ void dropped_tail(rb::Job<Op> job, typename Op::State *total) {
    if (blockIdx.x < job.n / blockDim.x) {
        rb::pitfall::combine_block_into<Op>(total, job.input[rb::thread_in_grid()]);
    }
}

const char *run(const rb_call *call) {
    return rb::pitfall::run(call, [](auto op) { return &dropped_tail<decltype(op)>; });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "pitfall-dropped-tail",
    .summary = "wrong: leaves out the last, partial block",
    .backend = RB_CUDA,
    .flags = rb::pitfall::flags,
    .types = rb::pitfall::types,
    .ops = RB_BIT(RB_SUM),
    .plan = rb::pitfall::plan,
    .run = run,
};
