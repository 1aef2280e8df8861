// Running totals: rb::onepass::scan_with, on scratch that was zeroed once.
#include <reducebench/adapter/scratch.cuh>
#include <reducebench/device/scan.cuh>
#include <reducebench/dispatch.cuh>

namespace {

constexpr unsigned types = RB_EVERY_OWN_SUM;
constexpr unsigned ops = RB_BIT(RB_SUM) | RB_BIT(RB_USER_OP);

const char *plan(const rb_case *what, rb_plan *plan) {
    return rb::dispatch<types, ops>(what, [&](auto op) {
        using Op = decltype(op);
        if (const char *why =
                rb::onepass::scans::choose_shape<Op>(what->n, what->processors, plan->launch)) {
            return why;
        }
        return rb::reason(rb::onepass::scan<Op>(nullptr, plan->scratch_bytes, nullptr, {}, what->n,
                                                nullptr, plan->launch));
    });
}

const char *run(const rb_call *call) {
    return rb::dispatch<types, ops>(call, [&](auto job) {
        return rb::onepass::scan_with<typename decltype(job)::Op>(
            rb::prepared<rb::ScanScratch>(call), job.input, job.results, job.n, job.stream,
            call->plan->launch);
    });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "onepass",
    .summary = "one launch; tiles pass their totals on through a fixed tree",
    .backend = RB_CUDA,
    .flags = RB_DETERMINISTIC | RB_KEEPS_ORDER | RB_TAKES_BLOCK | RB_TAKES_ITEMS | RB_FINISHES,
    .types = types,
    .ops = ops,
    .shapes = RB_BIT(RB_SCAN),
    .plan = plan,
    .prepare = rb::zero_scratch,
    .run = run,
};
