// An operator as the kernels by key see it. Terms<Op> gives:
//
//   Part, Term     the operator, and its State, for an element or a block's share of a bin
//   Whole          a wider one that combines those, with widen() and finish()
//   Record         a Term of at most 128 elements, as partitioning stores it
//   Cells          how shared memory keeps a Term, or void: then the keys are always sorted
#pragma once

#include <reducebench/device/keyed/cells.cuh>
#include <reducebench/device/keyed/shape.cuh>
#include <reducebench/operators/moments.cuh>

namespace rb::onepass::keyed {

template <class Op, class PartOp, class WholeOp, class CellsType>
struct TermsOf {
    using Input = typename Op::Input;
    using Output = typename Op::Output;
    using Part = PartOp;
    using Whole = WholeOp;
    using Term = typename Part::State;
    using Record = Term;
    using Cells = CellsType;
    static constexpr bool has_values = !std::is_same_v<Op, Histogram>;

    static __device__ __forceinline__ Term lift(Input element, int64_t position) {
        return static_cast<Term>(Op::lift(element, position));
    }
    static __device__ __forceinline__ typename Whole::State widen(Term term) { return term; }
    static __device__ __forceinline__ Output finish(typename Whole::State total) {
        return Op::finish(static_cast<typename Op::State>(total));
    }
};

template <class Number>
using Wider = std::conditional_t<std::is_same_v<Number, float>, double, Number>;

template <class Op>
struct Terms : TermsOf<Op, Op, Op, void> {};

template <class T, Term Kind>
struct Terms<Addition<T, Kind>>
    : TermsOf<Addition<T, Kind>, Sum<Total<T>>, Sum<Wider<Total<T>>>, Sums<Total<T>>> {};

template <class T, bool Largest>
struct Terms<Extreme<T, Largest>> : TermsOf<Extreme<T, Largest>, Extreme<T, Largest>,
                                            Extreme<T, Largest>, Extremes<Extreme<T, Largest>>> {};

template <class T>
struct Terms<Count<T>> : TermsOf<Count<T>, Sum<unsigned>, Sum<int64_t>, IntegerSums<unsigned>> {
    using Record = uint8_t;
};

template <>
struct Terms<Histogram> : TermsOf<Histogram, Sum<unsigned>, Sum<int64_t>, IntegerSums<unsigned>> {
    using Record = uint8_t;
};

template <class Number, class Integer>
struct CountedSum {
    using State = Counted<Number, Integer>;

    static __device__ __forceinline__ State identity() { return {0, 0}; }
    static __device__ __forceinline__ State combine(State a, State b) {
        return {a.sum + b.sum, a.count + b.count};
    }
};

template <class T>
struct Terms<Mean<T>> : TermsOf<Mean<T>, CountedSum<typename Mean<T>::Sum, unsigned>,
                                CountedSum<Wider<typename Mean<T>::Sum>, int64_t>,
                                CountedSums<typename Mean<T>::Sum>> {
    using Number = typename Mean<T>::Sum;

    static __device__ __forceinline__ Counted<Number, unsigned> lift(T element,
                                                                     int64_t /*position*/) {
        return {Mean<T>::lift(element).sum, 1};
    }
    static __device__ __forceinline__ Counted<Wider<Number>, int64_t>
    widen(Counted<Number, unsigned> term) {
        return {term.sum, term.count};
    }
    static __device__ __forceinline__ Real<T> finish(Counted<Wider<Number>, int64_t> total) {
        return Mean<T>::finish({static_cast<Number>(total.sum), total.count});
    }
};

// The result of a bin that is one Term.
template <class K>
__device__ __forceinline__ typename K::Output result_of(typename K::Term term) {
    return K::finish(K::widen(term));
}

} // namespace rb::onepass::keyed
