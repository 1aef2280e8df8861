// Running totals along any axis: the kernel of rb::onepass::scan_axis_with, on scratch that was
// zeroed once.
#include <reducebench/adapter/scratch.cuh>
#include <reducebench/adapter/tensor.cuh>
#include <reducebench/device/scan/scan.cuh>
#include <reducebench/dispatch.cuh>

namespace {

namespace scans = rb::onepass::scans;

constexpr unsigned types = RB_EVERY_TYPE;
constexpr unsigned ops = RB_BIT(RB_SUM) | RB_EXTREMES | RB_BIT(RB_USER_OP);

// False for axes that a scan can't run along.
bool find_layout(const rb_case *what, scans::Layout &layout) {
    if (what->shape != RB_AXIS_SCAN) {
        layout =
            scans::layout_of_rows(what->n, what->shape == RB_SCAN ? what->n : what->row_length);
        return true;
    }
    return scans::find_layout(rb::tensor_of(what), layout);
}

const char *plan(const rb_case *what, rb_plan *plan) {
    scans::Layout layout{};
    if (!find_layout(what, layout)) {
        return "scans only along neighbouring axes";
    }
    return rb::dispatch<types, ops>(what, [&](auto op) {
        using Op = decltype(op);
        rb::Gpu gpu{};
        if (const cudaError_t error = scans::find_scan_gpu<Op>(gpu)) {
            return rb::reason(error);
        }
        scans::Plan chosen{};
        const char *why = scans::Planner<Op>(layout.matrix, gpu, what->launch).plan(chosen);
        plan->launch = chosen.launch;
        plan->scratch_bytes = std::max<size_t>(1, chosen.scratch_bytes);
        return why;
    });
}

const char *run(const rb_call *call) {
    scans::Layout layout{};
    find_layout(call->what, layout);
    return rb::dispatch<types, ops>(call, [&](auto job) {
        return scans::scan_in<typename decltype(job)::Op>(rb::prepared<rb::ScanScratch>(call),
                                                          job.input, job.results, layout,
                                                          job.stream, call->what->launch);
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
    .shapes = RB_BIT(RB_SCAN) | RB_BIT(RB_ROW_SCAN) | RB_BIT(RB_AXIS_SCAN),
    .plan = plan,
    .prepare = rb::zero_scratch,
    .run = run,
    .operations = "cummax cummin",
};
