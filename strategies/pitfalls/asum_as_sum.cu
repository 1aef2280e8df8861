// Wrong on purpose: BLAS has no plain sum, so asum gets used for one. It adds absolute values, and
// passes every test whose data has no negatives.
#include <reducebench/textbook/pitfall.cuh>

namespace {

template <class Op>
__global__ void asum_as_sum(rb::Job<Op> job, typename Op::State *total) {
    const auto element = rb::pitfall::element_or_identity(job, rb::thread_in_grid());
    rb::pitfall::combine_block_into<Op>(total, rb::Asum<typename Op::Input>::lift(element));
}

const char *run(const rb_call *call) {
    return rb::pitfall::run(call, [](auto op) { return &asum_as_sum<decltype(op)>; });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "pitfall-asum-as-sum",
    .summary = "wrong: adds absolute values for a sum",
    .backend = RB_CUDA,
    .flags = rb::pitfall::flags,
    .types = rb::pitfall::types,
    .ops = RB_BIT(RB_SUM),
    .plan = rb::pitfall::plan,
    .run = run,
};
