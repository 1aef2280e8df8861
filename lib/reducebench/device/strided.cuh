// Chooses the kernel for a reduction that is neither a whole array nor rows.
#pragma once

#include <reducebench/device/boxes/reduce.cuh>
#include <reducebench/device/columns/kernel.cuh>

namespace rb::onepass {

// Columns need a few rows to pay for their end. A strip narrower than a cache line needs many more,
// and an operator that is cheap to join.
template <class Op>
bool suits_columns(const MemoryOrder &order) {
    const bool is_wide = order.axes[0].extent * sizeof(typename Op::Input) >= line_bytes;
    return columns::fits<Op>(order) &&
           (is_wide ? order.length >= 16
                    : order.length >= 8 * columns::block && sizeof(typename Op::State) <= 4);
}

// `y` is ignored unless Op has two inputs.
template <class Op>
cudaError_t reduce_strided(void *scratch, size_t &bytes, const typename Op::Input *x, const void *y,
                           Results<typename Op::Output> results, const MemoryOrder &order,
                           cudaStream_t stream) {
    if constexpr (columns::takes<Op>) {
        if (suits_columns<Op>(order)) {
            // The size must do for either kernel, as it may be asked before the input exists.
            if (scratch == nullptr) {
                size_t of_boxes = 0;
                cudaError_t error =
                    boxes::reduce<Op>(nullptr, of_boxes, x, y, results, order, stream);
                if (error == cudaSuccess) {
                    error = columns::reduce<Op>(nullptr, bytes, x, results, order, stream);
                    bytes = std::max(bytes, of_boxes);
                }
                return error;
            }
            if (reinterpret_cast<uintptr_t>(x + order.first_element) % columns::load_bytes<Op> ==
                0) {
                return columns::reduce<Op>(scratch, bytes, x, results, order, stream);
            }
        }
    }
    return boxes::reduce<Op>(scratch, bytes, x, y, results, order, stream);
}

} // namespace rb::onepass
