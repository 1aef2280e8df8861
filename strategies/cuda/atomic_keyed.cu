// One thread for each element, and one atomic into its bin. L2 takes one address's atomics in turn,
// so few bins or a hot key make it slow.
#include <reducebench/textbook/keyed.cuh>

namespace {

template <class Op, class Key>
__global__ void atomic_per_element(rb::KeyedElements<Op, Key> elements, typename Op::State *bins) {
    const int64_t i = rb::thread_in_grid();
    if (i < elements.job.n) {
        const auto state = elements.state_of(i);
        if (const int64_t result = elements.result_of(i); result >= 0) {
            rb::combine_into_bin<Op>(bins + result, state);
        }
    }
}

const char *plan(const rb_case *what, rb_plan *chosen) {
    rb::choose_block(chosen);
    const char *declined = rb::cover_input(what, chosen, chosen->launch.block);
    return declined != nullptr ? declined : rb::plan_atomic_bins(what, chosen);
}

const char *run(const rb_call *call) {
    const rb_launch launch = call->plan->launch;
    return rb::run_atomic_bins(call, [&](auto elements, auto *bins) {
        atomic_per_element<<<launch.grid, launch.block, 0, elements.job.stream>>>(elements, bins);
    });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "atomic",
    .summary = "one atomic for each element, into its bin",
    .backend = RB_CUDA,
    .flags = RB_TAKES_BLOCK,
    .types = RB_EVERY_TYPE,
    .ops = rb::keyed_ops,
    .shapes = RB_BIT(RB_KEYED),
    .plan = plan,
    .run = run,
    .operations = "histogram",
};
