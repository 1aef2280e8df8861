// `onepass` with extra work at its end, for counting how often the gate catches a slowdown.
// $SLOWER holds up to four percentages: for f32 sum, f32 argmax, i32 sum and i32 argmax.
#include <cstdlib>
#include <reducebench/adapter/scratch.cuh>
#include <reducebench/dispatch.cuh>
#include <reducebench/onepass.cuh>

namespace {

constexpr unsigned types = RB_BIT(RB_F32) | RB_BIT(RB_I32);
constexpr unsigned ops = RB_BIT(RB_SUM) | RB_BIT(RB_ARGMAX);

template <class Op>
__global__ void __launch_bounds__(rb::max_block)
    reduce_and_linger(rb::Tiles<typename Op::Input> tiles, rb::Job<Op> job, float extra) {
    rb::grid_dependency_sync();
    const long long start = clock64();
    rb::GridReduction<Op> grid(job.scratch);
    rb::Accumulator<Op> accumulator;
    tiles.template read<rb::onepass::whole::tuning::long_step_loads>(accumulator);
    typename Op::State state = accumulator.state();
    if (grid.finish(state)) {
        const long long done = clock64();
        const auto cycles = static_cast<long long>(extra * static_cast<float>(done - start));
        while (clock64() - done < cycles) {
        }
        rb::store_result<Op>(job.results, 0, state);
    }
}

float extra_share(const rb_case *what) {
    char *next = getenv("SLOWER");
    const int place = (what->type == RB_I32 ? 2 : 0) + (what->op == RB_ARGMAX ? 1 : 0);
    float percent = 0;
    for (int i = 0; next != nullptr && i <= place; i++) {
        percent = strtof(next, &next);
    }
    return percent / 100;
}

const char *plan(const rb_case *what, rb_plan *plan) {
    if (what->n != 1 << 24) {
        return "it takes only 2^24 elements";
    }
    return rb::dispatch<types, ops>(what, [&](auto op) {
        using Op = decltype(op);
        plan->launch = rb::onepass::whole::choose_launch<typename Op::Input>(
            what->n, what->processors, {}, {});
        plan->scratch_bytes = rb::GridReduction<Op>::scratch_bytes(plan->launch.grid);
        return cudaSuccess;
    });
}

const char *run(const rb_call *call) {
    const rb_launch launch = call->plan->launch;
    return rb::dispatch<types, ops>(call, [&](auto job) {
        return rb::launch_overlapped<reduce_and_linger<typename decltype(job)::Op>>(
            launch.grid, launch.block, 0, job.stream, rb::Tiles(job.input, job.n, launch), job,
            extra_share(call->what));
    });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER, .name = "slowed", .backend = RB_CUDA, .flags = RB_DETERMINISTIC,
    .types = types,     .ops = ops,       .plan = plan,       .prepare = rb::zero_scratch,
    .run = run,
};
