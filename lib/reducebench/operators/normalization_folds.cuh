// The states that normalizations.cuh reduces rows to, and the terms that they take.
#pragma once

#include <cfloat>
#include <reducebench/operators/elements.cuh>

namespace rb::normalization {

template <class R>
struct Term {
    R x, dy; // x is y in a softmax's backward pass
    R weight, bias;
    bool is_target;
};

// One instruction, which flushes subnormal results.
__device__ __forceinline__ float exponential(float x) {
    float power = 0;
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(x * 1.44269504F));
    return power;
}
__device__ __forceinline__ double exponential(double x) {
    return exp(x);
}

// Likewise. Counts and sums of exponentials are never subnormal.
__device__ __forceinline__ float reciprocal(float x) {
    float result = 0;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
    return result;
}
__device__ __forceinline__ double reciprocal(double x) {
    return 1 / x;
}

// Of f(0) to f(N - 1), in a tree.
template <int N, int First = 0, class F>
__device__ __forceinline__ auto sum_of(F f) {
    if constexpr (N == 1) {
        return f(First);
    } else {
        return sum_of<N / 2, First>(f) + sum_of<N - N / 2, First + N / 2>(f);
    }
}

template <class R>
struct OneSum {
    using State = R;
    static __device__ State identity() { return 0; }
    static __device__ State combine(State a, State b) { return a + b; }
};

// Of a gradient's products with the normalized elements, and if `Both`, of the gradient itself.
template <class R, bool Both>
struct TwoSums {
    struct State {
        R along, plain;
    };
    static __device__ State identity() { return {}; }
    static __device__ State combine(State a, State b) {
        return {a.along + b.along, Both ? a.plain + b.plain : 0};
    }
};

// The sum of exp(x - max). The maximum starts finite, so that -inf is never taken from itself.
template <class R>
struct Exponentials {
    struct State {
        R max, sum;
    };
    static __device__ State identity() { return {R(sizeof(R) == 4 ? -FLT_MAX : -DBL_MAX), 0}; }
    static __device__ State combine(State a, State b) {
        const R max = fmax(a.max, b.max);
        return {max, a.sum * exponential(a.max - max) + b.sum * exponential(b.max - max)};
    }
    template <int N>
    static __device__ __forceinline__ State take(State state, const Term<R> (&terms)[N]) {
        R max = state.max;
        for (const Term<R> &term : terms) {
            max = fmax(max, term.x);
        }
        return {max, state.sum * exponential(state.max - max) +
                         sum_of<N>([&](int k) { return exponential(terms[k].x - max); })};
    }
};

// Welford's and Chan's updates, so that a large mean doesn't cancel the variance.
template <class R>
struct Deviations {
    struct State {
        R count, mean, squares;
    };
    static __device__ State identity() { return {}; }
    static __device__ State combine(State a, State b) {
        const R count = a.count + b.count;
        const R share = a.count == 0 ? 1 : b.count * reciprocal(count);
        const R step = b.mean - a.mean;
        return {count, a.mean + step * share,
                a.squares + b.squares + step * (a.count * share) * step};
    }
    template <int N>
    static __device__ __forceinline__ State take(State state, const Term<R> (&terms)[N]) {
        const R pivot = state.count == 0 ? terms[0].x : state.mean, count = state.count + N;
        const R sum = sum_of<N>([&](int k) { return terms[k].x - pivot; });
        const R step = sum * reciprocal(count);
        R squares = -step * sum;
        for (const Term<R> &term : terms) {
            squares += (term.x - pivot) * (term.x - pivot);
        }
        return {count, pivot + step, state.squares + squares};
    }
};

} // namespace rb::normalization
