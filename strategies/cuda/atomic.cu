// One thread for each element, and one atomic for each thread. All of them contend for one
// address, and a float total stops growing once it dwarfs the elements.
#include <reducebench/adapter/sizing.cuh>
#include <reducebench/block/reduce.cuh>
#include <reducebench/textbook/atomic_total.cuh>

namespace {

template <class Op>
__global__ void atomic_per_element(rb::Job<Op> job, typename Op::State *total) {
    const int64_t i = rb::thread_in_grid();
    if (i < job.n) {
        rb::combine_into_total<Op>(total, Op::lift(job.input[i], i)); // atomicAdd, for a sum
    }
}

const char *plan(const rb_case *what, rb_plan *chosen) {
    rb::choose_block(chosen);
    const char *declined = rb::cover_input(what, chosen, chosen->launch.block);
    return declined != nullptr ? declined : rb::plan_atomic_total(what, chosen);
}

const char *run(const rb_call *call) {
    const rb_launch launch = call->plan->launch;
    return rb::dispatch<RB_EVERY_TYPE, rb::atomic_total_ops>(call, [&](auto job) {
        return rb::with_atomic_total(job, [&](auto *total) {
            atomic_per_element<<<launch.grid, launch.block, 0, job.stream>>>(job, total);
        });
    });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "atomic",
    .summary = "one atomic for each element",
    .backend = RB_CUDA,
    .flags = RB_TAKES_BLOCK,
    .types = RB_EVERY_TYPE,
    .ops = rb::atomic_total_ops,
    .plan = plan,
    .run = run,
};
