// Wrong on purpose: += is a load, an add and a store. Threads load the same old total, and all but
// one of their stores is lost.
#include <reducebench/textbook/pitfall.cuh>

namespace {

template <class Op>
__global__ void plain_add(rb::Job<Op> job, typename Op::State *total) {
    const int64_t i = rb::thread_in_grid();
    if (i < job.n) {
        *total += job.input[i];
    }
}

const char *run(const rb_call *call) {
    return rb::pitfall::run(call, [](auto op) { return &plain_add<decltype(op)>; });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "pitfall-plain-add",
    .summary = "wrong: a plain += from many threads",
    .backend = RB_CUDA,
    .flags = rb::pitfall::flags,
    .types = rb::pitfall::types,
    .ops = RB_BIT(RB_SUM),
    .plan = rb::pitfall::plan,
    .run = run,
};
