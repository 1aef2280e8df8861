// The library's calls in CUB's style, which zero their scratch every time. Measured beside
// `onepass`, this shows what that costs.
#include <reducebench/device/scan/scan.cuh>
#include <reducebench/device/whole/reduce.cuh>
#include <reducebench/dispatch.cuh>

namespace {

constexpr unsigned types = RB_BIT(RB_I32) | RB_BIT(RB_F32);
constexpr unsigned ops = RB_BIT(RB_SUM);

// With null scratch, this only sets `bytes`.
const char *reduce_or_scan(const rb_call *call, size_t &bytes) {
    return rb::dispatch<types, ops>(call, [&](auto job) {
        using Op = typename decltype(job)::Op;
        return call->what->shape == RB_SCAN
                   ? rb::onepass::scan<Op>(job.scratch, bytes, job.input, job.results, job.n,
                                           job.stream)
                   : rb::onepass::reduce<Op>(job.scratch, bytes, job.input, job.results, job.n,
                                             job.stream);
    });
}

const char *plan(const rb_case *what, rb_plan *chosen) {
    const rb_call sizing = {what};
    return reduce_or_scan(&sizing, chosen->scratch_bytes);
}

const char *run(const rb_call *call) {
    size_t bytes = call->plan->scratch_bytes;
    return reduce_or_scan(call, bytes);
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "onepass-safe",
    .summary = "onepass on scratch that may hold anything, as CUB's may",
    .backend = RB_CUDA,
    .flags = RB_DETERMINISTIC | RB_ONLY_WHEN_NAMED,
    .types = types,
    .ops = ops,
    .shapes = RB_BIT(RB_WHOLE) | RB_BIT(RB_SCAN),
    .plan = plan,
    .run = run,
};
