// Simplifies a normalization's shape: sorts its axes as the output lies, and merges neighbours.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <reducebench/device/tensor.cuh>
#include <reducebench/operators/normalizations.cuh>

namespace rb::onepass::normalizing {

using normalization::Weights;

// Where an element is, or the step along an axis.
struct Place {
    int64_t in, out;
    int64_t row;      // its number, in C order of the kept axes
    int64_t position; // of its weight, or as a target gives it
    int64_t sharer;   // of its run, among those of its channel

    RB_INLINE Place operator+(const Place &b) const {
        return {in + b.in, out + b.out, row + b.row, position + b.position, sharer + b.sharer};
    }
    RB_INLINE Place operator*(int64_t n) const {
        return {in * n, out * n, row * n, position * n, sharer * n};
    }
};

struct Axis {
    int64_t extent = 1;
    Place stride = {};
    bool is_reduced = true;
};

// Counts through some axes, innermost first.
struct Axes {
    int outermost = 0;
    int64_t count = 1;
    Place strides[max_rank] = {};
    Divisor<uint64_t> extents[max_rank - 1];

    void add_outer(const Axis &axis) {
        if (count > 1) {
            extents[outermost++] = Divisor<uint64_t>(last_extent);
        }
        strides[outermost] = axis.stride;
        last_extent = axis.extent;
        count *= axis.extent;
    }

    bool has_outputs_at_multiples_of(int elements) const {
        return std::all_of(strides, strides + outermost + 1,
                           [&](const Place &step) { return step.out % elements == 0; });
    }

    bool has_evenly_spaced_outputs() const {
        bool is_even = true;
        for (int k = 0; k < outermost; k++) {
            is_even &=
                strides[k + 1].out == strides[k].out * static_cast<int64_t>(extents[k].value);
        }
        return is_even;
    }

    __device__ __forceinline__ Place operator[](int64_t index) const {
        if (outermost == 0) {
            return strides[0] * index;
        }
        Place at = {};
#pragma unroll 1
        for (int k = 0; k < outermost; k++) {
            const auto rest = static_cast<int64_t>(extents[k].quotient(index));
            at = at + strides[k] * (index - rest * static_cast<int64_t>(extents[k].value));
            index = rest;
        }
        return at + strides[outermost] * index;
    }

  private:
    int64_t last_extent = 1;
};

struct Layout {
    int rank = 0;
    Axis axes[max_rank + 1]; // innermost first; a channel axis is split in two
    int64_t rows = 1, length = 1;
    int64_t weights = 0, channels = 1; // the latter of a group

    // With weights by channel, `in` has axis 0 kept, and its axis 1 has `groups` groups.
    Layout(const Tensor &in, const Tensor &out, Weights by, bool has_positions, int64_t groups) {
        for (int k = in.rank - 1; k >= 0; k--) {
            const int64_t extent = in.extents[k];
            const Place step = {in.strides[k], out.strides[k], 0, 0, 0};
            if (by == Weights::channel && k == 1) {
                channels = extent / groups;
                add({channels, step + Place{0, 0, 0, 1, 0}, true});
                add({groups, step * channels + Place{0, 0, 1, channels, 0}, false});
            } else if (in.has_axis(k)) {
                add({extent, step + Place{0, 0, 0, has_positions ? length : 0, 0}, true});
            } else {
                add({extent, step + Place{0, 0, rows, 0, 0}, false});
            }
        }
        weights = by == Weights::channel ? in.extents[1] : length;
        merge();
    }

  private:
    void add(const Axis &axis) {
        (axis.is_reduced ? length : rows) *= axis.extent;
        if (axis.extent == 1) {
            return;
        }
        // A stride of 0 counts as the longest.
        const auto key = [](const Axis &a) { return uint64_t(std::abs(a.stride.out)) - 1; };
        int at = rank++;
        for (; at > 0 && key(axes[at - 1]) > key(axis); at--) {
            axes[at] = axes[at - 1];
        }
        axes[at] = axis;
    }

    void merge() {
        int last = 0;
        for (int k = 1; k < rank; k++) {
            const Place next = axes[last].stride * axes[last].extent, &step = axes[k].stride;
            if (axes[k].is_reduced == axes[last].is_reduced && step.in == next.in &&
                step.out == next.out && step.row == next.row && step.position == next.position) {
                axes[last].extent *= axes[k].extent;
            } else {
                axes[++last] = axes[k];
            }
        }
        rank = std::min(rank, last + 1);
    }
};

} // namespace rb::onepass::normalizing
