// The frame round the kernels that add into bins with atomics: it resets the bins, and afterwards
// finishes those that are not yet results.
#pragma once

#include <reducebench/adapter/keyed.cuh>
#include <reducebench/adapter/sizing.cuh>
#include <reducebench/block/reduce.cuh>
#include <reducebench/textbook/atomic_total.cuh>
#include <reducebench/thread/divisor.cuh>

namespace rb {

// A dense input, element by element.
template <class Op, class Key>
struct KeyedElements {
    KeyedJob<Op, Key> job;
    Divisor<uint64_t> width, positions;

    explicit KeyedElements(const KeyedJob<Op, Key> &of)
        : job(of), width(std::max<int64_t>(1, of.shape.width)),
          positions(std::max<int64_t>(1, of.shape.positions)) {}

    // The result that element i belongs to, or -1 if its key is outside the bins.
    __device__ int64_t result_of(int64_t i) const {
        const Keyed &shape = job.shape;
        const int64_t row = shape.width == 1 ? i : width.quotient(i);
        const int64_t outer = shape.outer == 1 ? 0 : positions.quotient(row);
        // NOLINTNEXTLINE(bugprone-signed-char-misuse): an i8 is a number
        const auto key = static_cast<int64_t>(job.keys[row - outer * shape.positions]);
        const int64_t column = i - row * shape.width;
        return key < 0 || key >= shape.bins ? -1
                                            : (outer * shape.bins + key) * shape.width + column;
    }

    __device__ typename Op::State state_of(int64_t i) const {
        return Op::lift(job.is_histogram ? typename Op::Input{} : job.input[i], i);
    }
};

template <class Op>
constexpr bool is_mean = std::is_same_v<Op, Mean<typename Op::Input>>;

// In global or shared memory. A count may be narrower there than in the operator's State.
template <class Op, class Bin, class State>
__device__ __forceinline__ void combine_into_bin(Bin *bin, State state) {
    if constexpr (is_mean<Op>) {
        combine_into_total<Sum<decltype(bin->sum)>>(&bin->sum, state.sum);
        combine_into_total<Sum<decltype(bin->count)>>(&bin->count, state.count);
    } else {
        combine_into_total<std::conditional_t<is_extreme<Op>, Op, Sum<Bin>>>(bin, state);
    }
}

template <class State>
__global__ void fill_bins(State *bins, int64_t count, State value) {
    for (int64_t i = thread_in_grid(); i < count; i += threads_in_grid()) {
        bins[i] = value;
    }
}

template <class Op>
__global__ void finish_bins(const typename Op::State *bins, int64_t count,
                            typename Op::Output *to) {
    for (int64_t i = thread_in_grid(); i < count; i += threads_in_grid()) {
        to[i] = Op::finish(bins[i]);
    }
}

template <class Op>
constexpr bool adds_into_output = std::is_same_v<typename Op::State, typename Op::Output>;

template <unsigned Types = RB_EVERY_TYPE, unsigned Ops = keyed_ops>
const char *plan_atomic_bins(const rb_case *what, rb_plan *plan) {
    if (!rb_keyed_layout_of(what).is_dense) {
        return "it takes only a dense input";
    }
    rb_case as_sum = *what;
    as_sum.op = what->op == RB_MEAN ? RB_SUM : what->op;
    if (const char *declined = plan_atomic_total(&as_sum, plan)) {
        return declined;
    }
    return dispatch<Types, Ops>(what, [&](auto op) {
        using Op = decltype(op);
        plan->scratch_bytes = adds_into_output<Op> ? 0 : what->outputs * sizeof(typename Op::State);
        return cudaSuccess;
    });
}

// Calls launch(elements, bins) between the reset and the finish.
template <unsigned Types = RB_EVERY_TYPE, unsigned Ops = keyed_ops, class Launch>
const char *run_atomic_bins(const rb_call *call, Launch launch) {
    return dispatch_keyed<Types, Ops>(call, [&](auto job) {
        using Op = typename decltype(job)::Op;
        constexpr int block = 256;
        const int grid = grid_for(job.outputs, 4 * block);
        auto *bins =
            static_cast<typename Op::State *>(adds_into_output<Op> ? call->output : job.scratch);
        fill_bins<<<grid, block, 0, job.stream>>>(bins, job.outputs, Op::identity());
        launch(KeyedElements(job), bins);
        if constexpr (!adds_into_output<Op>) {
            finish_bins<Op><<<grid, block, 0, job.stream>>>(bins, job.outputs, job.results.value);
        }
        return cudaGetLastError();
    });
}

} // namespace rb
