// What is reduced by key.
#pragma once

#include <reducebench/operators/magnitudes.cuh>

namespace rb {

// Values are [outer][positions][width], with one key for each position. Results are
// [outer][bins][width], and dense. Strides are in elements, and may be zero or negative.
struct Keyed {
    int64_t positions = 0;
    int64_t bins = 0;
    int64_t width = 1;
    int64_t outer = 1;
    int64_t column_stride = 1;
    int64_t position_stride = width * column_stride;
    int64_t outer_stride = positions * position_stride;
};

// Counts the keys themselves. It reads no values, and has one column.
struct Histogram : Count<unsigned char> {
    static RB_INLINE State lift(Input /*none*/, int64_t /*index*/ = 0) { return 1; }
};

} // namespace rb
