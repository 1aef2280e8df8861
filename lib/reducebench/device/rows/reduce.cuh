// A reduction of each row of an array, with the same bits on every call. See docs/library.md.
#pragma once

#include <reducebench/device/partials.cuh>
#include <reducebench/device/rows/kernel.cuh>
#include <reducebench/device/rows/plan.cuh>

namespace rb::onepass {

namespace rows {

template <class Op>
cudaError_t launch_kernel(const Arrays<Op> &arrays, const Layout &layout, const Mapping &mapping,
                          cudaStream_t stream, const rb_launch &launch) {
    if (mapping.rows_in_tile > 0) {
        const int in_tile = static_cast<int>(mapping.rows_in_tile);
        return launch_overlapped<short_rows<Op>>(
            launch.grid, launch.block, in_tile * layout.row_bytes() + tile_padding, stream, arrays,
            static_cast<int>(layout.length), in_tile, team_log(in_tile, launch.block));
    }
    return launch_overlapped<long_rows<Op>>(launch.grid, launch.block, 0, stream, arrays,
                                            layout.length, static_cast<int>(mapping.split_length),
                                            static_cast<unsigned>(mapping.splits));
}

} // namespace rows

// A result for each `row_length` of the n elements. The last row may be shorter. As in CUB, a call
// with null scratch only sets `bytes`, and scratch may hold anything.
template <class Op>
cudaError_t reduce_rows(void *scratch, size_t &bytes, const typename Op::Input *input,
                        Results<typename Op::Output> results, int64_t n, int64_t row_length,
                        cudaStream_t stream = nullptr, rb_launch launch = {}) {
    static_assert(input_count<Op> == 1, "rows of several inputs are for reduce_axes");
    if (n < 0 || row_length < 1) {
        return cudaErrorInvalidValue;
    }
    Gpu gpu{};
    if (const cudaError_t error = find_gpu<rows::short_rows<Op>>(gpu)) {
        return error;
    }
    const rows::Layout layout(n, row_length, sizeof *input);
    if (rows::choose_launch<Op>(layout, gpu.processors, launch) != nullptr) {
        return cudaErrorInvalidValue;
    }
    const rows::Mapping mapping = rows::map_rows(layout, launch);
    return launch_and_combine<Op>(
        scratch, bytes, layout.count, mapping.splits, results, stream, [&] {
            return rows::launch_kernel<Op>({input, n, results, scratch}, layout, mapping, stream,
                                           launch);
        });
}

} // namespace rb::onepass
