// cub::DeviceReduce with its stock operators and scratch allocated beforehand: the baseline.
#include <cub/device/device_reduce.cuh>
#include <reducebench/vendor/cccl_input.cuh>
#include <reducebench/vendor/cccl_output.cuh>

namespace {

using cub::DeviceReduce;

template <class Op>
cudaError_t find_element(const rb::Job<Op> &job, size_t &bytes) {
    const auto find = [&](auto... outputs_and_count) {
        if constexpr (Op::largest) {
            return DeviceReduce::ArgMax(job.scratch, bytes, job.input, outputs_and_count...,
                                        job.stream);
        } else {
            return DeviceReduce::ArgMin(job.scratch, bytes, job.input, outputs_and_count...,
                                        job.stream);
        }
    };
#if CUB_VERSION >= 200800
    return find(job.results.value, job.results.index, job.n);
#else
    return find(rb::cccl::output_for(job), static_cast<int>(job.n));
#endif
}

// Reduce launches the kernels of Sum, Min and Max, but can start from an infinity where Min and Max
// start from a finite limit.
template <class Op, class Count>
cudaError_t reduce_values(const rb::Job<Op> &job, Count n, size_t &bytes) {
    const auto output = rb::cccl::output_for(job);
    const auto start = rb::cccl::initial_value<Op>();
    const auto combine = rb::cccl::stock_operator<Op>();
#if CUB_VERSION >= 200400
    if constexpr (rb::input_count<Op> > 1) {
        return DeviceReduce::TransformReduce(
            job.scratch, bytes, thrust::counting_iterator<Count>(0), output, n, combine,
            rb::cccl::LiftAt<Op>{job.inputs}, start, job.stream);
    } else if constexpr (rb::cccl::suits_transform_reduce<Op>) {
        return DeviceReduce::TransformReduce(job.scratch, bytes, job.input, output, n, combine,
                                             rb::cccl::Lift<Op>{}, start, job.stream);
    } else
#endif
    {
        return DeviceReduce::Reduce(job.scratch, bytes, rb::cccl::lifted_input<Count>(job), output,
                                    n, combine, start, job.stream);
    }
}

// With null scratch, this only sets `bytes`.
template <class Op>
cudaError_t reduce(const rb::Job<Op> &job, size_t &bytes) {
    if constexpr (!rb::is_arg_extreme<Op>) {
        return rb::cccl::with_narrowest_count(job.n,
                                              [&](auto n) { return reduce_values(job, n, bytes); });
    } else if constexpr (rb::cccl::lacks_comparison<Op>) {
        return cudaErrorNotSupported;
    } else {
        return find_element(job, bytes);
    }
}

const char *plan(const rb_case *what, rb_plan *chosen) {
    if (const char *declined = rb::cccl::differs_on(what)) {
        return declined;
    }
    if (CUB_VERSION < 200800 && (RB_BIT(what->op) & RB_ARG_EXTREMES) != 0 && what->n > INT32_MAX) {
        return "before CCCL 2.8, its index is an int";
    }
    const rb_call sizing = {what};
    return rb::dispatch<RB_EVERY_TYPE, RB_EVERY_OP>(
        &sizing, [&](auto job) { return reduce(job, chosen->scratch_bytes); });
}

const char *run(const rb_call *call) {
    size_t bytes = call->plan->scratch_bytes;
    return rb::dispatch<RB_EVERY_TYPE, RB_EVERY_OP>(call,
                                                    [&](auto job) { return reduce(job, bytes); });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "cub",
    .summary = "cub::DeviceReduce",
    .backend = RB_CUDA,
    .flags = RB_DETERMINISTIC | RB_FINISHES | RB_TAKES_PAIRS,
    .types = RB_EVERY_TYPE,
    .ops = RB_EVERY_OP | RB_BIT(RB_USER_OP),
    .plan = plan,
    .run = run,
    .library = rb::cccl::cub_version,
};
