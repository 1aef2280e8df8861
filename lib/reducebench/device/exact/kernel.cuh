// A correctly rounded sum in one launch: threads add into doubles in ways that can't round, and
// flush those into a superaccumulator (fixed_point.cuh), which the last block rounds once.
#pragma once

#include <reducebench/device/exact/fixed_point.cuh>
#include <reducebench/device/launch.cuh>
#include <reducebench/device/whole/tiles.cuh>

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
    // whole warp may take a few peeled elements, for which one step is held back.
    static constexpr int steps_per_flush =
        (1 << 14) / 16 / (loads_in_flight * Vector<T>::width) - 1;

  public:
    using Sum = FixedPoint<float, 1>;

    static size_t shared_bytes(int block) {
        return divide_up(block, warp_size) * warp_size * windows * sizeof(double);
    }

    __device__ __forceinline__ WindowAdder(Sum &block_sum, double *shared)
        : sum(block_sum), warp_windows(shared + threadIdx.x / warp_size * warp_size * windows),
          thread_windows(warp_windows + lane_id()) {
        clear();
    }

    __device__ __forceinline__ void add(T element, int64_t /*index*/ = 0) {
        float x = Element<T>::widen(element);
        if constexpr (Op::term == Term::absolute) {
            x = unflushed::abs(x);
        }
        thread_windows[(__float_as_uint(x) >> 27) % windows * warp_size] += unflushed::widen(x);
    }

    __device__ __forceinline__ void add(const Vector<T> &vector, int64_t /*index*/) {
#pragma unroll
        for (int i = 0; i < Vector<T>::width; i++) {
            add(vector[i]);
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
                spill(thread_windows[window * warp_size], window);
            }
            return;
        }
        // Each lane adds up one window of its half of the warp, starting at a bank of its own.
        __syncwarp();
        const int window = lane_id() % windows;
        const double *half = warp_windows + window * warp_size + (lane_id() - window);
        double parts[4] = {};
#pragma unroll
        for (int i = 0; i < windows; i++) {
            parts[i % 4] += half[i ^ window];
        }
        spill((parts[0] + parts[1]) + (parts[2] + parts[3]), window);
    }

  private:
    Sum &sum;
    double *warp_windows; // by window, then lane
    double *thread_windows;
    int steps = 0;

    __device__ __forceinline__ void clear() {
#pragma unroll
        for (int window = 0; window < windows; window++) {
            thread_windows[window * warp_size] = 0;
        }
        steps = 0;
    }

    __device__ __forceinline__ void spill(double x, int window) {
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

    __device__ __forceinline__ DoubleAdder(Sum &block_sum, double * /*shared*/) : sum(block_sum) {}

    __device__ __forceinline__ void add(double element, int64_t /*index*/ = 0) {
        const double x = Op::lift(element);
        spill(fabs(x) < two_sum_limit ? two_sum(low, two_sum(high, x)) : x);
    }

    __device__ __forceinline__ void add(const Vector<double> &vector, int64_t /*index*/) {
        add(vector[0]);
        add(vector[1]);
    }

    __device__ __forceinline__ void end_step() {}

    __device__ __forceinline__ void flush() {
        spill(high);
        spill(low);
    }

  private:
    Sum &sum;
    double high = 0;
    double low = 0;

    __device__ __forceinline__ void spill(double x) {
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

} // namespace rb::exact
