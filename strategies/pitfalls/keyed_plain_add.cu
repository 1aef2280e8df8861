// Wrong on purpose: bins[key] += x is a load, an add and a store. It is right while all keys
// differ, and loses an element wherever two threads have the same one.
#include <reducebench/textbook/keyed.cuh>
#include <reducebench/textbook/pitfall.cuh>

namespace {

constexpr unsigned types = rb::pitfall::types;
constexpr unsigned ops = RB_BIT(RB_SUM);

template <class Op, class Key>
__global__ void plain_add(rb::KeyedElements<Op, Key> elements, typename Op::State *bins) {
    const int64_t i = rb::thread_in_grid();
    if (const int64_t result = i < elements.job.n ? elements.result_of(i) : -1; result >= 0) {
        bins[result] += elements.state_of(i);
    }
}

const char *plan(const rb_case *what, rb_plan *chosen) {
    const char *declined = rb::pitfall::plan(what, chosen);
    return declined != nullptr ? declined : rb::plan_atomic_bins<types, ops>(what, chosen);
}

const char *run(const rb_call *call) {
    const rb_launch launch = call->plan->launch;
    return rb::run_atomic_bins<types, ops>(call, [&](auto elements, auto *bins) {
        plain_add<<<launch.grid, launch.block, 0, elements.job.stream>>>(elements, bins);
    });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "pitfall-keyed-add",
    .summary = "wrong: a plain bins[key] += x from many threads",
    .backend = RB_CUDA,
    .flags = rb::pitfall::flags,
    .types = types,
    .ops = ops,
    .shapes = RB_BIT(RB_KEYED),
    .plan = plan,
    .run = run,
};
