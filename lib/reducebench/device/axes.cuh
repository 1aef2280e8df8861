// A reduction of a strided tensor along any axes, with the same bits on every call. The operator
// must be associative and commutative. See docs/library.md.
#pragma once

#include <reducebench/device/rows/kernel.cuh>
#include <reducebench/device/strided.cuh>
#include <reducebench/device/whole/reduce.cuh>

namespace rb::onepass {

// As in CUB, a call with null scratch only sets `bytes`, and scratch may hold anything. `input`
// points at the element whose indices are all 0.
template <class Op>
cudaError_t reduce_axes(void *scratch, size_t &bytes, const typename Op::Input *input,
                        Results<typename Op::Output> results, const Tensor &shape,
                        cudaStream_t stream = nullptr) {
    if (!shape.is_valid()) {
        return cudaErrorInvalidValue;
    }
    const MemoryOrder order(shape, !ignores_index<Op>);
    const auto *lowest = input + order.first_element;
    if (order.is_rows() && order.outputs == 1) {
        return reduce<Op>(scratch, bytes, lowest, results, order.length, stream);
    }
    if (order.is_rows() && order.outputs > 0 && order.length > 0) {
        return reduce_rows<Op>(scratch, bytes, lowest, results, order.outputs * order.length,
                               order.length, stream);
    }
    return reduce_strided<Op>(scratch, bytes, input, nullptr, results, order, stream);
}

// The same for an operator over two tensors with the same extents, strides and size of element.
template <class Op>
cudaError_t reduce_axes(void *scratch, size_t &bytes, const typename Op::Input *x,
                        const typename Op::SecondInput *y, Results<typename Op::Output> results,
                        const Tensor &shape, cudaStream_t stream = nullptr) {
    static_assert(sizeof *x == sizeof *y, "the two inputs' elements must be of one size");
    if (!shape.is_valid()) {
        return cudaErrorInvalidValue;
    }
    const MemoryOrder order(shape, !ignores_index<Op>);
    return reduce_strided<Op>(scratch, bytes, x, y, results, order, stream);
}

} // namespace rb::onepass
