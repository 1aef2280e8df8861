// Converts a linear position to offsets in a strided tensor, by multiplications and shifts.
#pragma once

#include <reducebench/thread/divisor.cuh>

namespace rb {

constexpr int max_rank = 8;

// Where an element is read from, and where it or its result goes. Each use gives the units.
struct Offsets {
    int64_t source, target;
};

// Positions count along the innermost axis first, and stay below 2^31.
struct Coordinates {
    int inner_rank = -1;
    Offsets outermost = {};
    struct {
        Divisor<uint32_t> extent;
        Offsets stride;
    } inner[max_rank - 1] = {};
    int64_t count = 1;

    void add_outer_axis(int64_t extent, Offsets stride) {
        if (extent == 1) {
            return;
        }
        if (inner_rank >= 0) {
            int64_t last_extent = count;
            for (int axis = 0; axis < inner_rank; axis++) {
                last_extent /= inner[axis].extent.value;
            }
            inner[inner_rank] = {Divisor<uint32_t>(last_extent), outermost};
        }
        inner_rank++;
        outermost = stride;
        count *= extent;
    }

    __device__ __forceinline__ Offsets operator[](uint32_t position) const {
        Offsets at = {};
        const auto split_off = [&](int axis) {
            const uint32_t rest = inner[axis].extent.quotient(position);
            const uint32_t coordinate = position - rest * inner[axis].extent.value;
            at.source += coordinate * inner[axis].stride.source;
            at.target += coordinate * inner[axis].stride.target;
            position = rest;
        };
        // More than two axes are rare, and a constant index is much quicker.
        if (inner_rank > 0) {
            split_off(0);
#pragma unroll 1
            for (int axis = 1; axis < inner_rank; axis++) {
                split_off(axis);
            }
        }
        return {at.source + position * outermost.source, at.target + position * outermost.target};
    }
};

} // namespace rb
