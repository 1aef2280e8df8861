// Each block reduces its share and makes one atomic. That saves the second launch, but the total
// must be reset first, and float results vary with the order in which blocks finish.
#include <reducebench/textbook/atomic_total.cuh>
#include <reducebench/textbook/passes.cuh>

namespace {

template <class Op>
__global__ void __launch_bounds__(rb::max_block)
    atomic_per_block(rb::Job<Op> job, typename Op::State *total) {
    const auto state = rb::block_reduce<Op>(
        rb::fold_grid_stride<Op>(job.n, [&](int64_t i) { return Op::lift(job.input[i], i); }));
    if (threadIdx.x == 0) {
        rb::combine_into_total<Op>(total, state);
    }
}

const char *plan(const rb_case *what, rb_plan *chosen) {
    if (const char *declined = rb::plan_atomic_total(what, chosen)) {
        return declined;
    }
    return rb::dispatch<RB_EVERY_TYPE, rb::atomic_total_ops>(
        what, [&](auto op) { return rb::fill_gpu(atomic_per_block<decltype(op)>, what, chosen); });
}

const char *run(const rb_call *call) {
    const rb_launch launch = call->plan->launch;
    return rb::dispatch<RB_EVERY_TYPE, rb::atomic_total_ops>(call, [&](auto job) {
        return rb::with_atomic_total(job, [&](auto *total) {
            atomic_per_block<<<launch.grid, launch.block, 0, job.stream>>>(job, total);
        });
    });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "block-atomic",
    .summary = "a tree in each block, then one atomic for each block",
    .backend = RB_CUDA,
    .flags = RB_TAKES_BLOCK | RB_TAKES_GRID,
    .types = RB_EVERY_TYPE,
    .ops = rb::atomic_total_ops,
    .plan = plan,
    .run = run,
};
