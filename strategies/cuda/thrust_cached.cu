// Thrust's reduction as its best-informed user calls it: with par_nosync, and scratch kept from
// call to call. Before CCCL 3.1 added reduce_into, it still waits to return its result to the host.

// Thrust would otherwise compile every kernel again for counts past 2^31.
#define THRUST_FORCE_32_BIT_OFFSET_TYPE

#include <reducebench/vendor/cccl_input.cuh>
#include <reducebench/vendor/cccl_output.cuh>
#include <reducebench/vendor/thrust_scratch.cuh>
#include <thrust/reduce.h>

namespace {

template <class Output, class Total>
__global__ void write_result(Output output, Total total) {
    *output = total;
}

const char *run(const rb_call *call) {
    return rb::dispatch<RB_EVERY_TYPE, RB_ALL_OPS>(call, [&](auto job) {
        using Op = typename decltype(job)::Op;
        const auto policy = rb::cccl::ready_policy(job);
        const auto first = rb::cccl::lifted_input<int32_t>(job);
        const auto output = rb::cccl::output_for(job);
        const auto start = rb::cccl::initial_value<Op>();
        const auto combine = rb::cccl::stock_operator<Op>();
#if CUB_VERSION >= 300100
        thrust::reduce_into(policy, first, first + job.n, output, start, combine);
#else
        write_result<<<1, 1, 0, job.stream>>>(
            output, thrust::reduce(policy, first, first + job.n, start, combine));
#endif
        return cudaGetLastError();
    });
}

const char *plan(const rb_case *what, rb_plan *chosen) {
    if (what->n > INT32_MAX) {
        return "built with 32-bit offsets";
    }
    // argmin and argmax are reductions of pairs here, since max_element always waits.
    const char *declined =
        (RB_BIT(what->op) & RB_EXTREMES) != 0 ? rb::cccl::differs_on(what) : nullptr;
    return declined != nullptr ? declined : rb::cccl::size_scratch<run>(what, chosen);
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "thrust-cached",
    .summary = "thrust::reduce with par_nosync and a caching allocator",
    .backend = RB_CUDA,
    .flags = RB_DETERMINISTIC | (CUB_VERSION >= 300100 ? 0 : RB_SYNCHRONOUS),
    .types = RB_EVERY_TYPE,
    .ops = RB_ALL_OPS | RB_BIT(RB_USER_OP),
    .plan = plan,
    .run = rb::cccl::catching<run>,
    .library = rb::cccl::thrust_version,
};
