// Any other axes of a strided tensor: the part of rb::onepass::reduce_axes that takes them.
#include <reducebench/adapter/tensor.cuh>
#include <reducebench/device/axes.cuh>
#include <reducebench/dispatch.cuh>

namespace {

constexpr unsigned types = RB_EVERY_TYPE;
constexpr unsigned ops = RB_EVERY_OP | RB_BIT(RB_USER_OP);

// With null scratch, this only sets `bytes`.
const char *reduce(const rb_call *call, size_t &bytes) {
    return rb::dispatch<types, ops>(call, [&](auto job) {
        using Op = typename decltype(job)::Op;
        return rb::onepass::reduce_strided<Op>(job.scratch, bytes, job.inputs, job.results,
                                               {rb::tensor_of(call->what), !rb::ignores_index<Op>},
                                               job.stream);
    });
}

const char *plan(const rb_case *what, rb_plan *plan) {
    const rb_call sizing = {what};
    return reduce(&sizing, plan->scratch_bytes);
}

const char *run(const rb_call *call) {
    size_t bytes = call->plan->scratch_bytes;
    return reduce(call, bytes);
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "onepass",
    .summary = "boxes of the tensor, copied to shared memory several ahead",
    .backend = RB_CUDA,
    .flags = RB_DETERMINISTIC | RB_FINISHES | RB_TAKES_PAIRS,
    .types = types,
    .ops = ops,
    .shapes = RB_BIT(RB_AXES),
    .plan = plan,
    .run = run,
};
