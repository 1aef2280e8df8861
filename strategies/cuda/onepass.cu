// A whole array: rb::onepass::reduce_with, on scratch that was zeroed once.
#include <reducebench/adapter/scratch.cuh>
#include <reducebench/device/whole/reduce.cuh>
#include <reducebench/dispatch.cuh>

namespace {

constexpr unsigned types = RB_EVERY_TYPE;
constexpr unsigned ops = RB_EVERY_OP | RB_BIT(RB_USER_OP);

const char *plan(const rb_case *what, rb_plan *plan) {
    namespace whole = rb::onepass::whole;
    return rb::dispatch<types, ops>(what, [&](auto op) {
        using Op = decltype(op);
        if (const char *why = whole::check_launch<Op>(plan->launch)) {
            return why;
        }
        if (const cudaError_t error = whole::complete_launch<Op>(what->n, plan->launch)) {
            return rb::reason(error);
        }
        return rb::reason(rb::onepass::reduce<Op>(nullptr, plan->scratch_bytes, {}, {}, what->n,
                                                  nullptr, plan->launch));
    });
}

const char *run(const rb_call *call) {
    return rb::dispatch<types, ops>(call, [&](auto job) {
        using Op = typename decltype(job)::Op;
        return rb::onepass::reduce_with<Op>(rb::prepared<rb::ReduceScratch>(call), job.inputs,
                                            job.results, job.n, job.stream, call->plan->launch);
    });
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
