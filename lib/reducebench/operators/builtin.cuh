// The built-in operators: sums, extremes, and extremes with their index.
#pragma once

#include <cmath>
#include <reducebench/operators/inputs.cuh>

namespace rb {

// Integers wrap, which only unsigned arithmetic may do.
template <class T>
using Wrapping = typename std::conditional_t<std::is_integral_v<T>, std::make_unsigned<T>,
                                             std::common_type<T>>::type;

enum class Term { plain, absolute, square };

template <class T, Term Kind>
struct Addition : detail::Stores<Addition<T, Kind>, Total<T>, Total<T>> {
    using Unindexed = Addition;
    using Input = T;
    using State = Total<T>;
    using Output = State;
    static constexpr Term term = Kind;

    static RB_INLINE State identity() { return 0; }
    static RB_INLINE State lift(T element, int64_t /*index*/ = 0) {
        const auto x = static_cast<State>(Element<T>::widen(element));
        const auto wrapping = static_cast<Wrapping<State>>(x);
        if constexpr (Kind == Term::square) {
            return static_cast<State>(wrapping * wrapping);
        } else if constexpr (Kind == Term::plain || std::is_unsigned_v<State>) {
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
    static RB_INLINE Output finish(State total) { return total; }
};

template <class T>
struct Prod : detail::Stores<Prod<T>, Total<T>, Total<T>> {
    using Unindexed = Prod;
    using Input = T;
    using State = Total<T>;
    using Output = State;

    static RB_INLINE State identity() { return 1; }
    static RB_INLINE State lift(T element, int64_t /*index*/ = 0) {
        return static_cast<State>(Element<T>::widen(element));
    }
    static RB_INLINE State combine(State a, State b) {
        return static_cast<State>(static_cast<Wrapping<State>>(a) *
                                  static_cast<Wrapping<State>>(b));
    }
    static RB_INLINE Output finish(State product) { return product; }
};

template <class T, bool Largest>
struct Extreme : detail::Stores<Extreme<T, Largest>, Comparable<T>, T> {
    using Unindexed = Extreme;
    using Input = T;
    using State = Comparable<T>;
    using Output = T;
    static constexpr bool largest = Largest;

    static RB_INLINE State identity() {
        constexpr State worst = Largest ? Element<T>::lowest : Element<T>::highest;
        return worst;
    }
    // NaN beats every number, and ties with another NaN.
    static RB_INLINE bool beats(State a, State b) {
        const bool no_better = Largest ? a <= b : a >= b;
        if constexpr (std::is_integral_v<T>) {
            return !no_better;
        } else {
            const bool b_is_number = !std::isnan(b); // separate, so that && needs no branch
            return !no_better && b_is_number;
        }
    }
    static RB_INLINE State lift(T element, int64_t /*index*/ = 0) {
        return Element<T>::widen(element);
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
    static RB_INLINE Output finish(State best) { return Element<T>::narrow(best); }
};

// The index is unsigned so that the identity's -1 loses every tie.
template <class Value>
struct Candidate {
    Value value;
    uint64_t index;
};

template <class T, bool Largest>
struct ArgExtreme : detail::Stores<ArgExtreme<T, Largest>, Candidate<Comparable<T>>, T> {
    using Values = Extreme<T, Largest>;
    using Input = T;
    using State = Candidate<Comparable<T>>;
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
    static RB_INLINE Indexed<Output> finish(State best) {
        return {Values::finish(best.value), static_cast<int64_t>(best.index)};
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
