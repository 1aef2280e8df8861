// Plans and launches a reduction by boxes, which params.cuh describes.
#pragma once

#include <reducebench/device/boxes/kernel.cuh>
#include <reducebench/device/boxes/plan.cuh>

namespace rb::onepass::boxes {

template <class Op>
cudaError_t reduce(void *scratch, size_t &bytes, Inputs<Op> inputs,
                   Results<typename Op::Output> results, const MemoryOrder &order,
                   cudaStream_t stream) {
    static_assert(Inputs<Op>::have_one_size, "the inputs' elements must be of one size");
    using State = typename Op::State;
    if (order.outputs == 0 || order.length == 0) {
        return size_or_launch(scratch, bytes, 0, [&] {
            return order.outputs == 0
                       ? cudaSuccess
                       : launch_combine<Op>(nullptr, order.outputs, 0, results, stream);
        });
    }
    Gpu gpu{};
    if (const cudaError_t error = find_gpu<kernel<Op>>(gpu)) {
        return error;
    }

    const Schedule schedule(order, traits_of<Op>, gpu);
    if (schedule.jobs * schedule.job_steps > INT32_MAX - 2 * ring_steps) {
        return cudaErrorInvalidValue;
    }
    return launch_and_combine<Op>(
        scratch, bytes, order.outputs, schedule.splits, results, stream, [&] {
            inputs = inputs + order.first_element;
            const Plan plan = make_plan(schedule, gpu, inputs.are_aligned(vector_bytes));
            const size_t slices_bytes = plan.slices.value > 1 ? plan.block * sizeof(State) : 0;
            return launch_overlapped<kernel<Op>>(
                plan.grid, plan.block, plan.stages * plan.stage_bytes + slices_bytes, stream, plan,
                reinterpret_cast<uintptr_t>(inputs.first()), offsets_of(inputs, plan), results,
                static_cast<State *>(scratch));
        });
}

} // namespace rb::onepass::boxes
