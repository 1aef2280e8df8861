// Harris's step 6: make the block size a template argument, so that the tree unrolls completely
// and its bounds are constants. The tree is in ladder.cuh, as step 7 uses it too.
#include <reducebench/textbook/ladder.cuh>

namespace {

template <class Op, unsigned Block>
__global__ void unrolled(rb::Pass<Op> pass) {
    const int64_t i = int64_t{2} * Block * blockIdx.x + threadIdx.x;
    const auto total = rb::ladder::unrolled_tree<Op, Block>(rb::ladder::load_pair(pass, i, Block));
    if (threadIdx.x == 0) {
        pass.write(blockIdx.x, total);
    }
}

const char *run(const rb_call *call) {
    return rb::dispatch<rb::ladder::types, rb::ladder::ops>(call->what, [&](auto op) {
        using Op = decltype(op);
        return rb::ladder::with_constant_block(call->plan->launch.block, [&](auto block) {
            return rb::run_tree_passes(unrolled<Op, decltype(block)::value>, call, 2);
        });
    });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "ladder-unrolled",
    .summary = "Harris's step 6: the tree unrolled for a constant block size",
    .backend = RB_CUDA,
    .flags = rb::ladder::flags,
    .types = rb::ladder::types,
    .ops = rb::ladder::ops,
    .plan = rb::ladder::plan<2, 64>,
    .run = run,
};
