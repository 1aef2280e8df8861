// SIMD within a register: instructions that work on several narrow elements of a 16-byte vector at
// once.
#pragma once

#include <reducebench/operators/builtin.cuh>
#include <reducebench/thread/vector.cuh>

namespace rb::detail {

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

// The extreme of the 16-bit halves of eight words, whose high bytes are elements of type T.
template <bool Largest, class T>
__device__ __forceinline__ int extreme_key(const unsigned (&keys)[8]) {
    const auto pick = [](unsigned a, unsigned b, unsigned c) {
        if constexpr (std::is_signed_v<T>) {
            return Largest ? __vimax3_s16x2(a, b, c) : __vimin3_s16x2(a, b, c);
        } else {
            return Largest ? __vimax3_u16x2(a, b, c) : __vimin3_u16x2(a, b, c);
        }
    };
    const unsigned pair = pick(pick(keys[0], keys[1], keys[2]), pick(keys[3], keys[4], keys[5]),
                               pick(keys[6], keys[7], keys[6]));
    using Word = std::conditional_t<std::is_signed_v<T>, int, unsigned>;
    return static_cast<int>(static_cast<Word>(pick(pair, pair << 16, pair)) >> 16);
}

// A key's low byte only breaks ties, so it need not be cleared.
template <bool Largest, class T>
__device__ __forceinline__ int extreme_byte(const Vector<T> &vector) {
    const unsigned *w = vector.words;
    return extreme_key<Largest, T>(
               {w[0], w[0] << 8, w[1], w[1] << 8, w[2], w[2] << 8, w[3], w[3] << 8}) >>
           8;
}

// A position XOR this is a byte that puts the first of equal elements ahead.
template <bool Largest>
constexpr unsigned position_mask = Largest ? 0xff : 0;

// The extreme byte times 256, plus its first position XOR position_mask.
template <bool Largest, class T>
__device__ __forceinline__ int extreme_byte_and_position(const Vector<T> &vector) {
    unsigned keys[8];
#pragma unroll
    for (size_t i = 0; i < 4; i++) {
        const unsigned positions = (0x03020100 + 0x04040404 * static_cast<unsigned>(i)) ^
                                   position_mask<Largest> * 0x01010101;
        keys[2 * i] = __byte_perm(vector.words[i], positions, 0x1504);
        keys[2 * i + 1] = __byte_perm(vector.words[i], positions, 0x3726);
    }
    return extreme_key<Largest, T>(keys);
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

// Of 8-bit integers or floats.
template <class T>
__device__ __forceinline__ unsigned count_nonzero_bytes(const Vector<T> &vector) {
    constexpr unsigned low_bits = 0x7f7f7f7f;
    unsigned count = 0;
#pragma unroll
    for (const unsigned word : vector.words) {
        // A carry reaches a byte's top bit if any lower bit is set. A float's top bit is its sign.
        const unsigned tops = ((word & low_bits) + low_bits) | (std::is_integral_v<T> ? word : 0);
        count = __dp4a(tops & ~low_bits, 0x01010101U, count);
    }
    return count >> 7;
}

} // namespace rb::detail
