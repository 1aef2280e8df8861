// Built-in operators for the mean and the variance.
#pragma once

#include <reducebench/operators/builtin.cuh>

namespace rb {

template <class T>
struct Mean {
    using Unindexed = Mean;
    using Input = T;
    using Output = Real<T>;
    // Narrow integers add up exactly. Wide ones would wrap.
    static constexpr bool sums_in_total_type = !std::is_integral_v<T> || sizeof(T) < 4;
    using Sum = std::conditional_t<sums_in_total_type, Total<T>, double>;
    struct State {
        Sum sum;
        int64_t count;
    };

    static RB_INLINE State identity() { return {0, 0}; }
    static RB_INLINE State lift(T element, int64_t /*index*/ = 0) {
        return {static_cast<Sum>(Element<T>::widen(element)), 1};
    }
    static RB_INLINE State combine(State a, State b) { return {a.sum + b.sum, a.count + b.count}; }
    static RB_INLINE Output finish(State state) {
        return static_cast<Output>(state.sum) / static_cast<Output>(state.count);
    }
};

// The shifted-data algorithm: sums of x - pivot and of its square. The pivot follows the mean, so
// nothing cancels. Unlike in Welford's method, the mean's rounding error is kept, in `sum`.
template <class T>
struct PivotedMeanVar {
    using Unindexed = PivotedMeanVar;
    using Input = T;
    using Float = Real<T>;
    using Output = Several<Float, Float>;
    struct State {
        Float count, pivot, sum, squares;
    };

    static RB_INLINE State identity() { return {0, 0, 0, 0}; }
    static RB_INLINE State lift(T element, int64_t /*index*/ = 0) {
        const auto x = static_cast<Float>(Element<T>::widen(element));
        return std::isfinite(x) ? State{1, x, 0, 0} : State{1, 0, x, x * x};
    }
    static RB_INLINE State combine(State a, State b) {
        const Float count = a.count + b.count;
        const Float weight = approximate_divide(b.count, count);
        const Float difference = b.pivot - a.pivot;
        const Float merged_pivot = std::isfinite(difference)
                                       ? a.pivot + difference * weight
                                       : a.pivot * (1 - weight) + b.pivot * weight;
        // An approximate weight would move the pivot of one side when the other is empty.
        const Float pivot = a.count == 0 ? b.pivot : merged_pivot;
        a = recenter(a, pivot);
        b = recenter(b, pivot);
        return {count, pivot, a.sum + b.sum, a.squares + b.squares};
    }
    static RB_INLINE Output finish(State state) {
        const Float offset = state.sum / state.count;
        const Float variance = (state.squares - state.sum * offset) / state.count;
        // With a finite mean, NaN can only come from squares that overflowed.
        const bool overflowed = std::isfinite(offset) && std::isnan(variance);
        return {state.pivot + offset, {overflowed ? INFINITY : variance < 0 ? 0 : variance}};
    }

    // The same elements, measured from another pivot.
    static RB_INLINE State recenter(State state, Float pivot) {
        const Float move = pivot - state.pivot;
        const Float sum = std::fma(-state.count, move, state.sum);
        return {state.count, pivot, sum, std::fma(-move, state.sum + sum, state.squares)};
    }

    // Any pivot near the mean will do.
    static RB_INLINE Float approximate_divide(Float a, Float b) {
#ifdef __CUDA_ARCH__
        float reciprocal = 0;
        asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(reciprocal) : "f"(static_cast<float>(b)));
        return a * reciprocal;
#else
        return a / b;
#endif
    }
};

// Bytes and their squares add up exactly, so the textbook formula is safe in 128 bits.
template <class T>
struct ExactMeanVar {
    using Unindexed = ExactMeanVar;
    using Input = T;
    using Output = Several<double, double>;
    struct State {
        int64_t count, sum, squares;
    };

    static RB_INLINE State identity() { return {0, 0, 0}; }
    static RB_INLINE State lift(T element, int64_t /*index*/ = 0) {
        const int64_t x = Element<T>::widen(element);
        return {1, x, x * x};
    }
    static RB_INLINE State combine(State a, State b) {
        return {a.count + b.count, a.sum + b.sum, a.squares + b.squares};
    }
    static RB_INLINE Output finish(State state) {
        const auto spread = static_cast<__uint128_t>(__int128_t{state.count} * state.squares -
                                                     __int128_t{state.sum} * state.sum);
        const double rounded = static_cast<double>(static_cast<uint64_t>(spread >> 64)) * 0x1p64 +
                               static_cast<double>(static_cast<uint64_t>(spread));
        const auto count = static_cast<double>(state.count);
        return {static_cast<double>(state.sum) / count, {rounded / (count * count)}};
    }
};

// The mean and the population variance.
template <class T>
using MeanVar = std::conditional_t<is_byte<T>, ExactMeanVar<T>, PivotedMeanVar<T>>;

} // namespace rb
