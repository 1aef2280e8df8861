// By key: rb::onepass::reduce_by_key.
#include <reducebench/adapter/keyed.cuh>
#include <reducebench/keyed.cuh>

namespace {

// With null scratch, this only sets `bytes`.
const char *reduce(const rb_call *call, size_t &bytes) {
    return rb::dispatch_keyed<RB_EVERY_TYPE, rb::keyed_ops>(call, [&](auto job) {
        return rb::onepass::reduce_by_key<typename decltype(job)::Op>(
            job.scratch, bytes, job.input, job.keys, job.results.value, job.shape, job.stream);
    });
}

const char *plan(const rb_case *what, rb_plan *plan) {
    const rb_call sizing = {what, plan};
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
    .summary = "integer atomics in shared or global memory; wide rows are sorted and gathered",
    .backend = RB_CUDA,
    .flags = RB_DETERMINISTIC,
    .types = RB_EVERY_TYPE,
    .ops = rb::keyed_ops,
    .shapes = RB_BIT(RB_KEYED),
    .plan = plan,
    .run = run,
    .operations = "histogram",
};
