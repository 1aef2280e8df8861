// A block's superaccumulator: a sum of floats as one long integer in 32-bit digits. Integer
// addition is exact and associative, so no order of threads or blocks can change the result.
#pragma once

#include <cstdint>
#include <reducebench/device/grid.cuh>
#include <reducebench/thread/digits.cuh>

namespace rb {

// Lives in shared memory. Lanes spread over `Copies` copies to avoid bank conflicts.
template <class Float, int Copies>
class FixedPoint {
    using Digits = rb::Digits<Float>;
    static constexpr int digit_bits = Digits::bits;

  public:
    static constexpr int unit_exponent = Digits::unit_exponent;
    static constexpr int digits = Digits::count;
    // After the digits come the counts of the blocks that saw NaN, +inf and -inf.
    static constexpr int words = digits + 3;
    static constexpr size_t scratch_bytes = 128 + words * sizeof(uint64_t);
    // In scratch, the low bits of each word count the blocks that have added to it. The 51 bits
    // above them hold a signed sum of that many blocks' digits, of up to 32 copies.
    static constexpr int count_bits = 13;
    static constexpr int max_grid = (1 << count_bits) - 1;

    // Every thread calls this, and then a barrier.
    __device__ __forceinline__ void clear() {
#pragma unroll 1
        for (unsigned i = threadIdx.x; i < 2 * digits * Copies; i += blockDim.x) {
            limbs[i] = 0;
        }
        if (threadIdx.x == 0) {
            nonfinite_flags = 0;
            lowest = digits;
            highest = 0;
        }
    }

    // Adds or subtracts magnitude * 2^position, for a magnitude below 2^63. The two signs are kept
    // apart, because a borrow would run through every digit each time that the sum crossed zero.
    __device__ __forceinline__ void add(bool negative, uint64_t magnitude, unsigned position) {
        const auto low = static_cast<unsigned>(magnitude);
        const auto high = static_cast<unsigned>(magnitude >> digit_bits);
        unsigned *limb = limbs + ((position / digit_bits) * 2 + (negative ? 1 : 0)) * Copies +
                         threadIdx.x % Copies;
        const unsigned first = __funnelshift_l(0, low, position);
        unsigned second = __funnelshift_l(low, high, position);
        unsigned third = __funnelshift_l(high, 0, position);
        unsigned sum = atomicAdd(limb, first);
        asm("add.cc.u32 %0, %0, %3; addc.cc.u32 %1, %1, 0; addc.u32 %2, %2, 0;"
            : "+r"(sum), "+r"(second), "+r"(third)
            : "r"(first));
        sum = atomicAdd(limb + next_digit, second);
        asm("add.cc.u32 %0, %0, %2; addc.u32 %1, %1, 0;" : "+r"(sum), "+r"(third) : "r"(second));
        limb += 2 * next_digit;
        while (atomicAdd(limb, third) > ~third) {
            limb += next_digit;
            third = 1;
        }
    }

    __device__ __forceinline__ void add_nonfinite(double x) {
        atomicOr(&nonfinite_flags, Digits::bit_of(x));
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
            is_last = ticket == gridDim.x - 1;
        }
        __syncthreads();
#pragma unroll 1
        for (int i = static_cast<int>(threadIdx.x); i < words; i += static_cast<int>(blockDim.x)) {
            int64_t word = i < digits ? digit_of_block(i) : nonfinite_flags >> (i - digits) & 1;
            if (gridDim.x > 1) {
                word = add_to_grid(totals(scratch) + i, word);
            }
            total[i] = word;
            if (word != 0 && i < digits) {
                atomicMin(&lowest, i);
                atomicMax(&highest, i);
            }
        }
        if (is_last) {
            __syncthreads();
            if (threadIdx.x == 0) {
                *result = rounded();
            }
        }
    }

  private:
    static constexpr int next_digit = 2 * Copies;

    unsigned limbs[digits * next_digit]; // by digit, then sign, then copy
    int64_t total[words];                // signed digits, with their carries still in them
    unsigned nonfinite_flags;
    int lowest; // the range of the digits in `total` that are not zero
    int highest;
    bool is_last;

    static __device__ uint64_t *totals(void *scratch) {
        return static_cast<uint64_t *>(scratch) + 16;
    }

    __device__ __forceinline__ int64_t digit_of_block(int digit) const {
        int64_t sum = 0;
#pragma unroll 8
        for (int i = 0; i < Copies; i++) {
            const unsigned *limb = limbs + digit * next_digit + (digit + i) % Copies;
            sum += static_cast<int64_t>(limb[0]) - limb[Copies];
        }
        return sum;
    }

    // Adds this block's word to one in scratch. The last block gets the total, and clears it.
    __device__ __forceinline__ int64_t add_to_grid(uint64_t *word, int64_t block_word) const {
        if (!is_last) {
            add_relaxed(word, (static_cast<uint64_t>(block_word) << count_bits) + 1);
            return 0;
        }
        uint64_t others = 0;
        while ((others & max_grid) != gridDim.x - 1) {
            others = load_relaxed(word);
        }
        store_relaxed(word, 0);
        return block_word + (static_cast<int64_t>(others) >> count_bits);
    }

    __device__ __forceinline__ Float rounded() const {
        const unsigned flags = (total[digits] != 0 ? Digits::nan_bit : 0) |
                               (total[digits + 1] != 0 ? Digits::plus_bit : 0) |
                               (total[digits + 2] != 0 ? Digits::minus_bit : 0);
        return flags != 0 ? Digits::nonfinite(flags) : Digits::round(total, lowest, highest);
    }
};

} // namespace rb
