// Carry each addition's rounding error beside the sum, and add it back at the end. The result is
// about as good as one computed in twice the precision.
#include <reducebench/textbook/passes.cuh>

namespace {

template <class Plain>
struct Compensated {
    using Input = typename Plain::Input;
    using Output = typename Plain::Output;
    struct State {
        Output sum, error;
    };

    static __device__ State identity() { return {0, 0}; }
    static __device__ State lift(Input element, int64_t index) {
        return {Plain::lift(element, index), 0};
    }
    // Knuth's two-sum, which finds the error exactly whichever operand is larger.
    static __device__ State combine(State a, State b) {
        const Output sum = a.sum + b.sum;
        const Output from_b = sum - a.sum;
        const Output lost = (a.sum - (sum - from_b)) + (b.sum - from_b);
        return {sum, a.error + (b.error + lost)};
    }
    // An infinite sum leaves infinity minus infinity in the error.
    static RB_INLINE Output finish(State total) {
        return isfinite(total.error) ? total.sum + total.error : total.sum;
    }
};

template <class Op>
__global__ void __launch_bounds__(rb::max_block) compensated(rb::Pass<Op> pass) {
    const auto state = rb::block_reduce<Op>(pass.fold());
    if (threadIdx.x == 0) {
        pass.write(blockIdx.x, state);
    }
}

const char *plan(const rb_case *what, rb_plan *chosen) {
    return rb::dispatch<RB_EVERY_FLOAT, RB_SUMS>(what, [&](auto op) {
        return rb::plan_two_passes(compensated<Compensated<decltype(op)>>, what, chosen);
    });
}

const char *run(const rb_call *call) {
    return rb::dispatch<RB_EVERY_FLOAT, RB_SUMS>(call->what, [&](auto op) {
        return rb::run_two_passes(compensated<Compensated<decltype(op)>>, call);
    });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "compensated",
    .summary = "a sum that carries its rounding error and adds it back",
    .backend = RB_CUDA,
    .flags = RB_DETERMINISTIC | RB_TAKES_BLOCK | RB_TAKES_GRID,
    .types = RB_EVERY_FLOAT,
    .ops = RB_SUMS,
    .plan = plan,
    .run = run,
};
