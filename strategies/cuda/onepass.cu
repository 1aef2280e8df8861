// One launch: 16-byte loads, and the last block to start collects the others' results in a fixed
// order. The code is in <reducebench/onepass.cuh>, which other programs can call too.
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
        const cudaError_t error = rb::onepass::complete_shape<Op>(what->n, plan->launch);
        plan->scratch_bytes = rb::GridReduction<Op>::scratch_bytes(plan->launch.grid);
        return rb::reason(error);
    });
}

const char *prepare(const rb_call *call) {
    return rb::reason(cudaMemsetAsync(call->scratch, 0, call->plan->scratch_bytes,
                                      static_cast<cudaStream_t>(call->stream)));
}

const char *run(const rb_call *call) {
    return rb::dispatch<types, ops>(call, [&](auto job) {
        using Op = typename decltype(job)::Op;
        return rb::onepass::reduce<Op>(job.scratch, job.input, job.n, job.results, job.stream,
                                       call->plan->launch);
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
    .prepare = prepare,
    .run = run,
};
