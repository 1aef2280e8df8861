// What an operator is, whether it is built in or yours: a struct with these static members.
//
//   Input, State, Output   the element, the running value, and the result
//   identity()             the State of no elements
//   lift(x, index)         the State of one element
//   combine(a, b)          the State of a's elements followed by b's
//   finish(state)          the Output, or an Indexed<Output>
//
// Output may be Several<A, B, ...>, each with an array of its own. An operator over more arrays
// names their elements as SecondInput, or as OtherInputs = Several<Y, Z, ...>, and its lift is
// lift(x, y, ..., index). In place of finish, an operator may have store(results, i, state), which
// writes result i.
#pragma once

#include <reducebench/operators/elements.cuh>
#include <utility>

namespace rb {

// A result, and where in the input it was found.
template <class Output>
struct Indexed {
    Output value;
    int64_t index;
};

// Written as a flat list: {mean, variance}.
template <class First, class... Rest>
struct Several {
    First first;
    Several<Rest...> rest;
};
template <class Last>
struct Several<Last> {
    Last first;
};

// The arrays that results go to.
template <class Output>
struct Results {
    Output *value;
    int64_t *index = nullptr; // only for an Indexed<Output>
};
template <class... Outputs>
struct Results<Several<Outputs...>> {
    Several<Outputs *...> value;
};

namespace detail {

template <class Output, class Value>
RB_INLINE void write(Output *to, int64_t i, Value value) {
    to[i] = value;
}

template <class... Outputs>
RB_INLINE void write(Several<Outputs *...> to, int64_t i, Several<Outputs...> values) {
    to.first[i] = values.first;
    if constexpr (sizeof...(Outputs) > 1) {
        write(to.rest, i, values.rest);
    }
}

template <class Op>
RB_INLINE void store_finished(Results<typename Op::Output> to, int64_t i,
                              typename Op::State state) {
    const auto result = Op::finish(state);
    if constexpr (std::is_same_v<decltype(result), const Indexed<typename Op::Output>>) {
        to.value[i] = result.value;
        to.index[i] = result.index;
    } else {
        detail::write(to.value, i, result);
    }
}

struct ByFinish {};

template <class Void, class Op, class... Tag>
constexpr bool has_store = false;
template <class Op, class... Tag>
inline constexpr bool has_store<
    std::void_t<decltype(Op::store(std::declval<Results<typename Op::Output>>(), int64_t{},
                                   std::declval<typename Op::State>(), Tag{}...))>,
    Op, Tag...> = true;

// Gives the built-in operators a store(). The tag tells it from one that a derived operator wrote,
// so that deriving to replace either store or finish has effect.
template <class Op, class State, class Output>
struct Stores { // NOLINT(bugprone-crtp-constructor-accessibility): it has no state
    static RB_INLINE void store(Results<Output> to, int64_t i, State state, ByFinish /*tag*/ = {}) {
        store_finished<Op>(to, i, state);
    }
};

} // namespace detail

// Finishes a State, and writes it as result i. Every kernel ends with this.
template <class Op>
RB_INLINE void store_result(Results<typename Op::Output> to, int64_t i, typename Op::State state) {
    if constexpr (detail::has_store<void, Op> && !detail::has_store<void, Op, detail::ByFinish>) {
        Op::store(to, i, state);
    } else {
        detail::store_finished<Op>(to, i, state);
    }
}

// An operator whose lift ignores the index can name itself as Unindexed. Its elements may then be
// taken in any order, which lets more axes merge. One that derives from it must say so again.
template <class Op, class = Op>
constexpr bool ignores_index = false;
template <class Op>
inline constexpr bool ignores_index<Op, typename Op::Unindexed> = true;

} // namespace rb
