// An operator's input arrays, however many, as one value. A kernel writes its load once, as a
// function of a pointer, and Inputs applies that to each array. So no kernel counts its inputs.
#pragma once

#include <reducebench/operators/concept.cuh>
#include <utility>

namespace rb {

// Any byte but 0 is true, as in PyTorch and NumPy, but a C++ bool may only hold 0 or 1. So kernels
// read every element of their input as a Stored<T>.
struct StoredBool {
    unsigned char byte;
    RB_INLINE operator bool() const { return byte != 0; }
    RB_INLINE StoredBool &operator=(bool value) {
        byte = value ? 1 : 0;
        return *this;
    }
};

template <class T>
using Stored = std::conditional_t<std::is_same_v<T, bool>, StoredBool, T>;

template <class T>
RB_INLINE const Stored<T> *stored(const T *elements) {
    return reinterpret_cast<const Stored<T> *>(elements);
}

namespace detail {

template <class Op, class... Others>
Several<typename Op::Input, Others...> with_first(Several<Others...> *);

// `SecondInput = Y` is short for `OtherInputs = Several<Y>`.
template <class Op, class = void>
struct NamedInputs {
    using Types = Several<typename Op::Input>;
};
template <class Op>
struct NamedInputs<Op, std::void_t<typename Op::SecondInput>> {
    using Types = Several<typename Op::Input, typename Op::SecondInput>;
};

template <class Op, class = void>
struct AllInputs : NamedInputs<Op> {};
template <class Op>
struct AllInputs<Op, std::void_t<typename Op::OtherInputs>> {
    using Types = decltype(with_first<Op>(static_cast<typename Op::OtherInputs *>(nullptr)));
};

} // namespace detail

// A pointer to each input of an operator: `x`, or `{x, y, ...}`.
template <class Op, class Types = typename detail::AllInputs<Op>::Types>
struct Inputs;

template <class Op, class... T>
struct Inputs<Op, Several<T...>> {
    static constexpr int count = sizeof...(T);
    static constexpr int element_bytes = (sizeof(T) + ...); // of one element of each

    const void *arrays[count] = {};

    Inputs() = default;
    RB_INLINE Inputs(const T *...pointers) : arrays{pointers...} {}

    RB_INLINE const typename Op::Input *first() const {
        return static_cast<const typename Op::Input *>(arrays[0]);
    }

    // Returns function(x, y, ...), of the typed pointers.
    template <class Function>
    RB_INLINE auto apply(Function function) const {
        return apply(function, std::index_sequence_for<T...>{});
    }

    // The inputs at function(x), function(y), ..., which are called in that order.
    template <class Function>
    RB_INLINE Inputs map(Function function) const {
        return apply([&](const T *...array) { return Inputs{function(array)...}; });
    }

    // Each input, so many elements on.
    RB_INLINE Inputs operator+(int64_t elements) const {
        return map([=](const auto *array) { return array + elements; });
    }

    // The State of the elements at one offset.
    template <class Offset>
    RB_INLINE typename Op::State lift(Offset at, int64_t index) const {
        return apply([&](const T *...array) { return Op::lift(stored(array)[at]..., index); });
    }

    // Whether one byte offset serves every array.
    static constexpr bool have_one_size = ((sizeof(T) == sizeof(typename Op::Input)) && ...);

    bool are_aligned(size_t bytes) const {
        uintptr_t bits = 0;
        for (const void *array : arrays) {
            bits |= reinterpret_cast<uintptr_t>(array);
        }
        return bits % bytes == 0;
    }

  private:
    template <class Function, size_t... K>
    RB_INLINE auto apply(Function function, std::index_sequence<K...> /*k*/) const {
        return function(static_cast<const T *>(arrays[K])...);
    }
};

template <class Op>
constexpr int input_count = Inputs<Op>::count;

} // namespace rb
