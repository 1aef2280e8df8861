// Plans and launches a reduction by columns.
#pragma once

#include <reducebench/device/columns/kernel.cuh>

namespace rb::onepass::columns {

// Only where fits(order), and the input's lowest element is aligned to load_bytes.
template <class Op>
cudaError_t reduce(void *scratch, size_t &bytes, const typename Op::Input *input,
                   Results<typename Op::Output> results, const MemoryOrder &order,
                   cudaStream_t stream) {
    Gpu gpu{};
    if (const cudaError_t error = find_gpu<kernel<Op>>(gpu)) {
        return error;
    }
    const Plan plan = choose_plan<Op>(order, gpu.processors);
    return launch_and_combine<Op>(scratch, bytes, order.outputs, plan.splits, results, stream, [&] {
        return launch_overlapped<kernel<Op>>(plan.grid, tuning::block, 0, stream, plan,
                                             input + order.first_element, results,
                                             static_cast<typename Op::State *>(scratch));
    });
}

} // namespace rb::onepass::columns
