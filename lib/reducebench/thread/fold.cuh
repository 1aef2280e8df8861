// Adds a batch of elements to one thread's State. Most built-in operators have an overload that is
// cheaper than a lift and a combine for each element. An operator derived from one does not get it,
// since it may have replaced those.
#pragma once

#include <reducebench/operators/magnitudes.cuh>
#include <reducebench/operators/moments.cuh>
#include <reducebench/operators/norms.cuh>
#include <reducebench/thread/packed.cuh>

namespace rb {

// Elements that were loaded one by one. A Vector is the other kind of batch.
template <class T, int Width>
struct Batch {
    static constexpr int width = Width;
    Stored<T> elements[Width];

    __device__ __forceinline__ T operator[](int i) const { return elements[i]; }
};

namespace detail {

// Combines term(First) and the Count - 1 after it as a tree, which is shorter than a chain and
// rounds less.
template <class Op, int Count, int First = 0, class Term>
__device__ __forceinline__ typename Op::State tree(Term term) {
    if constexpr (Count == 1) {
        return term(First);
    } else {
        return Op::combine(tree<Op, Count / 2, First>(term),
                           tree<Op, Count - Count / 2, First + Count / 2>(term));
    }
}

template <class Elements>
constexpr bool is_vector = false;
template <class T>
inline constexpr bool is_vector<Vector<T>> = true;

// Bools as raw bytes, so that only their min or max is compared with 0.
template <class Elements>
__device__ __forceinline__ auto bytes_of(const Elements &x) {
    if constexpr (is_vector<Elements>) {
        return Vector<uint8_t>{{x.words[0], x.words[1], x.words[2], x.words[3]}};
    } else {
        Batch<uint8_t, Elements::width> bytes;
#pragma unroll
        for (int i = 0; i < Elements::width; i++) {
            bytes.elements[i] = x.elements[i].byte;
        }
        return bytes;
    }
}

// reduce_batch(Op{}, x, index, step) is the State of x, whose element i has index + i * step.
template <class Op, class Elements>
__device__ __forceinline__ typename Op::State reduce_batch(Op /*op*/, const Elements &x,
                                                           int64_t index, int64_t step) {
    using T = typename Op::Input;
    constexpr bool packs_bytes = is_vector<Elements> && is_byte<T>;
    if constexpr (is_addition<Op> && packs_bytes && std::is_same_v<T, bool>) {
        return count_nonzero_bytes(x);
    } else if constexpr (is_extreme<Op> && std::is_same_v<T, bool>) {
        return reduce_batch(Extreme<uint8_t, Op::largest>{}, bytes_of(x), 0, 0) != 0 ? 1 : 0;
    } else if constexpr (is_addition<Op> && packs_bytes && std::is_signed_v<T>) {
        return add_signed_bytes<Op::term>(x);
    } else if constexpr (is_addition<Op> && packs_bytes) {
        return add_unsigned_bytes<Op::term>(x);
    } else if constexpr (is_extreme<Op> && packs_bytes) {
        return extreme_byte<Op::largest>(x);
    } else if constexpr (is_extreme<Op> && is_vector<Elements> && is_half<T> &&
                         compares_half_pairs) {
        return extreme_half<Op::largest>(x);
    } else if constexpr (is_addition<Op> && std::is_integral_v<T> &&
                         sizeof(T) * (std::is_same_v<Op, SumSq<T>> ? 2 : 1) <= 2) {
        // The total of a batch fits in 32 bits.
        return tree<Sum<int>, Elements::width>(
            [&](int i) { return Addition<int, Op::term>::lift(Element<T>::widen(x[i])); });
    } else {
        return tree<Op, Elements::width>([&](int i) { return Op::lift(x[i], index + i * step); });
    }
}

// A narrow integer and its position fit in one word, so one comparison serves both.
template <class T, bool Largest, class Elements>
__device__ __forceinline__ int extreme_and_position(const Elements &x) {
    static_assert(Elements::width <= 256);
    if constexpr (is_vector<Elements> && is_byte<T>) {
        return extreme_byte_and_position<Largest>(x);
    } else {
        return tree<Extreme<int, Largest>, Elements::width>([&](int i) {
            return static_cast<int>(Element<T>::widen(x[i]) * 256 + (i ^ position_mask<Largest>));
        });
    }
}

// `step` is positive.
template <class T, bool Largest, class Elements>
__device__ __forceinline__ Candidate<Comparable<T>>
reduce_batch(ArgExtreme<T, Largest> /*op*/, const Elements &x, int64_t index, int64_t step) {
    using Values = Extreme<T, Largest>;
    Comparable<T> best;
    unsigned position = Elements::width - 1;
    if constexpr (std::is_same_v<T, bool>) {
        position = Elements::width;
#pragma unroll
        for (int i = Elements::width - 1; i >= 0; i--) {
            position = x[i] == Largest ? i : position;
        }
        best = (position < Elements::width) == Largest ? 1 : 0;
        position %= Elements::width;
    } else if constexpr (std::is_integral_v<T> && sizeof(T) <= 2) {
        const int key = extreme_and_position<T, Largest>(x);
        best = key >> 8;
        position = (key & 0xff) ^ position_mask<Largest>;
    } else {
        best = reduce_batch(Values{}, x, 0, 0);
#pragma unroll
        for (int i = Elements::width - 2; i >= 0; i--) {
            position = Values::beats(best, Values::lift(x[i])) ? position : i;
        }
    }
    return {best, static_cast<uint64_t>(index + position * step)};
}

template <class T, class Elements>
__device__ __forceinline__ typename MinMax<T>::State
reduce_batch(MinMax<T> /*op*/, const Elements &x, int64_t /*index*/, int64_t /*step*/) {
    return {reduce_batch(Min<T>{}, x, 0, 0), reduce_batch(Max<T>{}, x, 0, 0)};
}

template <class T, class Elements>
__device__ __forceinline__ typename AbsMax<T>::State
reduce_batch(AbsMax<T> /*op*/, const Elements &x, int64_t /*index*/, int64_t /*step*/) {
    using Op = AbsMax<T>;
    if constexpr (is_vector<Elements> && is_byte<T> && std::is_signed_v<T>) {
        // Not -min: ptxas 13.0 drops a negation when it fuses two max into one instruction.
        return max(reduce_batch(Max<T>{}, x, 0, 0), abs(reduce_batch(Min<T>{}, x, 0, 0)));
    } else if constexpr (std::is_unsigned_v<T>) {
        return reduce_batch(Max<T>{}, x, 0, 0);
    } else {
        return tree<Op, Elements::width>([&](int i) { return Op::lift(x[i]); });
    }
}

template <class T, class Elements>
__device__ __forceinline__ int reduce_batch(Count<T> /*op*/, const Elements &x, int64_t /*index*/,
                                            int64_t /*step*/) {
    if constexpr (is_vector<Elements> && sizeof(T) == 1) {
        return static_cast<int>(count_nonzero_bytes(x));
    } else {
        return tree<Sum<int>, Elements::width>([&](int i) { return Any<T>::lift(x[i]); });
    }
}

template <class T, bool Every, class Elements>
__device__ __forceinline__ int reduce_batch(Logical<T, Every> /*op*/, const Elements &x,
                                            int64_t /*index*/, int64_t /*step*/) {
    if constexpr (std::is_same_v<T, bool>) {
        return reduce_batch(Extreme<bool, !Every>{}, x, 0, 0);
    } else {
        const int count = reduce_batch(Count<T>{}, x, 0, 0);
        return count >= (Every ? Elements::width : 1) ? 1 : 0;
    }
}

template <class T, class Elements>
__device__ __forceinline__ typename Mean<T>::State
reduce_batch(Mean<T> /*op*/, const Elements &x, int64_t /*index*/, int64_t /*step*/) {
    if constexpr (Mean<T>::sums_in_total_type) {
        return {reduce_batch(Sum<T>{}, x, 0, 0), Elements::width};
    } else {
        return tree<Mean<T>, Elements::width>([&](int i) { return Mean<T>::lift(x[i]); });
    }
}

template <class T, class Elements>
__device__ __forceinline__ typename ExactMeanVar<T>::State
reduce_batch(ExactMeanVar<T> /*op*/, const Elements &x, int64_t /*index*/, int64_t /*step*/) {
    return {Elements::width, static_cast<int64_t>(reduce_batch(Sum<T>{}, x, 0, 0)),
            static_cast<int64_t>(reduce_batch(SumSq<T>{}, x, 0, 0))};
}

// Floats are squared as floats, and again as doubles only if that left their range.
template <class T, class Squares, class Elements>
__device__ __forceinline__ Squares reduce_batch(WideNorm<T, Squares> /*op*/, const Elements &x,
                                                int64_t /*index*/, int64_t /*step*/) {
    using Op = WideNorm<T, Squares>;
    if constexpr (squares_fit_total<T>) {
        return reduce_batch(SumSq<T>{}, x, 0, 0);
    } else {
        if constexpr (!std::is_integral_v<T>) {
            const float squares = reduce_batch(SumSq<T>{}, x, 0, 0);
            if (squares > 0x1p-90F && squares < 0x1p127F) {
                return squares;
            }
        }
        return tree<Op, Elements::width>([&](int i) { return Op::lift(x[i]); });
    }
}

// fold_batch(Op{}, state, x, index, step) adds x to the State.
template <class Op, class Elements>
__device__ __forceinline__ typename Op::State
fold_batch(Op op, typename Op::State state, const Elements &x, int64_t index, int64_t step) {
    return Op::combine(state, reduce_batch(op, x, index, step));
}

// The pivot moves once for the whole batch.
template <class T, class Elements>
__device__ __forceinline__ typename PivotedMeanVar<T>::State
fold_batch(PivotedMeanVar<T> /*op*/, typename PivotedMeanVar<T>::State state, const Elements &x,
           int64_t /*index*/, int64_t /*step*/) {
    using Op = PivotedMeanVar<T>;
    using Float = typename Op::Float;
    const auto element = [&](int i) { return static_cast<Float>(Element<T>::widen(x[i])); };
    const auto moments_about = [&](Float pivot) {
        Float squares = 0;
        const Float sum = tree<Sum<Float>, Elements::width>([&](int i) {
            const Float distance = element(i) - pivot;
            squares = fma(distance, distance, squares);
            return distance;
        });
        return typename Op::State{Elements::width, pivot, sum, squares};
    };
    const auto batch = moments_about(state.count == 0 ? element(0) : state.pivot);
    if (!isfinite(batch.squares)) {
        // The distances from the batch's own mean may still be in range.
        constexpr Float weight_each = Float{1} / Elements::width;
        const Float batch_mean =
            tree<Sum<Float>, Elements::width>([&](int i) { return element(i) * weight_each; });
        return Op::combine(state, moments_about(isfinite(batch_mean) ? batch_mean : 0));
    }
    state = {state.count + batch.count, batch.pivot, state.sum + batch.sum,
             state.squares + batch.squares};
    const Float mean = state.pivot + Op::approximate_divide(state.sum, state.count);
    return Op::recenter(state, isfinite(mean) ? mean : state.pivot);
}

// The sum is rescaled once for the whole batch.
template <class T, class Elements>
__device__ __forceinline__ typename LogSumExp<T>::State
fold_batch(LogSumExp<T> /*op*/, typename LogSumExp<T>::State state, const Elements &x,
           int64_t /*index*/, int64_t /*step*/) {
    using Op = LogSumExp<T>;
    using Float = typename Op::Output;
    const Float largest =
        Max<Float>::combine(state.largest, static_cast<Float>(reduce_batch(Max<T>{}, x, 0, 0)));
    const Float sum = tree<Sum<Float>, Elements::width>(
        [&](int i) { return Op::weight(Op::lift(x[i]).largest, largest); });
    return {largest, fma(state.sum, Op::weight(state.largest, largest), sum)};
}

} // namespace detail

// Adds a Vector or a Batch, whose element i has index + i * step, to the State.
template <class Op, class Elements>
__device__ __forceinline__ typename Op::State fold(typename Op::State state, const Elements &x,
                                                   int64_t index, int64_t step = 1) {
    using detail::fold_batch; // or one in the namespace of Op
    return fold_batch(Op{}, state, x, index, step);
}

// Loads the Vector at `index` of each input, however many, and adds them. They must be of one
// width.
template <class Op>
__device__ __forceinline__ typename Op::State
load_and_fold(typename Op::State state, const Inputs<Op> &inputs, int64_t index) {
    constexpr int width = Vector<typename Op::Input>::width;
    const auto reduce = [&](const auto &...vectors) {
        typename Op::State lifted[width];
#pragma unroll
        for (int i = 0; i < width; i++) {
            lifted[i] = Op::lift(vectors[i]..., index + i);
        }
        return detail::tree<Op, width>([&](int i) { return lifted[i]; });
    };
    return Op::combine(state, inputs.apply([&](const auto *...array) {
        return reduce(load_vector(array + index)...);
    }));
}

// Loads `Width` elements of each input one by one, and adds them. elements(i) gives the Inputs that
// point at element i, whose index is index + i * step. Only an operator over one input has a
// fold_batch().
template <class Op, int Width, class Elements>
__device__ __forceinline__ typename Op::State
gather_and_fold(typename Op::State state, Elements elements, int64_t index, int64_t step) {
    if constexpr (input_count<Op> == 1) {
        Batch<typename Op::Input, Width> batch;
#pragma unroll
        for (int i = 0; i < Width; i++) {
            batch.elements[i] = *stored(elements(i).first());
        }
        return fold<Op>(state, batch, index, step);
    } else {
        return Op::combine(state, detail::tree<Op, Width>([&](int i) {
                               return elements(i).lift(0, index + i * step);
                           }));
    }
}

} // namespace rb
