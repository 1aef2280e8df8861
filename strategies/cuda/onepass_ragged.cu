// Rows between offsets: rb::onepass::reduce_ragged.
#include <reducebench/device/ragged/reduce.cuh>
#include <reducebench/dispatch.cuh>

namespace {

constexpr unsigned types = RB_EVERY_TYPE;
constexpr unsigned ops = RB_EVERY_OP | RB_BIT(RB_USER_OP);

// With null scratch, this only sets `bytes`.
const char *reduce(const rb_call *call, size_t &bytes) {
    return rb::dispatch<types, ops>(call, [&](auto job) {
        using Op = typename decltype(job)::Op;
        return rb::onepass::reduce_ragged<Op>(job.scratch, bytes, job.inputs, job.results, job.n,
                                              call->row_offsets, call->what->outputs, job.stream,
                                              call->plan->launch);
    });
}

const char *plan(const rb_case *what, rb_plan *plan) {
    const char *declined = rb::dispatch<types, ops>(what, [&](auto op) {
        return rb::onepass::ragged::choose_launch<decltype(op)>(what->n, what->outputs,
                                                                what->processors, plan->launch);
    });
    const rb_call sizing = {what, plan};
    return declined != nullptr ? declined : reduce(&sizing, plan->scratch_bytes);
}

const char *run(const rb_call *call) {
    size_t bytes = call->plan->scratch_bytes;
    return reduce(call, bytes);
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "onepass",
    .summary = "tiles of equal work, whatever the lengths of the rows",
    .backend = RB_CUDA,
    .flags = RB_DETERMINISTIC | RB_TAKES_BLOCK | RB_TAKES_ITEMS | RB_FINISHES | RB_TAKES_PAIRS,
    .types = types,
    .ops = ops,
    .shapes = RB_BIT(RB_RAGGED),
    .plan = plan,
    .run = run,
};
