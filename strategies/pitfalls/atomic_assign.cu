// Wrong on purpose: atomicAdd returns the total as it was before, and the assignment puts that
// back.
#include <reducebench/textbook/pitfall.cuh>

namespace {

template <class Op>
__global__ void atomic_assign(rb::Job<Op> job, typename Op::State *total) {
    const int64_t i = rb::thread_in_grid();
    if (i < job.n) {
        *total = atomicAdd(total, job.input[i]);
    }
}

const char *run(const rb_call *call) {
    return rb::pitfall::run(call, [](auto op) { return &atomic_assign<decltype(op)>; });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "pitfall-atomic-assign",
    .summary = "wrong: stores atomicAdd's old value back",
    .backend = RB_CUDA,
    .flags = rb::pitfall::flags,
    .types = rb::pitfall::types,
    .ops = RB_BIT(RB_SUM),
    .plan = rb::pitfall::plan,
    .run = run,
};
