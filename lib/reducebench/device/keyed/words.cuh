// How each kind of Cells keeps a result in global memory instead: as a few words that start at
// zero, and that integer atomics join in any order.
#pragma once

#include <reducebench/device/keyed/plan.cuh>
#include <reducebench/device/keyed/terms.cuh>

namespace rb::onepass::keyed {

template <int Count, bool IsMaximum = false, bool IsScaled = false>
struct WordKind {
    static constexpr int count = Count;
    static constexpr bool is_maximum = IsMaximum; // or else a sum
    static constexpr bool is_scaled = IsScaled;   // by the result's largest scale_of(term)
};

template <class Cells>
struct Words;

template <class Integer>
struct Words<IntegerSums<Integer>> : WordKind<1> {
    template <class Word>
    static __device__ __forceinline__ void encode(Integer term, unsigned /*scale*/, Word *words) {
        *words = static_cast<Word>(term);
    }
    template <class Word>
    static __device__ __forceinline__ Integer decode(const Word *words, unsigned /*scale*/) {
        return static_cast<Integer>(*words);
    }
};

template <class Op>
struct Words<Extremes<Op>> : WordKind<1, true> {
    using State = typename Op::State;

    template <class Word>
    static __device__ __forceinline__ void encode(State term, unsigned /*scale*/, Word *words) {
        *words = Extremes<Op>::code_of(term);
    }
    template <class Word>
    static __device__ __forceinline__ State decode(const Word *words, unsigned /*scale*/) {
        return Extremes<Op>::value_of(*words);
    }
};

// Fixed point, below the largest exponent of the result's own terms. What all of them lose adds up
// to less than one rounding of the largest. A sum that is not finite counts its infinities instead.
template <class Float>
struct Words<ExactSums<Float>> : WordKind<sizeof(Float) / 4, false, true> {
    using Word = unsigned long long;
    static constexpr bool is_double = sizeof(Float) == 8;
    static constexpr unsigned infinite = 2 * std::numeric_limits<Float>::max_exponent - 1;
    static constexpr int bits = 62 - fixed_point_terms_log;
    static constexpr double radix = int64_t{1} << bits;
    static constexpr Word one_minus_infinity = Word{1} << 32;

    static __device__ __forceinline__ unsigned scale_of(Float term) {
        return ExactSums<Float>::exponent_of(term);
    }

    static __device__ __forceinline__ int shift(unsigned scale) {
        return bits - 1 + static_cast<int>(infinite / 2) - max(1, static_cast<int>(scale));
    }

    static __device__ __forceinline__ void encode(Float term, unsigned scale, Word *words) {
        const double wide = is_double ? term : unflushed::widen(term);
        const double scaled = scale == infinite ? 0 : scalbn(wide, shift(scale));
        words[0] = scale_of(term) == infinite
                       ? (term < 0 ? 0 : 1) + (term > 0 ? 0 : one_minus_infinity)
                       : __double2ll_rn(scaled);
        if constexpr (is_double) {
            words[1] = __double2ll_rn((scaled - rint(scaled)) * radix);
        }
    }

    static __device__ __forceinline__ Float decode(const Word *words, unsigned scale) {
        if (scale == infinite) {
            const bool has_plus = words[0] % one_minus_infinity != 0;
            return words[0] < one_minus_infinity ? INFINITY : has_plus ? NAN : -INFINITY;
        }
        const auto digit = [&](int k) { return __ll2double_rn(static_cast<int64_t>(words[k])); };
        if constexpr (is_double) {
            return scalbn(digit(0) + digit(1) / radix, -shift(scale));
        } else {
            return unflushed::narrow(scalbn(digit(0), -shift(scale)));
        }
    }
};

template <class Number>
struct Words<CountedSums<Number>>
    : WordKind<Words<Sums<Number>>::count + 1, false, Words<Sums<Number>>::is_scaled> {
    using Word = unsigned long long;
    using Sum = Words<Sums<Number>>;
    using Term = Counted<Number, unsigned>;

    static __device__ __forceinline__ unsigned scale_of(Term term) {
        return Sum::scale_of(term.sum);
    }
    static __device__ __forceinline__ void encode(Term term, unsigned scale, Word *words) {
        words[0] = term.count;
        Sum::encode(term.sum, scale, words + 1);
    }
    static __device__ __forceinline__ Term decode(const Word *words, unsigned scale) {
        return {Sum::decode(words + 1, scale), static_cast<unsigned>(words[0])};
    }
};

template <class K>
using WordsOf = Words<typename K::Cells>;

template <class K>
using WordOf = std::conditional_t<WordsOf<K>::is_scaled || sizeof(typename K::Term) == 8 ||
                                      sizeof(typename K::Output) == 8 || WordsOf<K>::count != 1,
                                  unsigned long long, unsigned>;

// The word of a count, or of a sum of integers, is the result itself.
template <class K>
constexpr bool word_is_output = std::is_same_v<typename K::Cells, IntegerSums<typename K::Term>>;

} // namespace rb::onepass::keyed
