// Wrong on purpose: threads past the end offer 0, which is the identity of a sum but not of a
// maximum. It wins whenever every element is negative.
#include <reducebench/textbook/pitfall.cuh>

namespace {

template <class Op>
__global__ void wrong_identity(rb::Job<Op> job, typename Op::State *total) {
    const int64_t i = rb::thread_in_grid();
    rb::pitfall::combine_block_into<Op>(total, i < job.n ? job.input[i] : 0);
}

const char *run(const rb_call *call) {
    return rb::pitfall::run<rb::pitfall::types, RB_BIT(RB_MAX)>(
        call, [](auto op) { return &wrong_identity<decltype(op)>; });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "pitfall-wrong-identity",
    .summary = "wrong: idle threads offer 0 to a maximum",
    .backend = RB_CUDA,
    .flags = rb::pitfall::flags,
    .types = rb::pitfall::types,
    .ops = RB_BIT(RB_MAX),
    .plan = rb::pitfall::plan,
    .run = run,
};
