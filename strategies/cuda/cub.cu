// cub::DeviceReduce with its stock operators and scratch allocated beforehand: the baseline.
#include <cub/device/device_reduce.cuh>
#include <reducebench/vendor/cccl.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>

namespace {

template <class Op>
struct Finish {
    RB_INLINE typename Op::Output operator()(const typename Op::State &state) const {
        return Op::finish(state);
    }
};

// The built-in operators' totals are their results.
template <class Op>
auto output_for(const rb::Job<Op> &job) {
    if constexpr (rb::is_addition<Op> || rb::is_extreme<Op> || rb::is_arg_extreme<Op>) {
        return job.results.value;
    } else {
        return thrust::make_transform_output_iterator(job.results.value, Finish<Op>{});
    }
}

// With null scratch, this only sets `bytes`.
template <class Op>
cudaError_t reduce(const rb::Job<Op> &job, [[maybe_unused]] const rb_call *call, size_t &bytes) {
    using cub::DeviceReduce;
    [[maybe_unused]] const auto output = output_for(job);
    if constexpr (rb::is_arg_extreme<Op> && rb::cccl::lacks_comparison<Op>) {
        return cudaErrorNotSupported;
    } else if constexpr (rb::is_arg_extreme<Op>) {
        if constexpr (Op::largest) {
            return DeviceReduce::ArgMax(job.scratch, bytes, job.input, output, job.results.index,
                                        job.n, job.stream);
        } else {
            return DeviceReduce::ArgMin(job.scratch, bytes, job.input, output, job.results.index,
                                        job.n, job.stream);
        }
    } else {
        // Reduce launches the kernels of Sum, Min and Max, but can start from an infinity where
        // Min and Max start from a finite limit.
        const auto start = rb::cccl::initial_value<Op>();
        const auto combine = rb::cccl::stock_operator<Op>();
        return rb::cccl::with_narrowest_count(job.n, [&](auto n) {
            if constexpr (rb::has_two_inputs<Op>) {
                return DeviceReduce::TransformReduce(
                    job.scratch, bytes, thrust::counting_iterator<decltype(n)>(0), output, n,
                    combine, rb::Elements<Op>(call), start, job.stream);
            } else if constexpr (rb::cccl::needs_no_lift<Op>()) {
                return DeviceReduce::Reduce(job.scratch, bytes, job.input, output, n, combine,
                                            start, job.stream);
            } else {
                return DeviceReduce::TransformReduce(job.scratch, bytes, job.input, output, n,
                                                     combine, rb::cccl::Lift<Op>{}, start,
                                                     job.stream);
            }
        });
    }
}

const char *plan(const rb_case *what, rb_plan *chosen) {
    if (const char *declined = rb::cccl::differs_on(what)) {
        return declined;
    }
    const rb_call sizing = {what};
    return rb::dispatch<RB_EVERY_TYPE, RB_ALL_OPS>(
        &sizing, [&](auto job) { return reduce(job, &sizing, chosen->scratch_bytes); });
}

const char *run(const rb_call *call) {
    size_t bytes = call->plan->scratch_bytes;
    return rb::dispatch<RB_EVERY_TYPE, RB_ALL_OPS>(
        call, [&](auto job) { return reduce(job, call, bytes); });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "cub",
    .summary = "cub::DeviceReduce",
    .backend = RB_CUDA,
    .flags = RB_DETERMINISTIC | RB_FINISHES | RB_TAKES_PAIRS,
    .types = RB_EVERY_TYPE,
    .ops = RB_ALL_OPS | RB_BIT(RB_USER_OP),
    .plan = plan,
    .run = run,
    .library = rb::cccl::cub_version,
};
