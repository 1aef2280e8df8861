// Wrong on purpose: CUDA's built-in indices have 32 bits, and so has their product. Past 2^32
// elements it wraps, and the start of the input is read in place of the end.
#include <reducebench/textbook/pitfall.cuh>

namespace {

constexpr unsigned types = rb::pitfall::types | RB_BIT(RB_I8);

template <class Op>
__global__ void narrow_index(rb::Job<Op> job, typename Op::State *total) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    rb::pitfall::combine_block_into<Op>(total, rb::pitfall::element_or_identity(job, i));
}

const char *run(const rb_call *call) {
    return rb::pitfall::run<types>(call, [](auto op) { return &narrow_index<decltype(op)>; });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,    .name = "pitfall-narrow-index", .summary = "wrong: a 32-bit index",
    .backend = RB_CUDA,    .flags = rb::pitfall::flags,    .types = types,
    .ops = RB_BIT(RB_SUM), .plan = rb::pitfall::plan,      .run = run,
};
