// Floats as long integers, which add up without rounding, and the way back.
#pragma once

#include <cstdint>
#include <limits>
#include <reducebench/thread/unflushed.cuh>
#include <type_traits>

namespace rb {

// Knuth's two-sum: returns exactly what the rounding lost.
__device__ __forceinline__ double add_to(double &total, double x) {
    const double before = total;
    total = before + x;
    const double taken = total - before;
    return (before - (total - taken)) + (x - taken);
}

// 2^63 doubles below this can't overflow.
constexpr double largest_added = 0x1p959;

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

    // What is not finite is noted apart, in these bits.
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

        // Carries through the magnitude, and notes its leading digit, the two under it, and
        // whether there is anything under those.
        int position = 0;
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
            carry >>= bits;
            if (digit != 0) {
                position = i;
                leading = digit;
                under = recent;
                sticky = older;
            }
            older |= static_cast<unsigned>(recent) != 0;
            recent = recent >> bits | static_cast<uint64_t>(digit) << bits;
        }
        if (leading == 0) {
            return 0;
        }
        const int spare = __clz(static_cast<int>(leading));
        sticky |= static_cast<unsigned>(under) << spare != 0;
        const uint64_t top = static_cast<uint64_t>(leading) << (bits + spare) |
                             under >> (bits - spare) | (sticky ? 1 : 0);
        // The conversion is the only rounding: a sum in the subnormal range has no bits to lose.
        const auto significand = static_cast<Float>(top);
        const int exponent = (position - 1) * bits - spare + unit_exponent;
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
