// A sum of floating-point values as one long integer in 32-bit digits. Integer addition is exact
// and associative, so no order of threads or blocks can change the result.
#pragma once

#include <cstdint>
#include <limits>
#include <reducebench/device/grid.cuh>
#include <reducebench/thread/unflushed.cuh>

namespace rb {

// Lives in shared memory. Bit 0 is worth half of Float's least subnormal, which puts the last bit
// of a normal number at its biased exponent. Lanes spread over `Columns` copies to avoid conflicts.
template <class Float, int Columns>
class FixedPoint {
    using Limits = std::numeric_limits<Float>;
    static constexpr Float nan = Limits::quiet_NaN();
    static constexpr Float infinity = Limits::infinity();
    static constexpr int digit_bits = 32;

  public:
    static constexpr int unit_exponent = Limits::min_exponent - Limits::digits - 1;
    // Room for 2^63 of the largest value.
    static constexpr int digits = (Limits::max_exponent - unit_exponent + 63) / digit_bits + 1;
    // After the digits come the counts of the blocks that saw NaN, +inf and -inf.
    static constexpr int words = digits + 3;
    static constexpr size_t scratch_bytes = 128 + words * sizeof(uint64_t);
    // In scratch, the low bits of each word count the blocks that have added to it.
    // The 51 bits above them hold a signed sum of that many blocks' digits, of up to 32 columns.
    static constexpr int count_bits = 13;
    static constexpr int max_grid = (1 << count_bits) - 1;

    // Every thread calls this, and then a barrier.
    __device__ __forceinline__ void clear() {
#pragma unroll 1
        for (unsigned i = threadIdx.x; i < 2 * digits * Columns; i += blockDim.x) {
            cells[i] = 0;
        }
        if (threadIdx.x == 0) {
            specials = 0;
            lowest = digits;
            highest = 0;
        }
    }

    // Adds or subtracts magnitude * 2^position, for a magnitude below 2^63. The two signs are kept
    // apart, because a borrow would run through every digit each time that the sum crossed zero.
    __device__ __forceinline__ void add(bool negative, uint64_t magnitude, unsigned position) {
        const auto low = static_cast<unsigned>(magnitude);
        const auto high = static_cast<unsigned>(magnitude >> digit_bits);
        unsigned *cell = cells + ((position / digit_bits) * 2 + (negative ? 1 : 0)) * Columns +
                         threadIdx.x % Columns;
        const unsigned first = __funnelshift_l(0, low, position);
        unsigned second = __funnelshift_l(low, high, position);
        unsigned third = __funnelshift_l(high, 0, position);
        unsigned sum = atomicAdd(cell, first);
        asm("add.cc.u32 %0, %0, %3; addc.cc.u32 %1, %1, 0; addc.u32 %2, %2, 0;"
            : "+r"(sum), "+r"(second), "+r"(third)
            : "r"(first));
        sum = atomicAdd(cell + next_digit, second);
        asm("add.cc.u32 %0, %0, %2; addc.u32 %1, %1, 0;" : "+r"(sum), "+r"(third) : "r"(second));
        cell += 2 * next_digit;
        while (atomicAdd(cell, third) > ~third) {
            cell += next_digit;
            third = 1;
        }
    }

    __device__ __forceinline__ void add_nonfinite(double x) {
        atomicOr(&specials, isnan(x) ? 1U : x > 0 ? 2U : 4U);
    }

    // Thread 0 draws this before its share of the work: see grid.cuh.
    static __device__ __forceinline__ unsigned ticket(void *scratch) {
        if (gridDim.x == 1 || threadIdx.x != 0) {
            return 0;
        }
#pragma unroll
        for (int i = 0; i < words; i += 16) {
            prefetch_line(totals(scratch) + i);
        }
        return draw_ticket(static_cast<uint64_t *>(scratch), gridDim.x - 1);
    }

    // Every thread calls this. One thread of the grid stores the sum, rounded to nearest even.
    __device__ __forceinline__ void finish(void *scratch, unsigned ticket, Float *result) {
        if (threadIdx.x == 0) {
            collects = ticket == gridDim.x - 1;
        }
        __syncthreads();
#pragma unroll 1
        for (int i = static_cast<int>(threadIdx.x); i < words; i += static_cast<int>(blockDim.x)) {
            int64_t word = i < digits ? digit_of_block(i) : specials >> (i - digits) & 1;
            if (gridDim.x > 1) {
                word = exchange(totals(scratch) + i, word);
            }
            total[i] = word;
            if (word != 0 && i < digits) {
                atomicMin(&lowest, i);
                atomicMax(&highest, i);
            }
        }
        if (collects) {
            __syncthreads();
            if (threadIdx.x == 0) {
                *result = rounded();
            }
        }
    }

  private:
    static constexpr int next_digit = 2 * Columns;

    unsigned cells[digits * next_digit]; // by digit, then sign, then column
    int64_t total[words];                // signed digits, with their carries still in them
    unsigned specials;
    int lowest; // the range of the digits in `total` that are not zero
    int highest;
    bool collects;

    static __device__ uint64_t *totals(void *scratch) {
        return static_cast<uint64_t *>(scratch) + 16;
    }

    __device__ __forceinline__ int64_t digit_of_block(int digit) const {
        int64_t sum = 0;
#pragma unroll 8
        for (int i = 0; i < Columns; i++) {
            const unsigned *cell = cells + digit * next_digit + (digit + i) % Columns;
            sum += static_cast<int64_t>(cell[0]) - cell[Columns];
        }
        return sum;
    }

    // Adds this block's share to a word of scratch. The collector gets the grid's, and clears it.
    __device__ __forceinline__ int64_t exchange(uint64_t *word, int64_t share) const {
        if (!collects) {
            add_relaxed(word, (static_cast<uint64_t>(share) << count_bits) + 1);
            return 0;
        }
        uint64_t others = 0;
        while ((others & max_grid) != gridDim.x - 1) {
            others = load_relaxed(word);
        }
        store_relaxed(word, 0);
        return share + (static_cast<int64_t>(others) >> count_bits);
    }

    __device__ __forceinline__ Float rounded() const {
        const bool plus = total[digits + 1] != 0;
        const bool minus = total[digits + 2] != 0;
        if (total[digits] != 0 || (plus && minus)) {
            return nan;
        }
        if (plus || minus) {
            return plus ? infinity : -infinity;
        }
        int64_t carry = 0;
#pragma unroll 1
        for (int i = lowest; i <= highest; i++) {
            carry = (carry + total[i]) >> digit_bits;
        }
        const bool negative = carry < 0;

        // Carries through the magnitude, and notes its leading digit, the two under it, and
        // whether there is anything under those.
        int place = 0;
        unsigned leading = 0;
        uint64_t under = 0;
        bool sticky = false;
        uint64_t recent = 0;
        bool older = false;
        carry = 0;
#pragma unroll 1
        for (int i = lowest; i <= highest || carry != 0; i++) {
            const int64_t word = i <= highest ? total[i] : 0;
            carry += negative ? -word : word;
            const auto digit = static_cast<unsigned>(carry);
            carry >>= digit_bits;
            if (digit != 0) {
                place = i;
                leading = digit;
                under = recent;
                sticky = older;
            }
            older |= static_cast<unsigned>(recent) != 0;
            recent = recent >> digit_bits | static_cast<uint64_t>(digit) << digit_bits;
        }
        if (leading == 0) {
            return 0;
        }
        const int spare = __clz(static_cast<int>(leading));
        sticky |= static_cast<unsigned>(under) << spare != 0;
        const uint64_t bits = static_cast<uint64_t>(leading) << (digit_bits + spare) |
                              under >> (digit_bits - spare) | (sticky ? 1 : 0);
        // The conversion is the only rounding: a sum in the subnormal range has no bits to lose.
        const auto significand = static_cast<Float>(bits);
        const int exponent = (place - 1) * digit_bits - spare + unit_exponent;
        if constexpr (std::is_same_v<Float, float>) {
            const double scale =
                __hiloint2double((negative ? INT32_MIN : 0) | (1023 + exponent) << 20, 0);
            return unflushed::narrow(unflushed::widen(significand) * scale);
        } else {
            const double magnitude = scalbn(significand, exponent);
            return negative ? -magnitude : magnitude;
        }
    }
};

} // namespace rb
