// Built-in operators for the largest magnitude, the range, and tests for zero.
#pragma once

#include <reducebench/operators/builtin.cuh>

namespace rb {

// Unsigned for signed integers, so that the most negative one has a magnitude.
template <class T>
using Magnitude = typename std::conditional_t<std::is_integral_v<T> && std::is_signed_v<T>,
                                              std::make_unsigned<T>, std::common_type<T>>::type;

template <class T>
struct AbsMax {
    using Unindexed = AbsMax;
    using Largest = Max<Magnitude<T>>;
    using Input = T;
    using State = typename Largest::State;
    using Output = Magnitude<T>;

    static RB_INLINE State identity() { return 0; }
    static RB_INLINE State lift(T element, int64_t /*index*/ = 0) {
        const auto x = Element<T>::widen(element);
        if constexpr (!std::is_integral_v<T>) {
            return fabs(x);
        } else if constexpr (std::is_signed_v<T>) {
            const auto wrapping = static_cast<State>(x);
            return x < 0 ? 0 - wrapping : wrapping;
        } else {
            return x;
        }
    }
    static RB_INLINE State combine(State a, State b) { return Largest::combine(a, b); }
    static RB_INLINE Output finish(State largest) { return Largest::finish(largest); }
};

template <class T>
struct MinMax {
    using Unindexed = MinMax;
    using Input = T;
    struct State {
        Comparable<T> low, high;
    };
    using Output = Several<T, T>;

    static RB_INLINE State identity() { return {Min<T>::identity(), Max<T>::identity()}; }
    static RB_INLINE State lift(T element, int64_t /*index*/ = 0) {
        return {Min<T>::lift(element), Max<T>::lift(element)};
    }
    static RB_INLINE State combine(State a, State b) {
        return {Min<T>::combine(a.low, b.low), Max<T>::combine(a.high, b.high)};
    }
    static RB_INLINE Output finish(State range) {
        return {Min<T>::finish(range.low), {Max<T>::finish(range.high)}};
    }
};

// NaN is not zero, and -0 is.
template <class T>
struct Count {
    using Unindexed = Count;
    using Input = T;
    using State = int64_t;
    using Output = int64_t;

    static RB_INLINE State identity() { return 0; }
    static RB_INLINE State lift(T element, int64_t /*index*/ = 0) {
        return Element<T>::widen(element) != 0 ? 1 : 0;
    }
    static RB_INLINE State combine(State a, State b) { return a + b; }
    static RB_INLINE Output finish(State count) { return count; }
};

template <class T, bool Every>
struct Logical {
    using Unindexed = Logical;
    using Input = T;
    using State = int32_t; // 0 or 1
    using Output = bool;

    static RB_INLINE State identity() { return Every ? 1 : 0; }
    static RB_INLINE State lift(T element, int64_t /*index*/ = 0) {
        return static_cast<State>(Count<T>::lift(element));
    }
    static RB_INLINE State combine(State a, State b) { return Every ? a & b : a | b; }
    static RB_INLINE Output finish(State truth) { return truth != 0; }
};

template <class T>
using Any = Logical<T, false>;
template <class T>
using All = Logical<T, true>;

} // namespace rb
