// A reduction of strided tensors along any axes, with the same bits on every call. The operator
// must be associative and commutative. See docs/library.md.
#pragma once

#include <reducebench/device/boxes/reduce.cuh>
#include <reducebench/device/columns/reduce.cuh>
#include <reducebench/device/rows/reduce.cuh>
#include <reducebench/device/whole/reduce.cuh>

namespace rb::onepass {

// Chooses the kernel for a reduction that is neither a whole array nor contiguous rows.
template <class Op>
cudaError_t reduce_strided(void *scratch, size_t &bytes, Inputs<Op> inputs,
                           Results<typename Op::Output> results, const MemoryOrder &order,
                           cudaStream_t stream) {
    if constexpr (columns::supports<Op>) {
        if (columns::is_best_for<Op>(order)) {
            const auto *x = inputs.first();
            // The size must do for either kernel, as it may be asked before the input exists.
            if (scratch == nullptr) {
                size_t for_boxes = 0;
                cudaError_t error =
                    boxes::reduce<Op>(nullptr, for_boxes, x, results, order, stream);
                if (error == cudaSuccess) {
                    error = columns::reduce<Op>(nullptr, bytes, x, results, order, stream);
                    bytes = std::max(bytes, for_boxes);
                }
                return error;
            }
            if ((inputs + order.first_element).are_aligned(columns::load_bytes<Op>)) {
                return columns::reduce<Op>(scratch, bytes, x, results, order, stream);
            }
        }
    }
    return boxes::reduce<Op>(scratch, bytes, inputs, results, order, stream);
}

// As in CUB, a call with null scratch only sets `bytes`, and scratch may hold anything. Each input
// points at the element whose indices are all 0. All have one shape, and one size of element.
template <class Op>
cudaError_t reduce_axes(void *scratch, size_t &bytes, Inputs<Op> inputs,
                        Results<typename Op::Output> results, const Tensor &shape,
                        cudaStream_t stream = nullptr) {
    if (!shape.is_valid()) {
        return cudaErrorInvalidValue;
    }
    const MemoryOrder order(shape, !ignores_index<Op>);
    if constexpr (input_count<Op> == 1) {
        const auto *lowest = inputs.first() + order.first_element;
        if (order.is_rows() && order.outputs == 1) {
            return reduce<Op>(scratch, bytes, lowest, results, order.length, stream);
        }
        if (order.is_rows() && order.outputs > 0 && order.length > 0) {
            return reduce_rows<Op>(scratch, bytes, lowest, results, order.outputs * order.length,
                                   order.length, stream);
        }
    }
    return reduce_strided<Op>(scratch, bytes, inputs, results, order, stream);
}

} // namespace rb::onepass
