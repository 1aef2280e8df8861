// One running total in global memory, which any thread may update: sums, min and max.
#pragma once

#include <reducebench/dispatch.cuh>

namespace rb {

constexpr unsigned atomic_total_ops = RB_SUMS | RB_EXTREMES;

// CUDA spells its 64-bit atomics with long long.
template <class T>
using SignedWord = std::conditional_t<sizeof(T) == 4, int, long long>;
template <class T>
using UnsignedWord = std::make_unsigned_t<SignedWord<T>>;

template <bool Largest, class Word>
__device__ __forceinline__ void keep_extreme_word(void *total, Word word) {
    if constexpr (Largest) {
        atomicMax(static_cast<Word *>(total), word);
    } else {
        atomicMin(static_cast<Word *>(total), word);
    }
}

template <class Op>
__device__ __forceinline__ void combine_into_total(typename Op::State *total,
                                                   typename Op::State state) {
    using State = typename Op::State;
    using Signed = SignedWord<State>;
    using Unsigned = UnsignedWord<State>;
    if constexpr (is_addition<Op> && std::is_integral_v<State>) {
        atomicAdd(reinterpret_cast<Unsigned *>(total), static_cast<Unsigned>(state));
    } else if constexpr (is_addition<Op>) {
        atomicAdd(total, state);
    } else if constexpr (std::is_unsigned_v<State>) {
        keep_extreme_word<Op::largest>(total, static_cast<Unsigned>(state));
    } else if constexpr (std::is_integral_v<State>) {
        keep_extreme_word<Op::largest>(total, static_cast<Signed>(state));
    } else {
        // There is no float atomicMax, but positive floats order as their bits do, and negative
        // ones in reverse. A NaN is given the bits that nothing can displace.
        Signed bits;
        memcpy(&bits, &state, sizeof bits);
        if (isnan(state)) {
            bits = Op::largest ? static_cast<Signed>(~Unsigned{0} >> 1) : -1;
        }
        if (bits >= 0) {
            keep_extreme_word<Op::largest>(total, bits);
        } else {
            keep_extreme_word<!Op::largest>(total, static_cast<Unsigned>(bits));
        }
    }
}

template <class Op>
__global__ void reset_total(typename Op::State *total) {
    *total = Op::identity();
}

template <class Op>
__global__ void narrow_total(const typename Op::State *total, Results<typename Op::Output> to) {
    store_result<Op>(to, 0, *total);
}

inline const char *plan_atomic_total(const rb_case *what, rb_plan *plan) {
    // f16's subnormals are normal numbers once widened, and f64 atomics keep theirs.
    const bool flushes =
        (RB_BIT(what->op) & RB_SUMS) != 0 && (what->type == RB_F32 || what->type == RB_BF16);
    if (flushes && (what->holds & RB_HOLDS_SUBNORMAL) != 0) {
        return "float atomicAdd flushes subnormals to zero";
    }
    plan->scratch_bytes = sizeof(int32_t);
    return nullptr;
}

// Resets the total and calls launch(total). The total is the output itself, unless that is
// narrower than an atomic.
template <class Op, class Launch>
cudaError_t with_atomic_total(const Job<Op> &job, Launch launch) {
    using State = typename Op::State;
    constexpr bool narrows = !std::is_same_v<State, typename Op::Output>;
    auto *total = static_cast<State *>(narrows ? job.scratch : job.results.value);
    if constexpr (is_addition<Op>) {
        if (const cudaError_t error = cudaMemsetAsync(total, 0, sizeof *total, job.stream)) {
            return error;
        }
    } else {
        reset_total<Op><<<1, 1, 0, job.stream>>>(total);
    }
    launch(total);
    if constexpr (narrows) {
        narrow_total<Op><<<1, 1, 0, job.stream>>>(total, job.results);
    }
    return cudaGetLastError();
}

} // namespace rb
