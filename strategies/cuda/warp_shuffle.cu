// Keep the work in registers. Each thread folds many elements, then a warp's lanes read each
// other's registers with shuffles, which need no barrier. A second launch finishes.
#include <reducebench/textbook/passes.cuh>

namespace {

template <class Op>
__global__ void __launch_bounds__(rb::max_block) warp_shuffle(rb::Pass<Op> pass) {
    // The grid strides over the input, so neighbouring lanes load neighbouring elements.
    auto state = Op::identity();
    for (int64_t i = rb::thread_in_grid(); i < pass.n; i += rb::threads_in_grid()) {
        state = Op::combine(state, pass.load(i));
    }

    // Five rounds of __shfl_down_sync leave each warp's result in its first lane. Those go through
    // shared memory to warp 0, which shuffles five times more: see warp.cuh and block.cuh.
    state = rb::block_reduce<Op>(state);

    if (threadIdx.x == 0) {
        pass.write(blockIdx.x, state);
    }
}

const char *plan(const rb_case *what, rb_plan *chosen) {
    return rb::dispatch<RB_ALL_TYPES, RB_ALL_OPS>(what, [&](auto op) {
        return rb::plan_two_passes(warp_shuffle<decltype(op)>, what, chosen);
    });
}

const char *run(const rb_call *call) {
    return rb::dispatch<RB_ALL_TYPES, RB_ALL_OPS>(
        call->what, [&](auto op) { return rb::run_two_passes(warp_shuffle<decltype(op)>, call); });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "warp-shuffle",
    .summary = "a grid-stride loop, then shuffles within each warp; two launches",
    .backend = RB_CUDA,
    .flags = RB_DETERMINISTIC | RB_TAKES_BLOCK | RB_TAKES_GRID,
    .types = RB_ALL_TYPES,
    .ops = RB_ALL_OPS | RB_BIT(RB_USER_OP),
    .plan = plan,
    .run = run,
};
