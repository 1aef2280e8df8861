// One thread's running result over 16-byte vectors.
#pragma once

#include <reducebench/thread/fold.cuh>

namespace rb {

// The State of a vector whose first element has this index.
template <class Op>
__device__ __forceinline__ typename Op::State
reduce_vector(const Vector<typename Op::Input> &vector, int64_t index) {
    return detail::reduce_batch(Op{}, vector, index, 1);
}

// It takes vectors in this order of index.
template <class Op, Order Direction = Order::rising, bool = is_arg_extreme<Op>>
class Running {
  public:
    __device__ __forceinline__ explicit Running(typename Op::State start = Op::identity())
        : total(start) {}

    __device__ __forceinline__ void take(const Vector<typename Op::Input> &vector, int64_t index) {
        total = fold<Op>(total, vector, index);
    }
    __device__ __forceinline__ void take(typename Op::Input element, int64_t index) {
        total = Op::combine(total, Op::lift(element, index));
    }
    __device__ __forceinline__ void end_step() {}
    __device__ __forceinline__ typename Op::State state() const { return total; }

  private:
    typename Op::State total;
};

// Keeps the vector with the best extreme, and looks for the position within it only once.
template <class Op, Order Direction>
class Running<Op, Direction, true> {
    using T = typename Op::Input;
    using Values = typename Op::Values;

  public:
    __device__ __forceinline__ explicit Running(typename Op::State earlier = Op::identity())
        : scalars(earlier) {}

    __device__ __forceinline__ void take(const Vector<T> &vector, int64_t index) {
        const auto extreme = reduce_vector<Values>(vector, index);
        // Selects rather than a branch, which some lane of a warp would nearly always take.
        const bool is_first = start < 0;
        const bool is_better = Values::beats(extreme, best);
        // A tie goes to the lower index.
        const bool wins =
            Direction == Order::rising ? is_first || is_better : !Values::beats(best, extreme);
        best = wins ? extreme : best;
        start = wins ? index : start;
#pragma unroll
        for (int i = 0; i < Vector<T>::word_count; i++) {
            winner.words[i] = wins ? vector.words[i] : winner.words[i];
        }
    }
    __device__ __forceinline__ void take(T element, int64_t index) {
        scalars = Op::combine(scalars, Op::lift(element, index));
    }
    __device__ __forceinline__ void end_step() {}
    __device__ __forceinline__ typename Op::State state() const {
        int position = Vector<T>::width - 1;
#pragma unroll
        for (int i = position - 1; i >= 0; i--) {
            position = Values::beats(best, Values::lift(winner[i])) ? position : i;
        }
        const typename Op::State found = {
            best, start < 0 ? UINT64_MAX : static_cast<uint64_t>(start + position)};
        return scalars.index == UINT64_MAX ? found : Op::combine(found, scalars);
    }

  private:
    typename Values::State best = Values::identity();
    Vector<T> winner{};
    int64_t start = -1;
    typename Op::State scalars;
};

} // namespace rb
