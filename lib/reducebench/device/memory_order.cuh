// Simplifies a reduction's shape: sorts its axes by stride, drops those of extent 1, and merges
// those that are contiguous.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <reducebench/device/tensor.cuh>
#include <utility>

namespace rb {

struct MemoryOrder {
    struct Axis {
        int64_t extent;
        int64_t stride;     // in elements
        int64_t out_stride; // among the results, or for a reduced axis among the indices
        bool reduced;
    };

    int rank = 0;
    Axis axes[max_rank] = {}; // innermost first
    int64_t first_element = 0;
    int64_t first_result = 0;
    int64_t outputs = 1;
    int64_t length = 1; // elements in each row

    // Without `indexed`, the order of a row's elements is free, and their out_stride is 0.
    MemoryOrder(const Tensor &shape, bool indexed) {
        for (int k = shape.rank - 1; k >= 0; k--) {
            const bool reduced = shape.has_axis(k);
            int64_t &count = reduced ? length : outputs;
            Axis axis = {shape.extents[k], shape.strides[k], reduced && !indexed ? 0 : count,
                         reduced};
            count *= axis.extent;
            // Indices must rise along an axis, so that the first of two ties is met first.
            if (axis.stride < 0 && !(reduced && indexed)) {
                first_element += (axis.extent - 1) * axis.stride;
                first_result += (axis.extent - 1) * axis.out_stride;
                axis.stride = -axis.stride;
                axis.out_stride = -axis.out_stride;
            }
            if (axis.extent != 1) {
                insert(axis);
            }
        }
        merge();
    }

    // Whether it is `outputs` rows of `length` elements, one after another and in order.
    bool is_rows() const {
        return first_result == 0 && std::all_of(axes, axes + rank, [&](const Axis &axis) {
                   return axis.extent == (axis.reduced ? length : outputs) &&
                          axis.stride == (axis.reduced ? 1 : length);
               });
    }

    // The elements of the lowest and the highest address, counted from `first_element`. The lowest
    // is not 0 if indices rise along a reversed axis.
    std::pair<int64_t, int64_t> bounds() const {
        int64_t lowest = 0;
        int64_t highest = 0;
        for (int k = 0; k < rank; k++) {
            (axes[k].stride < 0 ? lowest : highest) += (axes[k].extent - 1) * axes[k].stride;
        }
        return {lowest, highest};
    }

  private:
    // The sort key. A stride of 0 counts as the longest.
    static uint64_t sort_key(const Axis &axis) {
        return static_cast<uint64_t>(std::abs(axis.stride)) - 1;
    }

    void insert(const Axis &axis) {
        int at = rank++;
        for (; at > 0 && sort_key(axes[at - 1]) > sort_key(axis); at--) {
            axes[at] = axes[at - 1];
        }
        axes[at] = axis;
    }

    void merge() {
        int last = 0;
        for (int k = 1; k < rank; k++) {
            Axis &inner = axes[last];
            if (axes[k].reduced == inner.reduced && axes[k].stride == inner.extent * inner.stride &&
                axes[k].out_stride == inner.extent * inner.out_stride) {
                inner.extent *= axes[k].extent;
            } else {
                axes[++last] = axes[k];
            }
        }
        rank = std::min(rank, last + 1);
    }
};

} // namespace rb
