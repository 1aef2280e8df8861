// Sums of floats in shared memory that do not depend on the order of their terms. Each is a long
// integer, in words that integer atomics add to, so nothing rounds until it is read.
//
// The words hold a window of the exponents. Terms outside it are left for another round over the
// same elements, with the next window that has any. Ten words hold every float.
#pragma once

#include <reducebench/block/reduce.cuh>
#include <reducebench/thread/unflushed.cuh>

namespace rb::onepass::keyed {

// Adds `low` to a word, and returns `high` plus the carry.
__device__ __forceinline__ int32_t add_with_carry(unsigned *word, unsigned low, int32_t high) {
    asm("{ .reg .u32 sum; add.cc.u32 sum, %1, %2; addc.s32 %0, %0, 0; }"
        : "+r"(high)
        : "r"(low), "r"(atomicAdd(word, low)));
    return high;
}

// Indexes an array that must stay in registers.
template <class T, int N>
__device__ __forceinline__ T element_of(const T (&array)[N], int index) {
    T chosen = array[0];
#pragma unroll
    for (int i = 1; i < N; i++) {
        chosen = index == i ? array[i] : chosen;
    }
    return chosen;
}

template <class Float>
class ExactSums {
    static constexpr bool is_double = sizeof(Float) == 8;
    static constexpr int precision = std::numeric_limits<Float>::digits;
    static constexpr int max_exponent = is_double ? 2046 : 254; // biased, as all exponents here are
    static constexpr int term_words = is_double ? 3 : 2;        // that a shifted significand covers

    // A word starts halfway up its range, so that a sum near zero does not keep borrowing. The top
    // word has 30 bits, under two that note infinities. NaN sets both.
    static constexpr unsigned zero = 1U << 31;
    static constexpr unsigned top_zero = 1U << 29;
    static constexpr unsigned plus_bit = 1U << 30;
    static constexpr unsigned minus_bit = 1U << 31;

    // Windows go down from the first, and wrap round, in this many exponents.
    static constexpr int cycle = 2048;

    unsigned *memory;
    int plane, words;
    int max_span;
    int base, span;  // the window's least exponent, and how many it has
    int unseen;      // exponents below the window that no round has had
    int gap = cycle; // from the window down to the nearest term that this thread left out

    static __device__ __forceinline__ unsigned top_bits(Float x) {
        if constexpr (is_double) {
            return __double2hiint(x);
        } else {
            return __float_as_uint(x);
        }
    }

    // The signed integer that x is a multiple of its last bit by.
    static __device__ __forceinline__ int64_t significand_of(Float x) {
        constexpr int64_t hidden = int64_t{1} << (precision - 1);
        int64_t bits = 0;
        memcpy(&bits, &x, sizeof x);
        const int64_t magnitude = (bits & (hidden - 1)) | (exponent_of(x) != 0 ? hidden : 0);
        return top_bits(x) > INT32_MAX ? -magnitude : magnitude;
    }

    // A normal number that is `offset` exponents up the window, in units of word offset / 32.
    // Unless `is_taken`, it is zero. The last part is signed.
    __device__ __forceinline__ void split(Float x, unsigned offset, bool is_taken,
                                          unsigned (&parts)[term_words]) const {
        int64_t last_two = 0;
        if constexpr (is_double) {
            const int64_t whole = is_taken ? significand_of(x) : 0;
            parts[0] = static_cast<unsigned>(whole) << offset % 32;
            last_two = whole >> (32 - offset % 32);
        } else {
            // With the right exponent, the conversion does the shift.
            const unsigned scaled = top_bits(x) + ((150 - base) << 23) - offset / 32 * (32 << 23);
            last_two = __float2ll_rz(__uint_as_float(is_taken ? scaled : 0));
        }
        parts[term_words - 2] = static_cast<unsigned>(last_two);
        parts[term_words - 1] = static_cast<unsigned>(last_two >> 32);
    }

    __device__ __forceinline__ void carry(unsigned *word, int64_t amount) const {
#pragma unroll 1
        for (; amount != 0; word += plane) {
            amount = add_with_carry(word, static_cast<unsigned>(amount),
                                    static_cast<int32_t>(amount >> 32));
        }
    }

    __device__ __forceinline__ void add_unusual(unsigned cell, Float x) {
        const int exponent = max(1, exponent_of(x));
        if (exponent > max_exponent) {
            atomicOr(memory + (words - 1) * plane + cell,
                     (x < 0 ? 0 : plus_bit) | (x > 0 ? 0 : minus_bit));
        } else if (exponent == base) {
            carry(memory + cell, significand_of(x)); // a subnormal
        } else {
            gap = min(gap, (base - 1 - exponent) & (cycle - 1));
        }
    }

  public:
    static constexpr int min_words = term_words + 1;
    static constexpr int max_words = 10;
    static constexpr bool has_rounds = true;

    static __device__ __forceinline__ int exponent_of(Float x) {
        return static_cast<int>((top_bits(x) & INT32_MAX) >> (precision - 1) % 32);
    }

    // No cell gets more than 2^terms_log terms. The first window has a quarter of its exponents
    // above the largest of the terms that sample() gives the lanes, which is the same in each warp.
    template <class Sample>
    __device__ __forceinline__ ExactSums(unsigned *shared, int plane_words, int cell_words,
                                         int terms_log, Sample sample)
        : memory(shared), plane(plane_words), words(cell_words),
          max_span(min(max_exponent, 32 * words - 3 - precision - max(8, terms_log))), base(1),
          span(max_span), unseen(cycle - span) {
        if (span < max_exponent) {
            const int own = exponent_of(sample());
            const int largest = __shfl_sync(
                full_warp, whole_warp_reduce<Max<int>>(own > max_exponent ? 0 : own), 0);
            const int top = (largest != 0 ? largest : max_exponent / 2) + span / 4;
            base = max(1, min(top, max_exponent) - span + 1);
        }
    }

    __device__ __forceinline__ unsigned initial(int word) const {
        return word == words - 1 ? top_zero : zero;
    }

    // The whole warp calls this. The usual terms take no branch, so their atomics overlap. The
    // others add 0 to the lane's word.
    template <int N>
    __device__ __forceinline__ void add(const unsigned (&cells)[N], const bool (&live)[N],
                                        const Float (&terms)[N]) {
        constexpr int exponent_shift = precision % 32; // once the sign is shifted out
        unsigned *word[N];
        int32_t rest[N];
        bool is_unfinished = false;
        const auto lower = [&](Float x) { return 2 * top_bits(x) - (base << exponent_shift); };
        const auto limit = static_cast<unsigned>(span) << exponent_shift;
#pragma unroll
        for (int i = 0; i < N; i++) {
            const unsigned offset = lower(terms[i]) >> exponent_shift;
            const bool is_taken = live[i] && lower(terms[i]) < limit;
            unsigned parts[term_words];
            split(terms[i], offset, is_taken, parts);
            is_unfinished |= live[i] && !is_taken && terms[i] != 0;
            word[i] = memory + (is_taken ? offset / 32 * plane + cells[i] : lane_id());
            if constexpr (is_double) {
                // The middle part may wrap when it takes the carry.
                const int32_t first = add_with_carry(word[i], parts[0], 0);
                parts[1] += first;
                parts[2] += parts[1] < first ? 1 : 0;
                word[i] += plane;
            }
            rest[i] = add_with_carry(word[i], parts[term_words - 2], parts[term_words - 1]);
        }
        int32_t any_rest = 0;
#pragma unroll
        for (int i = 0; i < N; i++) {
            rest[i] = add_with_carry(word[i] + plane, rest[i], rest[i] >> 31);
            any_rest |= rest[i];
        }
        if (!__any_sync(full_warp, is_unfinished || any_rest != 0)) {
            return;
        }
#pragma unroll
        for (int i = 0; i < N; i++) {
            carry(word[i] + 2 * plane, rest[i]);
        }
#pragma unroll 1
        for (int i = 0; is_unfinished && i < N; i++) {
            const Float x = element_of(terms, i);
            if (element_of(live, i) && lower(x) >= limit && x != 0) {
                add_unusual(element_of(cells, i), x);
            }
        }
        // Lanes that left a loop of atomics at different times would otherwise stay apart for good.
        __syncwarp();
    }

    __device__ __forceinline__ void absorb(unsigned to, unsigned from) const {
#pragma unroll 1
        for (int k = 0; k < words; k++) {
            const unsigned word = memory[k * plane + from];
            const unsigned flags = k == words - 1 ? word & (plus_bit | minus_bit) : 0;
            carry(memory + k * plane + to, int64_t{word - flags} - initial(k));
            if (flags != 0) {
                atomicOr(memory + k * plane + to, flags);
            }
        }
    }

    __device__ __forceinline__ Float read(unsigned cell) const {
        const unsigned top = memory[(words - 1) * plane + cell];
        if (top >= plus_bit) {
            return top < minus_bit ? INFINITY : (top & plus_bit) == 0 ? -INFINITY : NAN;
        }
        // A word under the exponent of 2^52 is a double, with no conversion.
        const auto digit = [](unsigned word, unsigned origin) {
            return __hiloint2double(0x43300000, static_cast<int>(word)) - (0x1p52 + origin);
        };
        double sum = digit(top, top_zero);
        for (int k = words - 2; k >= 0; k--) {
            sum = fma(sum, 0x1p32, digit(memory[k * plane + cell], zero));
        }
        const int unit = base - max_exponent / 2 - (precision - 1);
        if constexpr (is_double) {
            return scalbn(sum, unit);
        } else {
            return unflushed::narrow(sum * __hiloint2double((1023 + unit) << 20, 0));
        }
    }

    // Every thread calls this after a round. It is a barrier, and says whether terms are left.
    __device__ __forceinline__ bool next_round() {
        if (__syncthreads_or(gap < unseen) == 0) {
            return false;
        }
        __shared__ int nearest;
        const int least = block_reduce<Min<int>>(gap);
        if (threadIdx.x == 0) {
            nearest = least;
        }
        __syncthreads();
        const int top = (base - 1 - nearest) & (cycle - 1);
        span = min(min(max_span, top), unseen - nearest);
        unseen -= nearest + span;
        base = top - span + 1;
        gap = cycle;
        return true;
    }
};

} // namespace rb::onepass::keyed
