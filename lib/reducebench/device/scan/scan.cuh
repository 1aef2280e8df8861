// Scans that read and write each element once, of flat arrays and along any axis.
#pragma once

#include <reducebench/device/scan/kernel.cuh>
#include <reducebench/device/scan/plan.cuh>
#include <reducebench/device/scratch.cuh>

namespace rb::onepass {
namespace scans {

template <class Op>
cudaError_t find_scan_gpu(Gpu &gpu) {
    return find_gpu<scan_tiles<Op, Kind::chained>>(gpu);
}

template <class Op>
cudaError_t launch_kernel(const Arrays<Op> &arrays, const Plan &plan, const View &view,
                          cudaStream_t stream) {
    const auto launch =
        plan.kind == Kind::segments
            ? launch_overlapped<scan_tiles<Op, Kind::segments>, Arrays<Op>, Tiling, View>
        : plan.kind == Kind::chained
            ? launch_overlapped<scan_tiles<Op, Kind::chained>, Arrays<Op>, Tiling, View>
            : launch_overlapped<scan_tiles<Op, Kind::chained_column>, Arrays<Op>, Tiling, View>;
    return launch(plan.launch.grid, plan.launch.block, plan.shared_bytes, stream, arrays,
                  plan.tiling, view);
}

template <class Op, class Scratch>
cudaError_t scan_in(const Scratch &scratch, const typename Op::Input *input,
                    Results<typename Op::Output> results, const Layout &layout, cudaStream_t stream,
                    const rb_launch &launch) {
    static_assert(input_count<Op> == 1, "a scan takes one input");
    Gpu gpu{};
    if (const cudaError_t error = find_scan_gpu<Op>(gpu)) {
        return error;
    }
    Plan plan{};
    if (Planner<Op>(layout.matrix, gpu, launch).plan(plan) != nullptr) {
        return cudaErrorInvalidValue;
    }
    return scratch.with_zeros(plan.scratch_bytes, stream, [&](void *tree) {
        const Arrays<Op> arrays = {input, layout.matrix.height * layout.matrix.width, results,
                                   tree};
        return arrays.n == 0 ? cudaSuccess : launch_kernel<Op>(arrays, plan, layout.view, stream);
    });
}

template <class Op, class Scratch>
cudaError_t scan_in(const Scratch &scratch, const typename Op::Input *input,
                    Results<typename Op::Output> results, const Tensor &shape, cudaStream_t stream,
                    const rb_launch &launch) {
    Layout layout{};
    return find_layout(shape, layout) ? scan_in<Op>(scratch, input, results, layout, stream, launch)
                                      : cudaErrorInvalidValue;
}

} // namespace scans

// A result for each inclusive prefix. The operator need not be commutative. As in CUB, a call with
// null scratch only sets `bytes`, and scratch may hold anything.
template <class Op>
cudaError_t scan(void *scratch, size_t &bytes, const typename Op::Input *input,
                 Results<typename Op::Output> results, int64_t n, cudaStream_t stream = nullptr,
                 rb_launch launch = {}) {
    return scans::scan_in<Op>(rb::detail::Unzeroed{scratch, bytes}, input, results,
                              scans::layout_of_rows(n, n), stream, launch);
}

// The same in a single launch.
template <class Op>
cudaError_t scan_with(const ScanScratch &scratch, const typename Op::Input *input,
                      Results<typename Op::Output> results, int64_t n,
                      cudaStream_t stream = nullptr, rb_launch launch = {}) {
    return scans::scan_in<Op>(scratch, input, results, scans::layout_of_rows(n, n), stream, launch);
}

// Scans along one axis of a tensor, or along neighbouring axes as if they were merged. The results
// have the tensor's extents, and are dense and in C order.
template <class Op>
cudaError_t scan_axis(void *scratch, size_t &bytes, const typename Op::Input *input,
                      Results<typename Op::Output> results, const Tensor &shape,
                      cudaStream_t stream = nullptr, rb_launch launch = {}) {
    return scans::scan_in<Op>(rb::detail::Unzeroed{scratch, bytes}, input, results, shape, stream,
                              launch);
}

template <class Op>
cudaError_t scan_axis(void *scratch, size_t &bytes, const typename Op::Input *input,
                      typename Op::Output *output, const Tensor &shape,
                      cudaStream_t stream = nullptr, rb_launch launch = {}) {
    return scan_axis<Op>(scratch, bytes, input, Results<typename Op::Output>{output}, shape, stream,
                         launch);
}

// The same in a single launch.
template <class Op>
cudaError_t scan_axis_with(const ScanScratch &scratch, const typename Op::Input *input,
                           Results<typename Op::Output> results, const Tensor &shape,
                           cudaStream_t stream = nullptr, rb_launch launch = {}) {
    return scans::scan_in<Op>(scratch, input, results, shape, stream, launch);
}

} // namespace rb::onepass
