// Any scan is one down the columns of a matrix, which starts again after each segment. Along axis 1
// of 4 x 5 x 6, the matrix has a height of 20 and a width of 6, in segments of 5. A flat array is
// one column. x counts across, and y down.
#pragma once

#include <algorithm>
#include <reducebench/device/tensor.cuh>
#include <reducebench/thread/divisor.cuh>

namespace rb::onepass::scans {

struct Matrix {
    int64_t height;
    int64_t length; // of a segment; the last may be shorter
    int64_t width;
};

// The axes of a strided view, innermost first. A dense array has none.
struct View {
    int rank = 0;
    Divisor<uint64_t> extents[max_rank];
    int64_t strides[max_rank] = {};

    // Of the element with this index in C order.
    __device__ __forceinline__ int64_t offset(uint64_t index) const {
        int64_t sum = 0;
#pragma unroll 1
        for (int axis = 0; axis < rank - 1; axis++) {
            const uint64_t rest = extents[axis].quotient(index);
            sum += static_cast<int64_t>(index - rest * extents[axis].value) * strides[axis];
            index = rest;
        }
        return sum + static_cast<int64_t>(index) * strides[rank - 1];
    }
};

struct Layout {
    Matrix matrix;
    View view;
};

inline Layout layout_of_rows(int64_t n, int64_t row_length) {
    return {{n, row_length, 1}, {}};
}

// Merges the axes that lie as one in memory, whether they are scanned or not.
inline View view_of(const Tensor &shape) {
    View view;
    int64_t extents[max_rank] = {};
    for (int axis = shape.rank - 1; axis >= 0; axis--) {
        const int inner = view.rank - 1;
        if (inner >= 0 && shape.strides[axis] == view.strides[inner] * extents[inner]) {
            extents[inner] *= shape.extents[axis];
        } else if (shape.extents[axis] != 1) {
            extents[view.rank] = shape.extents[axis];
            view.strides[view.rank++] = shape.strides[axis];
        }
    }
    if (view.rank == 1 && view.strides[0] == 1) {
        return {};
    }
    for (int axis = 0; axis < view.rank - 1; axis++) {
        view.extents[axis] = Divisor<uint64_t>(extents[axis]);
    }
    return view;
}

// False if the tensor is not valid, or the scanned axes are not neighbours.
inline bool find_layout(const Tensor &shape, Layout &layout) {
    if (!shape.is_valid()) {
        return false;
    }
    if (std::count(shape.extents, shape.extents + shape.rank, 0) != 0) {
        layout = layout_of_rows(0, 0);
        return true;
    }
    Matrix matrix = {1, 1, 1};
    for (int axis = 0; axis < shape.rank; axis++) {
        const int64_t extent = shape.extents[axis];
        if (shape.has_axis(axis) && extent > 1 && matrix.width > 1) {
            return false;
        }
        matrix.length *= shape.has_axis(axis) ? extent : 1;
        (shape.has_axis(axis) || matrix.length == 1 ? matrix.height : matrix.width) *= extent;
    }
    layout = {matrix, view_of(shape)};
    return true;
}

} // namespace rb::onepass::scans
