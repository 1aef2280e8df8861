// From the driver's shape to the library's.
#pragma once

#include <algorithm>
#include <reducebench/device/tensor.cuh>
#include <reducebench/strategy.h>

namespace rb {

// Rows that --segments cuts are a tensor only if the last is as long as the others.
inline bool is_tensor(const rb_case *what) {
    return what->tensor != nullptr ||
           (what->row_length > 0 && what->rows * what->row_length == what->n);
}

// `view` is one of the case's tensors.
inline Tensor tensor_of(const rb_case *what, const rb_tensor *view) {
    if (view == nullptr) {
        return Tensor{2, 1U << 1, {what->rows, what->row_length}, {}}.dense();
    }
    Tensor tensor = {view->rank, view->axes, {}, {}};
    std::copy_n(view->extents, tensor.rank, tensor.extents);
    std::copy_n(view->strides, tensor.rank, tensor.strides);
    return tensor;
}

inline Tensor tensor_of(const rb_case *what) {
    return tensor_of(what, what->tensor);
}

} // namespace rb
