// One launch: 16-byte loads, and the last block to start collects the others' results in a fixed
// order. The code is in <reducebench/onepass.cuh>, which other programs can call too.
#include <reducebench/adapter/scratch.cuh>
#include <reducebench/dispatch.cuh>
#include <reducebench/onepass.cuh>

namespace {

constexpr unsigned types = RB_ALL_TYPES;
constexpr unsigned ops = RB_ALL_OPS | RB_BIT(RB_USER_OP);

const char *plan(const rb_case *what, rb_plan *plan) {
    return rb::dispatch<types, ops>(what, [&](auto op) {
        using Op = decltype(op);
        if (const char *why = rb::check_shape<typename Op::Input>(plan->launch)) {
            return why;
        }
        if (const cudaError_t error = rb::onepass::complete_shape<Op>(what->n, plan->launch)) {
            return rb::reason(error);
        }
        return rb::reason(rb::onepass::reduce<Op>(nullptr, plan->scratch_bytes, nullptr, {},
                                                  what->n, nullptr, plan->launch));
    });
}

const char *run(const rb_call *call) {
    size_t bytes = call->plan->scratch_bytes;
    return rb::dispatch<types, ops>(call, [&](auto job) {
        using Op = typename decltype(job)::Op;
        return rb::onepass::reduce<Op>(job.scratch, bytes, job.input, job.results, job.n,
                                       job.stream, call->plan->launch);
    });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "onepass",
    .summary = "one launch, 16-byte loads, the same bits on every call",
    .backend = RB_CUDA,
    .flags = RB_DETERMINISTIC | RB_TAKES_BLOCK | RB_TAKES_GRID | RB_TAKES_ITEMS,
    .types = types,
    .ops = ops,
    .plan = plan,
    .prepare = rb::zero_scratch,
    .run = run,
};
