// A superaccumulator: floats as one long fixed-point integer in 32-bit digits, which adds without
// rounding. This has its format, and the rounding back to a float.
#pragma once

#include <cstdint>
#include <limits>
#include <reducebench/thread/unflushed.cuh>
#include <type_traits>

namespace rb {

// Adds x to the total, and returns the exact rounding error (Knuth).
__device__ __forceinline__ double two_sum(double &total, double x) {
    const double before = total;
    total = before + x;
    const double added = total - before;
    return (before - (total - added)) + (x - added);
}

// 2^63 doubles below this can't overflow.
constexpr double two_sum_limit = 0x1p959;

// A finite double is significand * 2^(position - 1075).
struct DoubleParts {
    bool negative;
    uint64_t significand;
    int position;

    __device__ __forceinline__ explicit DoubleParts(double x) {
        constexpr uint64_t hidden_bit = uint64_t{1} << 52;
        const auto word = static_cast<uint64_t>(__double_as_longlong(x));
        const auto exponent = static_cast<int>(word >> 52 & 0x7ff);
        negative = word >> 63 != 0;
        significand = (word & (hidden_bit - 1)) | (exponent != 0 ? hidden_bit : 0);
        position = max(exponent, 1);
    }
};

// Bit 0 is worth half of Float's least subnormal, which puts the last bit of a normal number at its
// biased exponent.
template <class Float>
struct Digits {
    using Limits = std::numeric_limits<Float>;
    static constexpr int bits = 32;
    static constexpr int unit_exponent = Limits::min_exponent - Limits::digits - 1;
    // Room for 2^63 of the largest value.
    static constexpr int count = (Limits::max_exponent - unit_exponent + 63) / bits + 1;

    // NaN and the infinities are recorded separately, as these flags.
    static constexpr unsigned nan_bit = 1;
    static constexpr unsigned plus_bit = 2;
    static constexpr unsigned minus_bit = 4;

    static __device__ __forceinline__ unsigned bit_of(double x) {
        return isnan(x) ? nan_bit : x > 0 ? plus_bit : minus_bit;
    }
    static __device__ __forceinline__ Float nonfinite(unsigned flags) {
        return flags == plus_bit ? INFINITY : flags == minus_bit ? -INFINITY : NAN;
    }

    // To nearest even. The digits are signed, with their carries still in them, and only those from
    // `lowest` to `highest` count.
    static __device__ __forceinline__ Float round(const int64_t *total, int lowest, int highest) {
        int64_t carry = 0;
#pragma unroll 1
        for (int i = lowest; i <= highest; i++) {
            carry = (carry + total[i]) >> bits;
        }
        const bool negative = carry < 0;

        // Propagates the carries through the magnitude. It keeps the leading digit, the next two,
        // and a sticky bit for the rest.
        int position = 0;
        unsigned leading = 0;
        uint64_t next_two = 0;
        bool sticky = false;
        uint64_t last_two = 0;
        bool any_lower = false;
        carry = 0;
#pragma unroll 1
        for (int i = lowest; i <= highest || carry != 0; i++) {
            const int64_t word = i <= highest ? total[i] : 0;
            carry += negative ? -word : word;
            const auto digit = static_cast<unsigned>(carry);
            carry >>= bits;
            if (digit != 0) {
                position = i;
                leading = digit;
                next_two = last_two;
                sticky = any_lower;
            }
            any_lower |= static_cast<unsigned>(last_two) != 0;
            last_two = last_two >> bits | static_cast<uint64_t>(digit) << bits;
        }
        if (leading == 0) {
            return 0;
        }
        const int leading_zeros = __clz(static_cast<int>(leading));
        sticky |= static_cast<unsigned>(next_two) << leading_zeros != 0;
        const uint64_t top = static_cast<uint64_t>(leading) << (bits + leading_zeros) |
                             next_two >> (bits - leading_zeros) | (sticky ? 1 : 0);
        // The conversion is the only rounding: a sum in the subnormal range has no bits to lose.
        const auto significand = static_cast<Float>(top);
        const int exponent = (position - 1) * bits - leading_zeros + unit_exponent;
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
