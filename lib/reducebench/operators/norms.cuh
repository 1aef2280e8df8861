// Built-in operators whose terms could leave the range of a float: the L2 norm and log-sum-exp.
// The dot product is here too.
#pragma once

#include <reducebench/operators/builtin.cuh>

namespace rb {

template <class T>
struct Dot : Sum<T> {
    using Unindexed = Dot;
    using SecondInput = T;
    using State = Total<T>;

    static RB_INLINE State lift(T x, T y, int64_t /*index*/) {
        return static_cast<State>(static_cast<Wrapping<State>>(Sum<T>::lift(x)) *
                                  static_cast<Wrapping<State>>(Sum<T>::lift(y)));
    }
};

// Adds the squares in a type with room for them.
template <class T, class Squares>
struct WideNorm {
    using Unindexed = WideNorm;
    using Input = T;
    using State = Squares;
    using Output = Real<T>;

    static RB_INLINE State identity() { return 0; }
    static RB_INLINE State lift(T element, int64_t /*index*/ = 0) {
        const auto x = static_cast<State>(Element<T>::widen(element));
        return x * x;
    }
    static RB_INLINE State combine(State a, State b) { return a + b; }
    static RB_INLINE Output finish(State squares) {
        using Float = std::conditional_t<std::is_integral_v<State>, double, State>;
        return static_cast<Output>(sqrt(static_cast<Float>(squares)));
    }
};

// Nothing is wider than a double, so small and large elements are scaled, and summed separately
// (Blue, 1978).
struct ScaledNorm {
    using Unindexed = ScaledNorm;
    using Input = double;
    struct State {
        double small, medium, large;
    };
    using Output = double;
    static constexpr double scale_up = 0x1p537;
    static constexpr double scale_down = 0x1p-538;

    static RB_INLINE State identity() { return {0, 0, 0}; }
    static RB_INLINE State lift(double x, int64_t /*index*/ = 0) {
        const bool is_small = fabs(x) < 0x1p-511;
        const bool is_large = fabs(x) > 0x1p486;
        const double scaled = x * (is_small ? scale_up : is_large ? scale_down : 1);
        const double square = scaled * scaled;
        return {is_small ? square : 0, is_small || is_large ? 0 : square, is_large ? square : 0};
    }
    static RB_INLINE State combine(State a, State b) {
        return {a.small + b.small, a.medium + b.medium, a.large + b.large};
    }
    static RB_INLINE Output finish(State squares) {
        if (squares.large > 0) {
            return sqrt(squares.large + squares.medium * scale_down * scale_down) / scale_down;
        }
        return squares.medium == 0 ? sqrt(squares.small) / scale_up
                                   : sqrt(squares.medium + squares.small / scale_up / scale_up);
    }
};

template <class T>
constexpr bool squares_fit_total = sizeof(T) == 1 || std::is_same_v<T, __half>;

template <class T>
using Norm =
    std::conditional_t<std::is_same_v<T, double>, ScaledNorm,
                       WideNorm<T, std::conditional_t<squares_fit_total<T>, Total<T>, double>>>;

// The largest element so far, and the sum of exp(x - largest).
template <class T>
struct LogSumExp {
    using Unindexed = LogSumExp;
    using Input = T;
    using Output = Real<T>;
    struct State {
        Output largest, sum;
    };

    static RB_INLINE State identity() { return {Max<Output>::identity(), 0}; }
    static RB_INLINE State lift(T element, int64_t /*index*/ = 0) {
        return {static_cast<Output>(Element<T>::widen(element)), 1};
    }
    static RB_INLINE State combine(State a, State b) {
        // Only the lower side needs an exponential.
        const State high = b.largest > a.largest ? b : a;
        const State low = b.largest > a.largest ? a : b;
        return {Max<Output>::combine(a.largest, b.largest),
                high.sum + low.sum * weight(low.largest, high.largest)};
    }
    static RB_INLINE Output finish(State state) {
        return std::isfinite(state.largest) ? state.largest + log(state.sum) : state.largest;
    }

    // exp(x - largest), and 0 where both are minus infinity.
    static RB_INLINE Output weight(Output x, Output largest) {
        constexpr Output floor = lowest_finite;
        Output power = x - fmax(largest, floor);
#ifdef __CUDA_ARCH__
        if constexpr (std::is_same_v<Output, float>) {
            constexpr float log2_e = 1.44269504088896341F;
            asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(power * log2_e));
            return power;
        } else
#endif
        {
            return exp(power);
        }
    }

  private:
    static constexpr Output lowest_finite = std::numeric_limits<Output>::lowest();
};

} // namespace rb
