// Thrust's reductions, as one line of a program would call them. Each allocates, waits for the
// stream and returns its result to the host; all that is timed, as is putting the result back.

// Thrust would otherwise compile every kernel again for counts past 2^31. Such inputs go in pieces.
#define THRUST_FORCE_32_BIT_OFFSET_TYPE

#include <reducebench/vendor/cccl_input.cuh>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/reduce.h>
#include <thrust/transform_reduce.h>

namespace {

// Well short of 2^31, because max_element's count of tiles runs past the end and would overflow.
constexpr int64_t piece = 15 << 27;

// Raw pointers throughout: with device_ptr, Thrust makes scalar loads.
template <class Op>
cudaError_t reduce_values(const rb::Job<Op> &job) {
    const auto policy = thrust::cuda::par.on(job.stream);
    const auto combine = rb::cccl::stock_operator<Op>();
    auto result = rb::cccl::initial_value<Op>(); // sets the accumulator's type
    for (int64_t done = 0; done < job.n; done += piece) {
        const int64_t end = std::min(done + piece, job.n);
        if constexpr (rb::cccl::suits_transform_reduce<Op>) {
            result = thrust::transform_reduce(policy, job.input + done, job.input + end,
                                              rb::cccl::Lift<Op>{}, result, combine);
        } else {
            const auto input = rb::cccl::lifted_input(job);
            result = thrust::reduce(policy, input + done, input + end, result, combine);
        }
    }
    return cudaMemcpyAsync(job.results.value, &result, sizeof result, cudaMemcpyHostToDevice,
                           job.stream);
}

template <class Op>
__global__ void combine_candidate(rb::Job<Op> job, int64_t index, bool is_first) {
    const auto best = is_first ? Op::identity() : Op::lift(*job.results.value, *job.results.index);
    rb::store_result<Op>(job.results, 0, Op::combine(best, Op::lift(job.input[index], index)));
}

template <class Op>
cudaError_t find_element(const rb::Job<Op> &job) {
    const auto policy = thrust::cuda::par.on(job.stream);
    cudaError_t error = cudaSuccess;
    for (int64_t done = 0; done < job.n && error == cudaSuccess; done += piece) {
        const auto *found = job.input + done;
        const auto *last = found + std::min(piece, job.n - done);
        if constexpr (Op::largest) {
            found = thrust::max_element(policy, found, last);
        } else {
            found = thrust::min_element(policy, found, last);
        }
        combine_candidate<<<1, 1, 0, job.stream>>>(job, found - job.input, done == 0);
        error = cudaGetLastError();
    }
    return error;
}

const char *plan(const rb_case *what, rb_plan * /*chosen*/) {
    return rb::cccl::differs_on(what);
}

const char *run(const rb_call *call) {
    return rb::dispatch<RB_EVERY_TYPE, RB_ALL_OPS>(call, [](auto job) {
        using Op = typename decltype(job)::Op;
        if constexpr (!rb::is_arg_extreme<Op>) {
            return reduce_values(job);
        } else if constexpr (rb::cccl::lacks_comparison<Op>) {
            return cudaErrorNotSupported;
        } else {
            return find_element(job);
        }
    });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "thrust",
    .summary = "thrust::reduce and its kin, which allocate and wait",
    .backend = RB_CUDA,
    .flags = RB_DETERMINISTIC | RB_SYNCHRONOUS,
    .types = RB_EVERY_TYPE,
    .ops = RB_ALL_OPS | RB_BIT(RB_USER_OP),
    .plan = plan,
    .run = rb::cccl::catching<run>,
    .library = rb::cccl::thrust_version,
};
