// An empty kernel, launched the way that costs least while it keeps the stream's order.
#include <reducebench/device/launch.cuh>
#include <reducebench/dispatch.cuh>

namespace {

__global__ void do_nothing() {
    rb::grid_dependency_sync();
}

const char *plan(const rb_case * /*what*/, rb_plan *plan) {
    plan->launch = {.block = 32, .grid = 1};
    return nullptr;
}

const char *run(const rb_call *call) {
    const rb_launch &launch = call->plan->launch;
    return rb::reason(rb::launch_overlapped<do_nothing>(launch.grid, launch.block, 0,
                                                        static_cast<cudaStream_t>(call->stream)));
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "launch-floor",
    .summary = "an empty kernel: the least that any call can cost",
    .backend = RB_CUDA,
    .flags = RB_YARDSTICK,
    .types = RB_EVERY_TYPE,
    .ops = RB_EVERY_OP,
    .shapes = RB_ALL_REDUCTIONS | RB_ALL_SCANS | RB_BIT(RB_KEYED),
    .plan = plan,
    .run = run,
};
