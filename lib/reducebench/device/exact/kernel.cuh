// The correctly rounded sum of floating-point values, in one launch. See docs/library.md.
#pragma once

#include <reducebench/device/exact/fixed_point.cuh>
#include <reducebench/device/launch.cuh>
#include <reducebench/device/scratch.cuh>
#include <reducebench/device/whole/plan.cuh>
#include <reducebench/operators/builtin.cuh>

namespace rb::exact {
namespace detail {

// Values whose exponents lie in one window of 16 are integers below 2^39 in that window's unit, so
// a double adds 2^14 of them without rounding. Each thread has a double for each window.
template <class Op>
class WindowAdder {
    using T = typename Op::Input;
    static constexpr int windows = 16;
    static constexpr int window_exponents = 16;
    // Sixteen threads' windows are added up as doubles too. Besides its vectors, a thread of a
    // whole warp may take a few loose elements, for which one step's room is left.
    static constexpr int steps_per_flush =
        (1 << 14) / 16 / (loads_in_flight * Vector<T>::width) - 1;

  public:
    using Sum = FixedPoint<float, 1>;

    static size_t shared_bytes(int block) {
        return divide_up(block, warp_size) * warp_size * windows * sizeof(double);
    }

    __device__ __forceinline__ WindowAdder(Sum &of_block, double *shared)
        : sum(of_block), of_warp(shared + threadIdx.x / warp_size * warp_size * windows),
          own(of_warp + lane_id()) {
        clear();
    }

    __device__ __forceinline__ void take(T element, int64_t /*index*/ = 0) {
        float x = Element<T>::widen(element);
        if constexpr (Op::term == Term::absolute) {
            x = unflushed::abs(x);
        }
        own[(__float_as_uint(x) >> 27) % windows * warp_size] += unflushed::widen(x);
    }

    __device__ __forceinline__ void take(const Vector<T> &vector, int64_t /*index*/) {
#pragma unroll
        for (int i = 0; i < Vector<T>::width; i++) {
            take(vector[i]);
        }
    }

    __device__ __forceinline__ void end_step() {
        if (++steps == steps_per_flush) {
            flush();
            __syncwarp();
            clear();
        }
    }

    __device__ __forceinline__ void flush() {
        if (lanes_in_warp() < warp_size) {
#pragma unroll 1
            for (int window = 0; window < windows; window++) {
                deposit(own[window * warp_size], window);
            }
            return;
        }
        // Each lane adds up one window of its half of the warp, starting at a bank of its own.
        __syncwarp();
        const int window = lane_id() % windows;
        const double *half = of_warp + window * warp_size + (lane_id() - window);
        double parts[4] = {};
#pragma unroll
        for (int i = 0; i < windows; i++) {
            parts[i % 4] += half[i ^ window];
        }
        deposit((parts[0] + parts[1]) + (parts[2] + parts[3]), window);
    }

  private:
    Sum &sum;
    double *of_warp; // by window, then lane
    double *own;
    int steps = 0;

    __device__ __forceinline__ void clear() {
#pragma unroll
        for (int window = 0; window < windows; window++) {
            own[window * warp_size] = 0;
        }
        steps = 0;
    }

    __device__ __forceinline__ void deposit(double x, int window) {
        const int position = window * window_exponents;
        const double per_unit = __hiloint2double((1023 - Sum::unit_exponent - position) << 20, 0);
        if (!isfinite(x)) {
            sum.add_nonfinite(x);
        } else if (x != 0) {
            sum.add(x < 0, __double2ull_rz(fabs(x) * per_unit), position);
        }
    }
};

// No wider float exists, so a thread keeps its sum as two doubles, and whatever those can't hold
// without rounding goes into the block's integer. On data of a narrow range that is next to
// nothing.
template <class Op>
class DoubleAdder {
  public:
    using Sum = FixedPoint<double, warp_size>;

    static size_t shared_bytes(int /*block*/) { return 0; }

    __device__ __forceinline__ DoubleAdder(Sum &of_block, double * /*shared*/) : sum(of_block) {}

    __device__ __forceinline__ void take(double element, int64_t /*index*/ = 0) {
        const double x = Op::lift(element);
        deposit(fabs(x) < largest_added ? add_to(low, add_to(high, x)) : x);
    }

    __device__ __forceinline__ void take(const Vector<double> &vector, int64_t /*index*/) {
        take(vector[0]);
        take(vector[1]);
    }

    __device__ __forceinline__ void end_step() {}

    __device__ __forceinline__ void flush() {
        deposit(high);
        deposit(low);
    }

  private:
    Sum &sum;
    double high = 0;
    double low = 0;

    __device__ __forceinline__ void deposit(double x) {
        if (x == 0) {
            return;
        }
        const DoubleParts parts(x);
        if (isfinite(x)) {
            sum.add(parts.negative, parts.significand, parts.position);
        } else {
            sum.add_nonfinite(x);
        }
    }
};

template <class Op>
using Adder = std::conditional_t<std::is_same_v<typename Op::Input, double>, DoubleAdder<Op>,
                                 WindowAdder<Op>>;

} // namespace detail

template <class Op>
__global__ void __launch_bounds__(max_block, 1)
    kernel(Tiles<typename Op::Input> tiles, typename Op::Output *result, void *scratch) {
    using Sum = typename detail::Adder<Op>::Sum;
    extern __shared__ double exact_windows[];
    __shared__ Sum sum;
    tiles.prefetch();
    sum.clear();
    detail::Adder<Op> adder(sum, exact_windows);
    __syncthreads();
    grid_dependency_sync();
    const unsigned ticket = Sum::ticket(scratch);
    tiles.read(adder);
    adder.flush();
    sum.finish(scratch, ticket, result);
}

// Why the kernel can't take a launch shape, or null.
template <class Op>
const char *check_shape(const rb_launch &shape) {
    if (shape.grid > detail::Adder<Op>::Sum::max_grid) {
        return "its scratch counts at most 8191 blocks";
    }
    return rb::check_shape<typename Op::Input>(shape);
}

// Fills in what `shape` leaves at zero, for the current device.
template <class Op>
cudaError_t complete_shape(int64_t n, rb_launch &shape, int *wave = nullptr) {
    if (n < 0 || check_shape<Op>(shape) != nullptr) {
        return cudaErrorInvalidValue;
    }
    Gpu gpu{};
    if (const cudaError_t error = find_gpu<kernel<Op>>(gpu)) {
        return error;
    }
    using Adder = detail::Adder<Op>;
    const auto fits = [&](int block) { return Adder::shared_bytes(block) <= gpu.max_shared_bytes; };
    // The windows of 512 threads are just too much for sm_75. Starting and ending a block costs
    // more than in `onepass`, so waves pay later.
    const Tuning tuning = {fits(512) ? 512 : 256, loads_in_flight, 1 << 18, Adder::Sum::max_grid};
    shape = choose_shape<typename Op::Input>(n, gpu.processors, shape, tuning);
    if (!fits(shape.block)) {
        return cudaErrorLaunchOutOfResources;
    }
    if (wave != nullptr) {
        *wave = wave_blocks(gpu.processors, shape.block);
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
                      rb_launch shape) {
    require_exact_sum<Op>();
    using Adder = detail::Adder<Op>;
    int wave = 0;
    if (const cudaError_t error = complete_shape<Op>(n, shape, &wave)) {
        return error;
    }
    return scratch.with_zeros(Adder::Sum::scratch_bytes, stream, [&](void *zeros) {
        return launch_overlapped<kernel<Op>>(
            shape.grid, shape.block, Adder::shared_bytes(shape.block), stream,
            Tiles<typename Op::Input>(input, n, shape, wave), output, zeros);
    });
}

// Op is Sum<T> or Asum<T>. Scratch is as for the calls of the same names in `onepass`.
template <class Op>
cudaError_t reduce(void *scratch, size_t &bytes, const typename Op::Input *input,
                   typename Op::Output *output, int64_t n, cudaStream_t stream = nullptr,
                   rb_launch shape = {}) {
    return reduce_in<Op>(rb::detail::Unzeroed{scratch, bytes}, input, output, n, stream, shape);
}

template <class Op>
cudaError_t reduce_with(const ReduceScratch &scratch, const typename Op::Input *input,
                        typename Op::Output *output, int64_t n, cudaStream_t stream = nullptr,
                        rb_launch shape = {}) {
    return reduce_in<Op>(scratch, input, output, n, stream, shape);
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

} // namespace rb::exact
