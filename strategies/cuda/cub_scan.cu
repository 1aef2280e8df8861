// cub::DeviceScan with scratch allocated beforehand. Each tile looks back as far as it must at that
// moment, so the bits of a float sum can change from call to call.
#include <cub/device/device_scan.cuh>
#include <reducebench/vendor/cccl_input.cuh>

namespace {

constexpr unsigned types = RB_EVERY_OWN_SUM;
constexpr unsigned ops = RB_BIT(RB_SUM) | RB_BIT(RB_USER_OP);

// With null scratch, this only sets `bytes`.
const char *scan(const rb_call *call, size_t &bytes) {
    return rb::dispatch<types, ops>(call, [&](auto job) {
        const auto combine = rb::cccl::stock_operator<typename decltype(job)::Op>();
        return rb::cccl::with_narrowest_count(job.n, [&](auto n) {
            return cub::DeviceScan::InclusiveScan(job.scratch, bytes, rb::cccl::lifted_input(job),
                                                  job.results.value, combine, n, job.stream);
        });
    });
}

const char *plan(const rb_case *what, rb_plan *chosen) {
    const rb_call sizing = {what};
    return scan(&sizing, chosen->scratch_bytes);
}

const char *run(const rb_call *call) {
    size_t bytes = call->plan->scratch_bytes;
    return scan(call, bytes);
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "cub",
    .summary = "cub::DeviceScan",
    .backend = RB_CUDA,
    .flags = RB_KEEPS_ORDER,
    .types = types,
    .ops = ops,
    .shapes = RB_BIT(RB_SCAN),
    .plan = plan,
    .run = run,
    .library = rb::cccl::cub_version,
};
