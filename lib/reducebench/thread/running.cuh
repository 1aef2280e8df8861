// Reduces 16-byte vectors within one thread, with packed instructions for the narrow types.
#pragma once

#include <reducebench/operators/builtin.cuh>
#include <reducebench/thread/vector.cuh>

namespace rb {
namespace detail {

template <Term Kind, class T>
__device__ __forceinline__ int add_signed_bytes(const Vector<T> &vector) {
    constexpr int ones = 0x01010101;
    int total = 0;
#pragma unroll
    for (const unsigned word : vector.words) {
        int factors = Kind == Term::square ? static_cast<int>(word) : ones;
        if constexpr (Kind == Term::absolute) {
            // This selector fills each byte with its sign, so each factor becomes -1 or 1.
            asm("prmt.b32 %0, %1, 0, 0xba98;" : "=r"(factors) : "r"(word));
            factors |= ones;
        }
        total = __dp4a(static_cast<int>(word), factors, total);
    }
    return total;
}

template <Term Kind, class T>
__device__ __forceinline__ unsigned add_unsigned_bytes(const Vector<T> &vector) {
    unsigned total = 0;
#pragma unroll
    for (const unsigned word : vector.words) {
        total = __dp4a(word, Kind == Term::square ? word : 0x01010101U, total);
    }
    return total;
}

// Compares bytes as the high halves of 16-bit pairs, where the low halves only break ties.
template <bool Largest, class T>
__device__ __forceinline__ int extreme_byte(const Vector<T> &vector) {
    const auto pick = [](unsigned a, unsigned b, unsigned c) {
        if constexpr (std::is_signed_v<T>) {
            return Largest ? __vimax3_s16x2(a, b, c) : __vimin3_s16x2(a, b, c);
        } else {
            return Largest ? __vimax3_u16x2(a, b, c) : __vimin3_u16x2(a, b, c);
        }
    };
    const unsigned *w = vector.words;
    const unsigned pair = pick(pick(w[0], w[0] << 8, w[1]), pick(w[1] << 8, w[2], w[2] << 8),
                               pick(w[3], w[3] << 8, w[3]));
    using Word = std::conditional_t<std::is_signed_v<T>, int, unsigned>;
    return static_cast<int>(static_cast<Word>(pick(pair, pair << 16, pair)) >> 24);
}

template <bool Largest, class T>
__device__ __forceinline__ float extreme_half(const Vector<T> &vector) {
    using Pair = std::conditional_t<std::is_same_v<T, __half>, __half2, __nv_bfloat162>;
    const auto pick = [](Pair a, Pair b) {
        return Largest ? __hmax2_nan(a, b) : __hmin2_nan(a, b);
    };
    Pair pairs[4];
    memcpy(static_cast<void *>(pairs), vector.words, sizeof pairs);
    const Pair pair = pick(pick(pairs[0], pairs[1]), pick(pairs[2], pairs[3]));
    return __low2float(pick(pair, __lowhigh2highlow(pair)));
}

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
constexpr bool compares_half_pairs = true;
#else
constexpr bool compares_half_pairs = false;
#endif

// A tree, which is shorter than a chain and rounds less.
template <class Op, int First, int Count>
__device__ __forceinline__ typename Op::State reduce_part(const Vector<typename Op::Input> &vector,
                                                          int64_t index) {
    if constexpr (Count == 1) {
        return Op::lift(vector[First], index + First);
    } else {
        return Op::combine(reduce_part<Op, First, Count / 2>(vector, index),
                           reduce_part<Op, First + Count / 2, Count / 2>(vector, index));
    }
}

} // namespace detail

// The State of a vector whose first element has this index.
template <class Op>
__device__ __forceinline__ typename Op::State
reduce_vector(const Vector<typename Op::Input> &vector, int64_t index) {
    using T = typename Op::Input;
    constexpr bool is_byte = std::is_integral_v<T> && sizeof(T) == 1;
    if constexpr (is_addition<Op> && is_byte && std::is_signed_v<T>) {
        return detail::add_signed_bytes<Op::term>(vector);
    } else if constexpr (is_addition<Op> && is_byte) {
        return detail::add_unsigned_bytes<Op::term>(vector);
    } else if constexpr (is_extreme<Op> && is_byte) {
        return detail::extreme_byte<Op::largest>(vector);
    } else if constexpr (is_extreme<Op> && is_half<T> && detail::compares_half_pairs) {
        return detail::extreme_half<Op::largest>(vector);
    } else {
        return detail::reduce_part<Op, 0, Vector<T>::width>(vector, index);
    }
}

// One thread's running result over vectors, which it takes in this order of index.
template <class Op, Order Way = Order::rising, bool = is_arg_extreme<Op>>
class Running {
  public:
    __device__ __forceinline__ void take(const Vector<typename Op::Input> &vector, int64_t index) {
        total = Op::combine(total, reduce_vector<Op>(vector, index));
    }
    __device__ __forceinline__ void take(typename Op::Input element, int64_t index) {
        total = Op::combine(total, Op::lift(element, index));
    }
    __device__ __forceinline__ void end_step() {}
    __device__ __forceinline__ typename Op::State state() const { return total; }

  private:
    typename Op::State total = Op::identity();
};

// Keeps the vector with the best extreme, and looks for the place within it only once.
template <class Op, Order Way>
class Running<Op, Way, true> {
    using T = typename Op::Input;
    using Values = typename Op::Values;

  public:
    __device__ __forceinline__ void take(const Vector<T> &vector, int64_t index) {
        const auto extreme = reduce_vector<Values>(vector, index);
        // Selects rather than a branch, which some lane of a warp would nearly always take.
        const bool is_first = start < 0;
        const bool is_better = Values::beats(extreme, best);
        // A tie goes to the lower index.
        const bool wins =
            Way == Order::rising ? is_first || is_better : !Values::beats(best, extreme);
        best = wins ? extreme : best;
        start = wins ? index : start;
#pragma unroll
        for (int i = 0; i < Vector<T>::word_count; i++) {
            winner.words[i] = wins ? vector.words[i] : winner.words[i];
        }
    }
    __device__ __forceinline__ void take(T element, int64_t index) {
        loose = Op::combine(loose, Op::lift(element, index));
    }
    __device__ __forceinline__ void end_step() {}
    __device__ __forceinline__ typename Op::State state() const {
        int place = Vector<T>::width - 1;
#pragma unroll
        for (int i = place - 1; i >= 0; i--) {
            place = Values::beats(best, Values::lift(winner[i])) ? place : i;
        }
        const typename Op::State found = {best, start < 0 ? UINT64_MAX
                                                          : static_cast<uint64_t>(start + place)};
        return loose.index == UINT64_MAX ? found : Op::combine(found, loose);
    }

  private:
    typename Values::State best = Values::identity();
    Vector<T> winner{};
    int64_t start = -1;
    typename Op::State loose = Op::identity();
};

} // namespace rb
