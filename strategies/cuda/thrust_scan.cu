// thrust::inclusive_scan, as one line of a program would call it. It allocates its scratch and
// waits for the stream, and that is timed.
#include <reducebench/vendor/cccl_input.cuh>
#include <thrust/execution_policy.h>
#include <thrust/scan.h>

namespace {

constexpr unsigned types = RB_EVERY_OWN_SUM;
constexpr unsigned ops = RB_BIT(RB_SUM) | RB_BIT(RB_USER_OP);

const char *plan(const rb_case * /*what*/, rb_plan * /*chosen*/) {
    return nullptr;
}

const char *run(const rb_call *call) {
    return rb::dispatch<types, ops>(call, [](auto job) {
        const auto first = rb::cccl::lifted_input(job);
        thrust::inclusive_scan(thrust::cuda::par.on(job.stream), first, first + job.n,
                               job.results.value,
                               rb::cccl::stock_operator<typename decltype(job)::Op>());
        return cudaGetLastError();
    });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "thrust",
    .summary = "thrust::inclusive_scan, which allocates and waits",
    .backend = RB_CUDA,
    .flags = RB_KEEPS_ORDER | RB_SYNCHRONOUS,
    .types = types,
    .ops = ops,
    .shapes = RB_BIT(RB_SCAN),
    .plan = plan,
    .run = rb::cccl::catching<run>,
    .library = rb::cccl::thrust_version,
};
