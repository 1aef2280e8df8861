// Harris's step 7: launch only the blocks that fill the GPU, and let each thread add many elements
// before the tree. The tree's cost is then paid once for thousands of loads.
#include <reducebench/textbook/ladder.cuh>

namespace {

template <class Op, unsigned Block>
__global__ void __launch_bounds__(Block) cascade(rb::Pass<Op> pass) {
    auto state = Op::identity();
    const int64_t tile = 2 * Block;
    for (int64_t i = tile * blockIdx.x + threadIdx.x; i < pass.n; i += tile * gridDim.x) {
        state = Op::combine(state, rb::ladder::load_pair(pass, i, Block));
    }
    state = rb::ladder::unrolled_tree<Op, Block>(state);
    if (threadIdx.x == 0) {
        pass.write(blockIdx.x, state);
    }
}

template <class Op>
rb::PassKernel<Op> kernel_for(Op /*op*/, int block) {
    return rb::ladder::with_constant_block(
        block, [](auto constant) { return &cascade<Op, decltype(constant)::value>; });
}

const char *plan(const rb_case *what, rb_plan *chosen) {
    if (const char *declined = rb::ladder::check_block(chosen, 64)) {
        return declined;
    }
    rb_case pairs = *what;
    pairs.n = (what->n + 1) / 2;
    return rb::dispatch<rb::ladder::types, rb::ladder::ops>(what, [&](auto op) {
        return rb::plan_two_passes(kernel_for(op, chosen->launch.block), &pairs, chosen);
    });
}

const char *run(const rb_call *call) {
    const int block = call->plan->launch.block;
    return rb::dispatch<rb::ladder::types, rb::ladder::ops>(call->what, [&](auto op) {
        return rb::run_two_passes(kernel_for(op, block), call, block);
    });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "ladder-cascade",
    .summary = "Harris's step 7: many elements a thread before the tree",
    .backend = RB_CUDA,
    .flags = rb::ladder::flags | RB_TAKES_GRID,
    .types = rb::ladder::types,
    .ops = rb::ladder::ops,
    .plan = plan,
    .run = run,
};
