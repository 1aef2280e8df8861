// How reductions along axes are cut up, for seeded random shapes, on the host. It prints what
// fails.
#include <cmath>
#include <cstdio>
#include <random>
#include <reducebench/device/axes.cuh>

#define EXPECT(holds) ((holds) ? 0 : printf("seed %d, sm_%d: %s\n", seed, gpu.architecture, #holds))

namespace {

namespace boxes = rb::onepass::boxes;
namespace columns = rb::onepass::columns;

constexpr rb::Gpu hopper = {132, 90, 227 * 1024 - 2176};
constexpr rb::Gpu turing = {40, 75, 64 * 1024 - 2176};

// Its State's size is no power of two.
struct Welford {
    using Input = __half;
    struct State {
        float count, mean, squares;
    };
};
static_assert(sizeof(columns::Load<Welford>) == 8);

rb::Tensor random_tensor(std::mt19937 &random) {
    rb::Tensor tensor = {static_cast<int>(2 + random() % 4)};
    tensor.axes = 1 + random() % ((1U << tensor.rank) - 1);
    double left = std::exp2(10 + random() % 26);
    for (int k = 0; k < tensor.rank; k++) {
        const double part = k + 1 == tensor.rank ? 1 : static_cast<double>(random() % 80) / 100;
        const int64_t unit = random() % 2 == 0 ? 16 : 1;
        tensor.extents[k] =
            rb::blocks_to_cover(static_cast<int64_t>(std::pow(left, part)), unit) * unit;
        left /= static_cast<double>(tensor.extents[k]);
    }
    std::shuffle(tensor.extents, tensor.extents + tensor.rank, random);
    return tensor.dense();
}

template <class Op>
void check(int seed, const rb::Gpu &gpu) {
    std::mt19937 random(seed);
    const rb::MemoryOrder order(random_tensor(random), !rb::ignores_index<Op>);
    constexpr boxes::OpTraits op = boxes::traits_of<Op>;
    const int64_t most_scratch =
        std::max<int64_t>(1 << 20, order.outputs * order.length * op.element_bytes / 100);
    const auto scratch = [&](int64_t splits) {
        return splits > 1 ? splits * order.outputs * op.state_bytes : 0;
    };

    const boxes::Schedule schedule(order, op, gpu);
    EXPECT(scratch(schedule.splits) <= most_scratch);
    for (const bool is_aligned : {true, false}) {
        const boxes::Plan plan = boxes::make_plan(schedule, gpu, is_aligned);
        EXPECT(plan.stages * plan.stage_bytes + plan.block * op.state_bytes <=
               static_cast<int>(gpu.max_shared_bytes));
        EXPECT(plan.block <= boxes::tuning::block && plan.grid <= static_cast<int>(plan.jobs));
        EXPECT(int64_t{plan.job_steps.value} * plan.splits >= plan.reduced.start.count);
        // A thread keeps only one State from step to step.
        EXPECT(plan.box_outputs[0] * static_cast<int>(plan.slices.value) <= plan.block ||
               (plan.reduced.start.count == 1 && plan.slices.value == 1));
    }
    if constexpr (columns::supports<Op>) {
        if (columns::fits<Op>(order)) {
            const columns::Plan plan = columns::choose_plan<Op>(order, gpu.processors);
            EXPECT(scratch(plan.splits) <= most_scratch);
            EXPECT(plan.lanes.value * plan.slices.value <= columns::tuning::block);
            EXPECT(plan.grid >= 1 && plan.grid <= static_cast<int>(plan.jobs));
        }
    }
}

// Whichever axes are reversed, copies may load all of a dense tensor's memory, and no more.
template <class Op>
void check_bounds(int seed, const rb::Gpu &gpu) {
    std::mt19937 random(seed);
    rb::Tensor tensor = random_tensor(random);
    int64_t origin = 0;
    for (int k = 0; k < tensor.rank; k++) {
        if (random() % 2 == 0) {
            origin += (tensor.extents[k] - 1) * tensor.strides[k];
            tensor.strides[k] = -tensor.strides[k];
        }
    }
    const rb::MemoryOrder order(tensor, !rb::ignores_index<Op>);
    constexpr boxes::OpTraits op = boxes::traits_of<Op>;
    const int64_t input = (origin + order.first_element) * op.element_bytes;
    const boxes::Plan plan =
        boxes::make_plan(boxes::Schedule(order, op, gpu), gpu, input % rb::vector_bytes == 0);
    EXPECT(input + plan.input_begin == 0);
    EXPECT(input + plan.input_end == order.outputs * order.length * op.element_bytes);
}

} // namespace

int main() {
    for (int seed = 0; seed < 2000; seed++) {
        for (const rb::Gpu &gpu : {hopper, turing}) {
            check<rb::Sum<uint8_t>>(seed, gpu);
            check<rb::Sum<float>>(seed, gpu);
            check<rb::ArgMax<__half>>(seed, gpu);
            check<rb::MeanVar<double>>(seed, gpu);
            check<rb::Dot<int>>(seed, gpu);
        }
        check_bounds<rb::Sum<float>>(seed, hopper);
        check_bounds<rb::ArgMax<__half>>(seed, hopper);
    }
}
