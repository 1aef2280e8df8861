// An exact sum as an operator, with which `onepass`'s kernel for boxes gives correctly rounded sums
// along any axes.
#pragma once

#include <reducebench/operators/builtin.cuh>
#include <reducebench/thread/digits.cuh>

namespace rb::exact::detail {

// Two doubles hold the sum, and a long integer whatever they can't hold without rounding. On data
// of a narrow range that is nothing.
template <class Op>
struct LongSum {
    using Unindexed = LongSum;
    using Input = typename Op::Input;
    using Output = typename Op::Output;
    using Digits = rb::Digits<Output>;
    static constexpr unsigned has_digits = 8; // beside the bits of Digits::bit_of()
    // A float's digits fit in registers, if no index into them is a variable.
    static constexpr int unrolled = std::is_same_v<Output, float> ? Digits::count : 1;

    struct State {
        double high, low;
        int64_t digits[Digits::count];
        unsigned flags;
    };

    static __device__ __forceinline__ State identity() { return {}; }
    static __device__ __forceinline__ State lift(Input element, int64_t /*index*/ = 0) {
        State state = {};
        add(state, term(element));
        return state;
    }
    static __device__ __forceinline__ State combine(State a, const State &b) {
        add(a, b.high);
        add(a, b.low);
        if ((b.flags & has_digits) != 0) {
            // Moving the carries on keeps a digit from overflowing, however many are combined.
            int64_t carry = 0;
#pragma unroll unrolled
            for (int i = 0; i < Digits::count; i++) {
                const int64_t sum = a.digits[i] + b.digits[i];
                a.digits[i] = (i + 1 < Digits::count ? sum & UINT32_MAX : sum) + carry;
                carry = sum >> Digits::bits;
            }
        }
        a.flags |= b.flags;
        return a;
    }
    static __device__ __forceinline__ Output finish(State state) {
        if (const unsigned nonfinite = state.flags & ~has_digits) {
            return Digits::nonfinite(nonfinite);
        }
        if constexpr (std::is_same_v<Output, double>) {
            if (state.flags == 0) {
                return state.high + state.low;
            }
        } else if (state.flags == 0 && state.low == 0) {
            return unflushed::narrow(state.high);
        }
        spill(state, state.high);
        spill(state, state.low);
        int64_t digits[Digits::count];
#pragma unroll unrolled
        for (int i = 0; i < Digits::count; i++) {
            digits[i] = state.digits[i];
        }
        return Digits::round(digits, 0, Digits::count - 1);
    }

    static __device__ __forceinline__ double term(Input element) {
        double x = 0;
        if constexpr (std::is_same_v<Input, double>) {
            x = element;
        } else {
            x = unflushed::widen(Element<Input>::widen(element));
        }
        return Op::term == Term::absolute ? fabs(x) : x;
    }

    static __device__ __forceinline__ void add(State &state, double x) {
        spill(state, fabs(x) < two_sum_limit ? two_sum(state.low, two_sum(state.high, x)) : x);
    }

  private:
    static __device__ __forceinline__ void spill(State &state, double x) {
        if (x == 0) {
            return;
        }
        if (!isfinite(x)) {
            state.flags |= Digits::bit_of(x);
            return;
        }
        state.flags |= has_digits;
        const DoubleParts parts(x);
        // A sum of floats has no bits below the digits' first.
        const int shifted =
            parts.position + rb::Digits<double>::unit_exponent - Digits::unit_exponent;
        const int position = max(shifted, 0);
        const __uint128_t wide = __uint128_t{parts.significand >> (position - shifted)}
                                 << position % Digits::bits;
#pragma unroll
        for (int k = 0; k < 3; k++) {
            const int64_t part = static_cast<uint32_t>(wide >> k * Digits::bits);
            add_at(state, position / Digits::bits + k, parts.negative ? -part : part);
        }
    }

    static __device__ __forceinline__ void add_at(State &state, int digit, int64_t part) {
        if constexpr (unrolled == 1) {
            state.digits[digit] += part;
        } else {
#pragma unroll
            for (int i = 0; i < Digits::count; i++) {
                state.digits[i] += i == digit ? part : 0;
            }
        }
    }
};

// What rb::fold() calls. The two doubles take the batch, and only if they lost something is it
// added again, an element at a time.
template <class Op, class Elements>
__device__ __forceinline__ typename LongSum<Op>::State
fold_batch(LongSum<Op> /*op*/, typename LongSum<Op>::State state, const Elements &x,
           int64_t /*index*/, int64_t /*step*/) {
    double high = state.high;
    double low = state.low;
    bool is_exact = true;
#pragma unroll
    for (int i = 0; i < Elements::width; i++) {
        const double term = LongSum<Op>::term(x[i]);
        is_exact &= two_sum(low, two_sum(high, term)) == 0 && fabs(term) < two_sum_limit;
    }
    if (is_exact) {
        state.high = high;
        state.low = low;
        return state;
    }
    const Elements indexable = x;
#pragma unroll 1
    for (int i = 0; i < Elements::width; i++) {
        LongSum<Op>::add(state, LongSum<Op>::term(indexable[i]));
    }
    return state;
}

} // namespace rb::exact::detail
