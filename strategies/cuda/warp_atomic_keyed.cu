// Warp-aggregated atomics: lanes with the same bin combine their elements, and the first of them
// does the atomic. That helps sorted and hot keys, and only costs time where all 32 differ.
#include <reducebench/textbook/keyed.cuh>

namespace {

// A tree over the lanes of `peers`, which may be any. Each takes from the next that is still in
// play, and then every other one drops out.
template <class Op>
__device__ typename Op::State reduce_peers(unsigned peers, typename Op::State state) {
    const unsigned earlier = (1U << rb::lane_id()) - 1;
    unsigned rank = __popc(peers & earlier);
    for (peers &= ~earlier << 1; __any_sync(rb::full_warp, peers != 0); rank /= 2) {
        const int next = __ffs(static_cast<int>(peers)) - 1;
        const auto other = rb::shuffle_words(
            state, [&](unsigned word) { return __shfl_sync(rb::full_warp, word, next); });
        if (peers != 0) {
            state = Op::combine(state, other);
        }
        peers &= __ballot_sync(rb::full_warp, rank % 2 == 0);
    }
    return state;
}

template <class Op, class Key>
__global__ void atomic_per_warp(rb::KeyedElements<Op, Key> elements, typename Op::State *bins) {
    const int64_t i = rb::thread_in_grid();
    const bool exists = i < elements.job.n;
    const int64_t result = exists ? elements.result_of(i) : -1;
    const auto own = exists ? elements.state_of(i) : Op::identity();
    const unsigned peers = __match_any_sync(rb::full_warp, result);
    const auto state = reduce_peers<Op>(peers, own);
    if (result >= 0 && rb::lane_id() == __ffs(static_cast<int>(peers)) - 1) {
        rb::combine_into_bin<Op>(bins + result, state);
    }
}

const char *plan(const rb_case *what, rb_plan *chosen) {
    if (const char *declined = rb::choose_whole_warps(chosen)) {
        return declined;
    }
    const char *declined = rb::cover_input(what, chosen, chosen->launch.block);
    return declined != nullptr ? declined : rb::plan_atomic_bins(what, chosen);
}

const char *run(const rb_call *call) {
    const rb_launch launch = call->plan->launch;
    return rb::run_atomic_bins(call, [&](auto elements, auto *bins) {
        atomic_per_warp<<<launch.grid, launch.block, 0, elements.job.stream>>>(elements, bins);
    });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "warp-atomic",
    .summary = "one atomic for each bin that a warp has",
    .backend = RB_CUDA,
    .flags = RB_TAKES_BLOCK,
    .types = RB_EVERY_TYPE,
    .ops = rb::keyed_ops,
    .shapes = RB_BIT(RB_KEYED),
    .plan = plan,
    .run = run,
    .operations = "histogram",
};
