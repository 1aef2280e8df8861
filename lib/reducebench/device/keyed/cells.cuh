// How each kind of result is kept in shared memory. All use integer atomics, so the order of the
// terms does not matter. Each class has the members of IntegerSums.
#pragma once

#include <reducebench/device/keyed/exact_sums.cuh>

namespace rb::onepass::keyed {

// Cells that take every term in one round.
template <int Words>
struct OneRound {
    static constexpr int min_words = Words;
    static constexpr int max_words = Words;
    static constexpr bool has_rounds = false;
    unsigned *memory;
    int plane;

    template <class Sample>
    __device__ __forceinline__ OneRound(unsigned *shared, int plane_words, int /*cell_words*/,
                                        int /*terms_log*/, Sample /*sample*/)
        : memory(shared), plane(plane_words) {}

    // What each word of an empty cell holds.
    __device__ __forceinline__ unsigned initial(int /*word*/) const { return 0; }

    __device__ __forceinline__ bool next_round() const {
        __syncthreads();
        return false;
    }
};

// Shared memory has no native addition of 64 bits, so those are two words.
template <class Integer>
struct IntegerSums : OneRound<sizeof(Integer) / 4> {
    using OneRound<sizeof(Integer) / 4>::OneRound;
    static constexpr bool is_long = sizeof(Integer) == 8;

    static __device__ __forceinline__ void add(unsigned *word, int to_high_word, Integer term) {
        const auto low = static_cast<unsigned>(term);
        if constexpr (is_long) {
            const unsigned high = add_with_carry(word, low, static_cast<int32_t>(term >> 32));
            if (high != 0) {
                atomicAdd(word + to_high_word, high);
            }
        } else {
            atomicAdd(word, low);
        }
    }

    template <int N>
    __device__ __forceinline__ void add(const unsigned (&cells)[N], const bool (&live)[N],
                                        const Integer (&terms)[N]) const {
#pragma unroll
        for (int i = 0; i < N; i++) {
            add(this->memory + (live[i] ? cells[i] : lane_id()), this->plane,
                live[i] ? terms[i] : 0);
        }
    }

    // Adds one cell to another, as if its terms had gone there.
    __device__ __forceinline__ void absorb(unsigned to, unsigned from) const {
        add(this->memory + to, this->plane, read(from));
    }

    __device__ __forceinline__ Integer read(unsigned cell) const {
        const uint64_t high = is_long ? this->memory[this->plane + cell] : 0;
        return static_cast<Integer>(high << 32 | this->memory[cell]);
    }
};

// A value is kept as an unsigned code that is larger the better the value is. NaN has the largest,
// and 0 is an empty cell.
template <class Op>
struct Extremes : OneRound<sizeof(typename Op::State) / 4> {
    using State = typename Op::State;
    using OneRound<sizeof(State) / 4>::OneRound;
    using Code = std::conditional_t<sizeof(State) == 8, unsigned long long, unsigned>;
    static constexpr Code sign = Code{1} << (8 * sizeof(Code) - 1);
    static constexpr Code order = Op::largest ? 0 : ~Code{0};
    static constexpr bool is_float = std::is_floating_point_v<State>;

    static __device__ __forceinline__ Code flips(bool is_negative) {
        return is_float && is_negative ? ~Code{0} : std::is_signed_v<State> ? sign : 0;
    }

    static __device__ __forceinline__ Code code_of(State value) {
        Code code = 0;
        memcpy(&code, &value, sizeof code);
        code ^= flips(code >= sign) ^ order;
        if constexpr (is_float) {
            code = isnan(value) ? ~Code{0} : code;
        }
        return code;
    }

    static __device__ __forceinline__ State value_of(Code code) {
        const Code bits = code ^ order ^ flips((code ^ order) < sign);
        State value = 0;
        memcpy(&value, &bits, sizeof value);
        return code == 0 ? Op::identity() : value;
    }

    __device__ __forceinline__ Code *at(unsigned cell) const {
        return reinterpret_cast<Code *>(this->memory) + cell;
    }

    template <int N>
    __device__ __forceinline__ void add(const unsigned (&cells)[N], const bool (&live)[N],
                                        const State (&terms)[N]) const {
#pragma unroll
        for (int i = 0; i < N; i++) {
            const Code code = code_of(terms[i]);
            atomicMax(at(live[i] ? cells[i] : lane_id()), live[i] ? code : 0);
        }
    }

    __device__ __forceinline__ void absorb(unsigned to, unsigned from) const {
        atomicMax(at(to), *at(from));
    }

    __device__ __forceinline__ State read(unsigned cell) const { return value_of(*at(cell)); }
};

template <class Number>
using Sums =
    std::conditional_t<std::is_floating_point_v<Number>, ExactSums<Number>, IntegerSums<Number>>;

template <class Number, class Integer>
struct alignas(2 * sizeof(Number)) Counted {
    Number sum;
    Integer count;
};

// The count is a cell's first word. Every round counts every element.
template <class Number>
struct CountedSums {
    static constexpr int min_words = Sums<Number>::min_words + 1;
    static constexpr int max_words = Sums<Number>::max_words + 1;
    static constexpr bool has_rounds = Sums<Number>::has_rounds;
    using Term = Counted<Number, unsigned>;
    IntegerSums<unsigned> counts;
    Sums<Number> sums;

    template <class Sample>
    __device__ __forceinline__ CountedSums(unsigned *shared, int plane, int words, int terms_log,
                                           Sample sample)
        : counts(shared, plane, 1, terms_log, sample),
          sums(shared + plane, plane, words - 1, terms_log, [&] { return sample().sum; }) {}

    __device__ __forceinline__ unsigned initial(int word) const {
        return word == 0 ? 0 : sums.initial(word - 1);
    }

    template <int N>
    __device__ __forceinline__ void add(const unsigned (&cells)[N], const bool (&live)[N],
                                        const Term (&terms)[N]) {
        unsigned count[N];
        Number sum[N];
#pragma unroll
        for (int i = 0; i < N; i++) {
            count[i] = terms[i].count;
            sum[i] = terms[i].sum;
        }
        counts.add(cells, live, count);
        sums.add(cells, live, sum);
    }

    __device__ __forceinline__ void absorb(unsigned to, unsigned from) const {
        counts.absorb(to, from);
        sums.absorb(to, from);
    }

    __device__ __forceinline__ Term read(unsigned cell) const {
        return {sums.read(cell), counts.read(cell)};
    }

    __device__ __forceinline__ bool next_round() { return sums.next_round(); }
};

} // namespace rb::onepass::keyed
