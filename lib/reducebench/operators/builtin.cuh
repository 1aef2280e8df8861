// What each reduction means, once, for every kernel. An operator gives:
//
//   Input, State, Output   the element, the running value, and what is stored
//   identity()             the State of no elements
//   lift(x, index)         the State of one element
//   combine(a, b)          the State of a's elements followed by b's
//   store(results, i, s)   writes result i
#pragma once

#include <cstdint>
#include <cuda/std/limits>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <type_traits>

#define RB_INLINE __host__ __device__ __forceinline__

namespace rb {

template <class Output>
struct Results {
    Output *value;
    int64_t *index = nullptr; // argmin and argmax only
};

template <class T>
constexpr bool is_half = std::is_same_v<T, __half> || std::is_same_v<T, __nv_bfloat16>;

// The type in which elements are compared, and the one in which they are added.
template <class T>
using Comparable =
    std::conditional_t<is_half<T>, float, std::conditional_t<sizeof(T) == 1, int32_t, T>>;
template <class T>
using Total = std::conditional_t<sizeof(T) == 1, int64_t, Comparable<T>>;

// Integers wrap, which only unsigned arithmetic may do.
template <class T>
using Wrapping = typename std::conditional_t<std::is_integral_v<T>, std::make_unsigned<T>,
                                             std::common_type<T>>::type;

enum class Term { plain, absolute, square };

template <class T, Term Kind>
struct Addition {
    using Input = T;
    using State = Total<T>;
    using Output = State;
    static constexpr Term term = Kind;

    static RB_INLINE State identity() { return 0; }
    static RB_INLINE State lift(T element, int64_t /*index*/ = 0) {
        // NOLINTNEXTLINE(bugprone-signed-char-misuse): an i8 is a number
        const auto x = static_cast<State>(element);
        const auto wrapping = static_cast<Wrapping<State>>(x);
        if constexpr (Kind == Term::square) {
            return static_cast<State>(wrapping * wrapping);
        } else if constexpr (Kind == Term::plain) {
            return x;
        } else if constexpr (std::is_integral_v<State>) {
            return static_cast<State>(x < 0 ? 0 - wrapping : wrapping);
        } else {
            return fabs(x);
        }
    }
    static RB_INLINE State combine(State a, State b) {
        return static_cast<State>(static_cast<Wrapping<State>>(a) +
                                  static_cast<Wrapping<State>>(b));
    }
    static RB_INLINE void store(Results<Output> to, int64_t i, State total) { to.value[i] = total; }
};

template <class T, bool Largest>
struct Extreme {
    using Input = T;
    using State = Comparable<T>;
    using Output = T;
    static constexpr bool largest = Largest;

    static RB_INLINE State identity() {
        if constexpr (std::is_integral_v<T>) {
            using Limits = cuda::std::numeric_limits<T>;
            return Largest ? Limits::min() : Limits::max();
        } else {
            constexpr State infinity = cuda::std::numeric_limits<State>::infinity();
            return Largest ? -infinity : infinity;
        }
    }
    // NaN beats every number, and ties with another NaN.
    static RB_INLINE bool beats(State a, State b) {
        const bool no_better = Largest ? a <= b : a >= b;
        if constexpr (std::is_integral_v<T>) {
            return !no_better;
        } else {
            const bool b_is_number = !isnan(b); // apart, so that && needs no branch
            return !no_better && b_is_number;
        }
    }
    static RB_INLINE State lift(T element, int64_t /*index*/ = 0) {
        return static_cast<State>(element);
    }
    static RB_INLINE State combine(State a, State b) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
        if constexpr (std::is_same_v<State, float>) {
            if constexpr (Largest) {
                asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
            } else {
                asm("min.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
            }
            return a;
        }
#endif
        return beats(b, a) ? b : a;
    }
    static RB_INLINE void store(Results<Output> to, int64_t i, State best) {
        to.value[i] = static_cast<T>(best);
    }
};

template <class T, bool Largest>
struct ArgExtreme {
    using Values = Extreme<T, Largest>;
    using Input = T;
    // The index is unsigned so that the identity's -1 loses every tie.
    struct State {
        typename Values::State value;
        uint64_t index;
    };
    using Output = T;
    static constexpr bool largest = Largest;

    static RB_INLINE State identity() { return {Values::identity(), UINT64_MAX}; }
    static RB_INLINE State lift(T element, int64_t index) {
        return {Values::lift(element), static_cast<uint64_t>(index)};
    }
    static RB_INLINE State combine(State a, State b) {
        const bool take_b =
            b.index < a.index ? !Values::beats(a.value, b.value) : Values::beats(b.value, a.value);
        return take_b ? b : a;
    }
    static RB_INLINE void store(Results<Output> to, int64_t i, State best) {
        Values::store(to, i, best.value);
        to.index[i] = static_cast<int64_t>(best.index);
    }
};

template <class T>
using Sum = Addition<T, Term::plain>;
template <class T>
using Asum = Addition<T, Term::absolute>;
template <class T>
using SumSq = Addition<T, Term::square>;
template <class T>
using Min = Extreme<T, false>;
template <class T>
using Max = Extreme<T, true>;
template <class T>
using ArgMin = ArgExtreme<T, false>;
template <class T>
using ArgMax = ArgExtreme<T, true>;

template <class Op>
constexpr bool is_addition = false;
template <class T, Term Kind>
inline constexpr bool is_addition<Addition<T, Kind>> = true;

template <class Op>
constexpr bool is_extreme = false;
template <class T, bool Largest>
inline constexpr bool is_extreme<Extreme<T, Largest>> = true;

template <class Op>
constexpr bool is_arg_extreme = false;
template <class T, bool Largest>
inline constexpr bool is_arg_extreme<ArgExtreme<T, Largest>> = true;

} // namespace rb
