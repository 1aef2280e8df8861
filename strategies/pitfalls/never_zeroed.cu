// Wrong on purpose: the output is added to, but never reset. Fresh GPU memory is often zero, so the
// first call of a small test tends to pass.
#include <reducebench/textbook/pitfall.cuh>

namespace {

template <class Op>
__global__ void add_to_output(rb::Job<Op> job) {
    rb::pitfall::combine_block_into<Op>(
        job.results.value, rb::pitfall::element_or_identity(job, rb::thread_in_grid()));
}

const char *run(const rb_call *call) {
    const rb_launch launch = call->plan->launch;
    return rb::dispatch<rb::pitfall::types, RB_BIT(RB_SUM)>(call, [&](auto job) {
        add_to_output<<<launch.grid, launch.block, 0, job.stream>>>(job);
        return cudaGetLastError();
    });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "pitfall-never-zeroed",
    .summary = "wrong: adds to an output that it never resets",
    .backend = RB_CUDA,
    .flags = rb::pitfall::flags,
    .types = rb::pitfall::types,
    .ops = RB_BIT(RB_SUM),
    .plan = rb::pitfall::plan,
    .run = run,
};
