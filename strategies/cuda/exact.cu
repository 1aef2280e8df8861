// The correctly rounded sum: rb::exact::reduce_with, on scratch that was zeroed once.
#include <reducebench/adapter/scratch.cuh>
#include <reducebench/dispatch.cuh>
#include <reducebench/exact.cuh>

namespace {

constexpr unsigned types = RB_EVERY_FLOAT;
constexpr unsigned ops = RB_BIT(RB_SUM) | RB_BIT(RB_ASUM);

const char *plan(const rb_case *what, rb_plan *plan) {
    return rb::dispatch<types, ops>(what, [&](auto op) {
        using Op = decltype(op);
        if (const char *why = rb::exact::check_launch<Op>(plan->launch)) {
            return why;
        }
        if (const cudaError_t error = rb::exact::complete_launch<Op>(what->n, plan->launch)) {
            return rb::reason(error);
        }
        return rb::reason(rb::exact::reduce<Op>(nullptr, plan->scratch_bytes, nullptr, nullptr,
                                                what->n, nullptr, plan->launch));
    });
}

const char *run(const rb_call *call) {
    return rb::dispatch<types, ops>(call, [&](auto job) {
        return rb::exact::reduce_with<typename decltype(job)::Op>(
            rb::prepared<rb::ReduceScratch>(call), job.input, job.results.value, job.n, job.stream,
            call->plan->launch);
    });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "exact",
    .summary = "the correctly rounded sum: the same bits for any order, launch shape and GPU",
    .backend = RB_CUDA,
    .flags = RB_DETERMINISTIC | RB_EXACT | RB_TAKES_BLOCK | RB_TAKES_GRID | RB_TAKES_ITEMS,
    .types = types,
    .ops = ops,
    .plan = plan,
    .prepare = rb::zero_scratch,
    .run = run,
};
