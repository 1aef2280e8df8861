// Operations that reduce a row and then write it back. Each is a struct of its operands, with:
//
//   input(k), output()   the arrays with a value for each element
//   begin()              a Row, from the operands with a value for each row
//   Fold, take()         the State of a row, to which a few elements are added at a time
//   finish(), store()    the Row given its State, and the outputs for each row
//   emit()               one element's output
//
// A null weight is 1, a null bias is 0, and a null output for each row or weight is left out.
#pragma once

#include <reducebench/operators/normalization_folds.cuh>

namespace rb {
namespace normalization {

// What an element's weight goes by.
enum class Weights { none, position, channel, row };

// Some elements of one row, and with weights by channel, of one channel.
struct Origin {
    int64_t row, channel;
    int64_t length; // of the row
};

template <class T>
struct Defaults {
    static_assert(std::is_floating_point_v<T> || is_half<T>,
                  "softmax and the norms take float, double, __half and __nv_bfloat16");
    using Input = T;
    static constexpr int inputs = 1;
    static constexpr Weights weights = Weights::none;
    static constexpr bool folds = true, emits = true, has_row_outputs = true;
    static constexpr bool has_bias = false, has_targets = false;
    static constexpr int weight_sums = 0; // gradients that are summed over the rows
};

template <class T, bool Logarithm>
struct Softmax {
    struct Traits : Defaults<T> {
        static constexpr bool has_row_outputs = false;
    };
    using R = Real<T>;
    using Fold = Exponentials<R>;
    struct Row {
        R max, scale;
    };

    const T *x;
    T *y;

    RB_INLINE const T *input(int /*k*/) const { return x; }
    RB_INLINE T *output() const { return y; }
    __device__ Row begin(Origin /*at*/) const { return {}; }
    template <int N>
    __device__ __forceinline__ auto take(typename Fold::State state, const Row & /*row*/,
                                         const Term<R> (&terms)[N]) const {
        return Fold::take(state, terms);
    }
    __device__ void finish(Row &row, typename Fold::State state, R /*per_element*/) const {
        row = {state.max, Logarithm ? log(state.sum) : reciprocal(state.sum)};
    }
    __device__ R emit(const Row &row, const Term<R> &term) const {
        return Logarithm ? term.x - row.max - row.scale : exponential(term.x - row.max) * row.scale;
    }
};

template <class T, bool Logarithm>
struct SoftmaxBackward {
    struct Traits : Defaults<T> {
        static constexpr int inputs = 2;
        static constexpr bool has_row_outputs = false;
    };
    using R = Real<T>;
    using Fold = OneSum<R>;
    using Row = R;

    const T *dy, *y;
    T *dx;

    RB_INLINE const T *input(int k) const { return k == 0 ? y : dy; }
    RB_INLINE T *output() const { return dx; }
    __device__ Row begin(Origin /*at*/) const { return 0; }
    template <int N>
    __device__ __forceinline__ R take(R sum, Row /*row*/, const Term<R> (&terms)[N]) const {
        return sum + sum_of<N>([&](int k) { return terms[k].dy * (Logarithm ? 1 : terms[k].x); });
    }
    __device__ void finish(Row &row, R sum, R /*per_element*/) const { row = sum; }
    __device__ R emit(Row sum, const Term<R> &term) const {
        return Logarithm ? term.dy - exponential(term.x) * sum : term.x * (term.dy - sum);
    }
};

// A target that is neither ignored nor in the row makes its outputs NaN.
template <class R>
__device__ R weight_of_target(int64_t target, int64_t ignored, int64_t length) {
    return target == ignored ? 0 : target >= 0 && target < length ? 1 : NAN;
}

template <class T, bool Fused>
struct CrossEntropy {
    struct Traits : Defaults<T> {
        static constexpr bool emits = Fused, has_targets = true;
    };
    using R = Real<T>;
    struct Fold {
        struct State {
            typename Exponentials<R>::State all;
            R at_target;
        };
        static __device__ State identity() { return {Exponentials<R>::identity(), 0}; }
        static __device__ State combine(State a, State b) {
            return {Exponentials<R>::combine(a.all, b.all), a.at_target + b.at_target};
        }
    };
    struct Row {
        int64_t target;
        R weight, max, scale;
    };

    const T *x;
    const int64_t *target;
    R *loss, *lse;
    T *dx = nullptr; // of the losses' sum
    int64_t ignored = -100;

    RB_INLINE const T *input(int /*k*/) const { return x; }
    RB_INLINE T *output() const { return dx; }
    __device__ Row begin(Origin at) const {
        return {target[at.row], weight_of_target<R>(target[at.row], ignored, at.length), 0, 0};
    }
    template <int N>
    __device__ __forceinline__ auto take(typename Fold::State state, const Row & /*row*/,
                                         const Term<R> (&terms)[N]) const {
        for (const Term<R> &term : terms) {
            state.at_target = term.is_target ? term.x : state.at_target;
        }
        state.all = Exponentials<R>::take(state.all, terms);
        return state;
    }
    __device__ void finish(Row &row, typename Fold::State state, R /*per_element*/) const {
        row.max = state.all.max;
        row.scale = row.weight * reciprocal(state.all.sum);
    }
    __device__ void store(int64_t number, const Row &row, typename Fold::State state) const {
        const R logarithm = log(state.all.sum);
        if (loss != nullptr) {
            loss[number] =
                row.weight == 0 ? 0 : row.weight * (row.max - state.at_target + logarithm);
        }
        if (lse != nullptr) {
            lse[number] = row.max + logarithm;
        }
    }
    __device__ R emit(const Row &row, const Term<R> &term) const {
        return exponential(term.x - row.max) * row.scale - (term.is_target ? row.weight : 0);
    }
};

// Batch norm's weights are wide, as mixed precision keeps them.
template <class T, Weights By>
using WeightOf = std::conditional_t<By == Weights::row, Real<T>, T>;

// The weight or the bias that all the elements at `at` share, if they do.
template <Weights By, class W>
__device__ Real<W> shared_weight([[maybe_unused]] const W *array, [[maybe_unused]] Origin at,
                                 Real<W> otherwise) {
    if constexpr (By == Weights::position) {
        return otherwise;
    } else {
        return array != nullptr ? Element<W>::widen(array[By == Weights::row ? at.row : at.channel])
                                : otherwise;
    }
}

template <class T, Weights By, bool Centred>
struct Norm {
    struct Traits : Defaults<T> {
        static constexpr Weights weights = By;
        static constexpr bool has_bias = Centred;
    };
    using R = Real<T>;
    using Fold = std::conditional_t<Centred, Deviations<R>, OneSum<R>>;
    struct Row {
        R mean, rstd, scale, bias;
    };

    const T *x;
    const WeightOf<T, By> *weight, *bias;
    T *y;
    R *mean = nullptr, *rstd = nullptr;
    R eps = R(1e-5);
    int64_t groups = 32; // of group norm

    RB_INLINE const T *input(int /*k*/) const { return x; }
    RB_INLINE T *output() const { return y; }
    __device__ Row begin(Origin at) const {
        return {0, 0, shared_weight<By>(weight, at, 1), shared_weight<By>(bias, at, 0)};
    }
    template <int N>
    __device__ __forceinline__ auto take(typename Fold::State state, const Row & /*row*/,
                                         const Term<R> (&terms)[N]) const {
        if constexpr (Centred) {
            return Fold::take(state, terms);
        } else {
            R squares = 0;
            for (const Term<R> &term : terms) {
                squares += term.x * term.x;
            }
            return state + squares;
        }
    }
    __device__ void finish(Row &row, typename Fold::State state, R per_element) const {
        if constexpr (Centred) {
            row.mean = state.mean;
            row.rstd = rsqrt(state.squares * per_element + eps);
        } else {
            row.rstd = rsqrt(state * per_element + eps);
        }
        row.scale *= row.rstd;
    }
    __device__ void store(int64_t number, const Row &row, typename Fold::State /*state*/) const {
        if (Centred && mean != nullptr) {
            mean[number] = row.mean;
        }
        if (rstd != nullptr) {
            rstd[number] = row.rstd;
        }
    }
    __device__ R emit(const Row &row, const Term<R> &term) const {
        if constexpr (By != Weights::position) {
            return (term.x - row.mean) * row.scale + row.bias;
        } else if constexpr (Centred) {
            return (term.x - row.mean) * row.scale * term.weight + term.bias;
        } else {
            return term.x * row.scale * term.weight;
        }
    }
};

template <class T, Weights By, bool Centred>
struct NormBackward {
    struct Traits : Defaults<T> {
        static constexpr int inputs = 2;
        static constexpr Weights weights = By;
        static constexpr bool has_row_outputs = By == Weights::row;
        static constexpr int weight_sums = By == Weights::row ? 0 : Centred ? 2 : 1;
    };
    using R = Real<T>;
    using Fold = TwoSums<R, Centred>;
    using State = typename Fold::State;
    struct Row {
        R mean, rstd, weight;
        R offset, slope; // of the part of the gradient that the statistics take away
    };

    const T *dy, *x;
    const WeightOf<T, By> *weight;
    const R *mean, *rstd; // from the forward pass
    T *dx;
    WeightOf<T, By> *dweight = nullptr, *dbias = nullptr;
    int64_t groups = 32; // of group norm

    RB_INLINE const T *input(int k) const { return k == 0 ? x : dy; }
    RB_INLINE T *output() const { return dx; }
    __device__ Row begin(Origin at) const {
        return {Centred ? mean[at.row] : 0, rstd[at.row], shared_weight<By>(weight, at, 1), 0, 0};
    }
    __device__ R deviation(const Row &row, const Term<R> &term) const {
        return Centred ? term.x - row.mean : term.x;
    }
    // Adds an element to the gradients of its bias and its weight.
    __device__ void add_gradients(State &sums, const Row &row, const Term<R> &term) const {
        sums.along += term.dy * (deviation(row, term) * row.rstd);
        if constexpr (Centred) {
            sums.plain += term.dy;
        }
    }
    // A channel's sums are folded without its weight, as they are its gradients too.
    __device__ State weighted(const Row &row, State sums) const {
        return {sums.along * row.weight, sums.plain * row.weight};
    }
    template <int N>
    __device__ __forceinline__ State take(State state, const Row &row,
                                          const Term<R> (&terms)[N]) const {
        R along = 0;
        for (const Term<R> &term : terms) {
            along += term.dy * term.weight * deviation(row, term);
        }
        state.along += along * row.rstd;
        if constexpr (Centred) {
            state.plain += sum_of<N>([&](int k) { return terms[k].dy * terms[k].weight; });
        }
        return state;
    }
    __device__ void finish(Row &row, State state, R per_element) const {
        row.weight *= row.rstd;
        const R scale = per_element * (By == Weights::row ? row.weight : row.rstd);
        row.slope = state.along * scale;
        if constexpr (Centred) {
            row.offset = state.plain * scale;
        }
    }
    __device__ void store(int64_t number, const Row & /*row*/, State state) const {
        if (dweight != nullptr) {
            dweight[number] = state.along;
        }
        if (dbias != nullptr) {
            dbias[number] = state.plain;
        }
    }
    __device__ R emit(const Row &row, const Term<R> &term) const {
        const R direct = term.dy * term.weight * row.weight;
        return (Centred ? direct - row.offset : direct) -
               deviation(row, term) * row.rstd * row.slope;
    }
};

} // namespace normalization

template <class T>
struct CrossEntropyBackward {
    struct Traits : normalization::Defaults<T> {
        static constexpr bool folds = false, has_row_outputs = false, has_targets = true;
    };
    using R = Real<T>;
    using Fold = normalization::OneSum<R>;
    struct Row {
        int64_t target;
        R lse, dy;
    };

    const R *dy;
    const T *x;
    const int64_t *target;
    const R *lse; // from the forward pass
    T *dx;
    int64_t ignored = -100;

    RB_INLINE const T *input(int /*k*/) const { return x; }
    RB_INLINE T *output() const { return dx; }
    __device__ Row begin(normalization::Origin at) const {
        const R weight = normalization::weight_of_target<R>(target[at.row], ignored, at.length);
        const R gradient = dy[at.row];
        return {target[at.row], lse[at.row], weight == 0 ? 0 : weight * gradient};
    }
    __device__ R emit(const Row &row, const normalization::Term<R> &term) const {
        return (normalization::exponential(term.x - row.lse) - (term.is_target ? 1 : 0)) * row.dy;
    }
};

template <class T>
using Softmax = normalization::Softmax<T, false>;
template <class T>
using SoftmaxBackward = normalization::SoftmaxBackward<T, false>;
template <class T>
using LogSoftmax = normalization::Softmax<T, true>;
template <class T>
using LogSoftmaxBackward = normalization::SoftmaxBackward<T, true>;
template <class T>
using CrossEntropy = normalization::CrossEntropy<T, false>;
template <class T>
using CrossEntropyFused = normalization::CrossEntropy<T, true>;
template <class T>
using RmsNorm = normalization::Norm<T, normalization::Weights::position, false>;
template <class T>
using RmsNormBackward = normalization::NormBackward<T, normalization::Weights::position, false>;
template <class T>
using LayerNorm = normalization::Norm<T, normalization::Weights::position, true>;
template <class T>
using LayerNormBackward = normalization::NormBackward<T, normalization::Weights::position, true>;
template <class T>
using GroupNorm = normalization::Norm<T, normalization::Weights::channel, true>;
template <class T>
using GroupNormBackward = normalization::NormBackward<T, normalization::Weights::channel, true>;
template <class T>
using BatchNorm = normalization::Norm<T, normalization::Weights::row, true>;
template <class T>
using BatchNormBackward = normalization::NormBackward<T, normalization::Weights::row, true>;

} // namespace rb
