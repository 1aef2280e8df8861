// Correctly rounded sums along any axes: rb::exact::reduce_axes.
#include <reducebench/adapter/tensor.cuh>
#include <reducebench/dispatch.cuh>
#include <reducebench/exact.cuh>

namespace {

constexpr unsigned types = RB_EVERY_FLOAT;
constexpr unsigned ops = RB_BIT(RB_SUM) | RB_BIT(RB_ASUM);

// With null scratch, this only sets `bytes`.
const char *reduce(const rb_call *call, size_t &bytes) {
    return rb::dispatch<types, ops>(call, [&](auto job) {
        return rb::exact::reduce_axes<typename decltype(job)::Op>(
            job.scratch, bytes, job.input, job.results.value, rb::tensor_of(call->what),
            job.stream);
    });
}

const char *plan(const rb_case *what, rb_plan *plan) {
    const rb_call sizing = {what};
    return rb::is_tensor(what) ? reduce(&sizing, plan->scratch_bytes)
                               : "its rows must be of one length";
}

const char *run(const rb_call *call) {
    size_t bytes = call->plan->scratch_bytes;
    return reduce(call, bytes);
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "exact",
    .summary = "correctly rounded sums along any axes",
    .backend = RB_CUDA,
    .flags = RB_DETERMINISTIC | RB_EXACT,
    .types = types,
    .ops = ops,
    .shapes = RB_BIT(RB_ROWS) | RB_BIT(RB_AXES),
    .plan = plan,
    .run = run,
};
