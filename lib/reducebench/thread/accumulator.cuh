// One thread's State over a sequence of 16-byte vectors. Argmin and argmax compare whole vectors,
// and find the index within the best one only at the end.
#pragma once

#include <reducebench/thread/fold.cuh>

namespace rb {

// The State of a vector whose first element has this index.
template <class Op>
__device__ __forceinline__ typename Op::State
reduce_vector(const Vector<typename Op::Input> &vector, int64_t index) {
    return detail::reduce_batch(Op{}, vector, index, 1);
}

// Vectors must be added in the `Direction` of their indices.
template <class Op, Order Direction = Order::ascending, bool = is_arg_extreme<Op>>
class Accumulator {
  public:
    __device__ __forceinline__ explicit Accumulator(typename Op::State initial = Op::identity())
        : total(initial) {}

    __device__ __forceinline__ void add(const Vector<typename Op::Input> &vector, int64_t index) {
        total = fold<Op>(total, vector, index);
    }
    __device__ __forceinline__ void add(typename Op::Input element, int64_t index) {
        total = Op::combine(total, Op::lift(element, index));
    }
    __device__ __forceinline__ void end_step() {}
    __device__ __forceinline__ typename Op::State state() const { return total; }

  private:
    typename Op::State total;
};

// Keeps the vector with the best extreme, and looks for the position within it only once.
template <class Op, Order Direction>
class Accumulator<Op, Direction, true> {
    using T = typename Op::Input;
    using Values = typename Op::Values;

  public:
    __device__ __forceinline__ explicit Accumulator(typename Op::State initial = Op::identity())
        : scalars(initial) {}

    __device__ __forceinline__ void add(const Vector<T> &vector, int64_t index) {
        const auto extreme = reduce_vector<Values>(vector, index);
        // Selects rather than a branch, which some lane of a warp would nearly always take.
        const bool is_first = best_index < 0;
        const bool is_better = Values::beats(extreme, best);
        // A tie goes to the lower index.
        const bool wins =
            Direction == Order::ascending ? is_first || is_better : !Values::beats(best, extreme);
        best = wins ? extreme : best;
        best_index = wins ? index : best_index;
#pragma unroll
        for (int i = 0; i < Vector<T>::word_count; i++) {
            best_vector.words[i] = wins ? vector.words[i] : best_vector.words[i];
        }
    }
    __device__ __forceinline__ void add(T element, int64_t index) {
        scalars = Op::combine(scalars, Op::lift(element, index));
    }
    __device__ __forceinline__ void end_step() {}
    __device__ __forceinline__ typename Op::State state() const {
        int position = Vector<T>::width - 1;
#pragma unroll
        for (int i = position - 1; i >= 0; i--) {
            position = Values::beats(best, Values::lift(best_vector[i])) ? position : i;
        }
        const typename Op::State found = {
            best, best_index < 0 ? UINT64_MAX : static_cast<uint64_t>(best_index + position)};
        return scalars.index == UINT64_MAX ? found : Op::combine(found, scalars);
    }

  private:
    typename Values::State best = Values::identity();
    Vector<T> best_vector{};
    int64_t best_index = -1;
    typename Op::State scalars;
};

} // namespace rb
