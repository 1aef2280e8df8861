// A whole array: rb::onepass::reduce_with, or reduce_pairs_with, on scratch that was zeroed once.
#include <reducebench/adapter/scratch.cuh>
#include <reducebench/device/whole/pairs.cuh>
#include <reducebench/device/whole/reduce.cuh>
#include <reducebench/dispatch.cuh>

namespace {

constexpr unsigned types = RB_EVERY_TYPE;
constexpr unsigned ops = RB_EVERY_OP | RB_BIT(RB_USER_OP);

template <class Op>
const char *plan_for(int64_t n, rb_plan *plan) {
    rb_launch &launch = plan->launch;
    if constexpr (rb::has_two_inputs<Op>) {
        if (launch.block != 0 || launch.grid != 0 || launch.items != 0) {
            return "it chooses its own launch shape for two inputs";
        }
        return rb::reason(
            rb::onepass::reduce_pairs<Op>(nullptr, plan->scratch_bytes, nullptr, nullptr, {}, n));
    } else {
        if (const char *why = rb::check_shape<typename Op::Input>(launch)) {
            return why;
        }
        if (const cudaError_t error = rb::onepass::complete_shape<Op>(n, launch)) {
            return rb::reason(error);
        }
        return rb::reason(
            rb::onepass::reduce<Op>(nullptr, plan->scratch_bytes, nullptr, {}, n, nullptr, launch));
    }
}

const char *plan(const rb_case *what, rb_plan *plan) {
    return rb::dispatch<types, ops>(what,
                                    [&](auto op) { return plan_for<decltype(op)>(what->n, plan); });
}

template <class Op>
cudaError_t reduce(const rb::Job<Op> &job, const rb_call *call) {
    const auto scratch = rb::prepared<rb::ReduceScratch>(call);
    if constexpr (rb::has_two_inputs<Op>) {
        return rb::onepass::reduce_pairs_with<Op>(scratch, job.input, rb::Elements<Op>(call).last,
                                                  job.results, job.n, job.stream);
    } else {
        return rb::onepass::reduce_with<Op>(scratch, job.input, job.results, job.n, job.stream,
                                            call->plan->launch);
    }
}

const char *run(const rb_call *call) {
    return rb::dispatch<types, ops>(call, [&](auto job) { return reduce(job, call); });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "onepass",
    .summary = "one launch, 16-byte loads, the same bits on every call",
    .backend = RB_CUDA,
    .flags = RB_DETERMINISTIC | RB_TAKES_BLOCK | RB_TAKES_GRID | RB_TAKES_ITEMS | RB_FINISHES |
             RB_TAKES_PAIRS,
    .types = types,
    .ops = ops,
    .plan = plan,
    .prepare = rb::zero_scratch,
    .run = run,
};
