// Correctly rounded sums of floating-point values. See docs/library.md.
#pragma once

#include <reducebench/device/boxes/reduce.cuh>
#include <reducebench/device/exact/kernel.cuh>
#include <reducebench/device/exact/long_sum.cuh>
#include <reducebench/device/exact/tuning.cuh>
#include <reducebench/device/scratch.cuh>

namespace rb::exact {

// Why the kernel can't take a launch shape, or null.
template <class Op>
const char *check_launch(const rb_launch &launch) {
    if (launch.grid > detail::Adder<Op>::Sum::max_grid) {
        return "its scratch counts at most 8191 blocks";
    }
    return onepass::whole::check_tiles<typename Op::Input>(launch);
}

// Fills in what `launch` leaves at zero, for the current device.
template <class Op>
cudaError_t complete_launch(int64_t n, rb_launch &launch, int *wave = nullptr) {
    if (n < 0 || check_launch<Op>(launch) != nullptr) {
        return cudaErrorInvalidValue;
    }
    Gpu gpu{};
    if (const cudaError_t error = find_gpu<kernel<Op>>(gpu)) {
        return error;
    }
    using Adder = detail::Adder<Op>;
    const auto fits = [&](int block) { return Adder::shared_bytes(block) <= gpu.max_shared_bytes; };
    const onepass::whole::Policy policy = {
        fits(tuning::block) ? tuning::block : tuning::small_block, loads_in_flight,
        tuning::waves_from, Adder::Sum::max_grid};
    launch = onepass::whole::choose_launch<typename Op::Input>(n, gpu.processors, launch, policy);
    if (!fits(launch.block)) {
        return cudaErrorLaunchOutOfResources;
    }
    if (wave != nullptr) {
        *wave = onepass::whole::wave_blocks(gpu.processors, launch.block);
    }
    return cudaSuccess;
}

template <class Op>
constexpr void require_exact_sum() {
    static_assert(is_addition<Op> && std::is_floating_point_v<typename Op::Output>,
                  "exact takes rb::Sum or rb::Asum of a floating-point type");
    static_assert(Op::term != Term::square, "a square would be rounded before it is added");
}

template <class Op, class Scratch>
cudaError_t reduce_in(const Scratch &scratch, const typename Op::Input *input,
                      typename Op::Output *output, int64_t n, cudaStream_t stream,
                      rb_launch launch) {
    require_exact_sum<Op>();
    using Adder = detail::Adder<Op>;
    int wave = 0;
    if (const cudaError_t error = complete_launch<Op>(n, launch, &wave)) {
        return error;
    }
    return scratch.with_zeros(Adder::Sum::scratch_bytes, stream, [&](void *zeros) {
        return launch_overlapped<kernel<Op>>(
            launch.grid, launch.block, Adder::shared_bytes(launch.block), stream,
            Tiles<typename Op::Input>(input, n, launch, wave), output, zeros);
    });
}

// Op is Sum<T> or Asum<T>. Scratch is as for the calls of the same names in `onepass`.
template <class Op>
cudaError_t reduce(void *scratch, size_t &bytes, const typename Op::Input *input,
                   typename Op::Output *output, int64_t n, cudaStream_t stream = nullptr,
                   rb_launch launch = {}) {
    return reduce_in<Op>(rb::detail::Unzeroed{scratch, bytes}, input, output, n, stream, launch);
}

template <class Op>
cudaError_t reduce_with(const ReduceScratch &scratch, const typename Op::Input *input,
                        typename Op::Output *output, int64_t n, cudaStream_t stream = nullptr,
                        rb_launch launch = {}) {
    return reduce_in<Op>(scratch, input, output, n, stream, launch);
}

template <class T>
cudaError_t sum(void *scratch, size_t &bytes, const T *input, Total<T> *output, int64_t n,
                cudaStream_t stream = nullptr) {
    return reduce<Sum<T>>(scratch, bytes, input, output, n, stream);
}

template <class T>
cudaError_t sum_with(const ReduceScratch &scratch, const T *input, Total<T> *output, int64_t n,
                     cudaStream_t stream = nullptr) {
    return reduce_with<Sum<T>>(scratch, input, output, n, stream);
}

// Op is Sum<T> or Asum<T>. The rest is as for onepass::reduce_axes.
template <class Op>
cudaError_t reduce_axes(void *scratch, size_t &bytes, const typename Op::Input *input,
                        typename Op::Output *output, const Tensor &shape,
                        cudaStream_t stream = nullptr) {
    require_exact_sum<Op>();
    return shape.is_valid() ? onepass::boxes::reduce<detail::LongSum<Op>>(
                                  scratch, bytes, input, {output}, {shape, false}, stream)
                            : cudaErrorInvalidValue;
}

} // namespace rb::exact
