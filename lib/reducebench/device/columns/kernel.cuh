// Column sums of a matrix: neighbouring threads load neighbouring vectors straight into registers,
// and each keeps a State for every column of its vector while it goes down the reduced axis.
//
// It takes one reduced axis, outside an innermost axis of whole, aligned vectors. There it needs
// fewer instructions than boxes, and starts sooner.
#pragma once

#include <reducebench/device/columns/plan.cuh>
#include <reducebench/thread/fold.cuh>

namespace rb::onepass::columns {

// A thread's columns at one position along the reduced axis.
template <class Op>
struct alignas(load_bytes<Op>) Load {
    unsigned words[load_bytes<Op> / 4];

    __device__ __forceinline__ Stored<typename Op::Input> operator[](int column) const {
        Stored<typename Op::Input> element;
        memcpy(&element, reinterpret_cast<const char *>(words) + column * sizeof element,
               sizeof element);
        return element;
    }
};

template <class Op, int Count>
__device__ __forceinline__ void fold_loads(typename Op::State *states, const Load<Op> *loads,
                                           int64_t index, int64_t index_step) {
#pragma unroll
    for (int column = 0; column < width<Op>; column++) {
        Batch<typename Op::Input, Count> batch;
#pragma unroll
        for (int i = 0; i < Count; i++) {
            batch.elements[i] = loads[i][column];
        }
        states[column] = fold<Op>(states[column], batch, index, index_step);
    }
}

// The last loads come in batches of halving size: one for each bit that is set in `count`.
template <class Op, int Half>
__device__ __forceinline__ void fold_rest(typename Op::State *states, const Load<Op> *loads,
                                          int count, int64_t index, int64_t index_step) {
    if ((count & Half) != 0) {
        fold_loads<Op, Half>(states, loads, index, index_step);
        index += Half * index_step;
    }
    if constexpr (Half > 1) {
        fold_rest<Op, Half / 2>(states, loads + Half, count, index, index_step);
    }
}

template <class Op, int Half>
__device__ __forceinline__ void load_rest(Load<Op> *loads, const typename Op::Input *from,
                                          int count, int64_t step) {
    if ((count & Half) != 0) {
#pragma unroll
        for (int i = 0; i < Half; i++, from += step) {
            loads[i] = *reinterpret_cast<const Load<Op> *>(from);
        }
    }
    if constexpr (Half > 1) {
        load_rest<Op, Half / 2>(loads + Half, from, count, step);
    }
}

// Folds a thread's columns, from the pass that starts at position `index` and address `from` back
// to its first.
template <class Op>
__device__ __forceinline__ void fold_columns(const Plan &plan, typename Op::State *states,
                                             const typename Op::Input *from, int64_t index) {
    const int64_t step = plan.slices.value * plan.stride;
    const int64_t pass = int64_t{plan.splits} * plan.slices.value * loads_per_thread<Op>;
    Load<Op> loads[loads_per_thread<Op>] = {};
    if (index + (loads_per_thread<Op> - 1) * plan.slices.value >= plan.length) {
        if (index < plan.length) {
            const auto count = static_cast<int>(
                plan.slices.quotient(static_cast<uint32_t>(plan.length - index - 1)) + 1);
            load_rest<Op, loads_per_thread<Op> / 2>(loads, from, count, step);
            fold_rest<Op, loads_per_thread<Op> / 2>(states, loads, count, index, plan.slices.value);
        }
        index -= pass;
        from -= pass * plan.stride;
    }
#pragma unroll 1
    for (; index >= 0; index -= pass, from -= pass * plan.stride) {
#pragma unroll
        for (int i = 0; i < loads_per_thread<Op>; i++) {
            loads[i] = *reinterpret_cast<const Load<Op> *>(from + i * step);
        }
        fold_loads<Op, loads_per_thread<Op>>(states, loads, index, plan.slices.value);
    }
}

template <class Op>
__global__ void __launch_bounds__(tuning::block, min_blocks<Op>)
    kernel(const __grid_constant__ Plan plan, const typename Op::Input *input,
           Results<typename Op::Output> results, typename Op::State *partials) {
    using State = typename Op::State;
    // The padding spreads a vector's columns over the banks.
    __shared__ State thread_states[width<Op>][tuning::block + 8];
    const uint32_t slice = plan.lanes.quotient(threadIdx.x);
    const uint32_t lane = threadIdx.x - slice * plan.lanes.value;
#pragma unroll 1
    for (uint32_t job = blockIdx.x; job < plan.jobs; job += gridDim.x) {
        const uint32_t split = plan.strips.quotient(job);
        const uint32_t first = ((split + 1) * plan.strips.value - 1 - job) * plan.lanes.value;
        const uint32_t vectors = min(plan.lanes.value, plan.vectors - first);
        const bool is_active = lane < vectors && slice < plan.slices.value;
        const int64_t index =
            plan.last_pass + int64_t{split} * plan.slices.value * loads_per_thread<Op> + slice;
        const auto *from = input + plan.kept[first + lane].source + index * plan.stride;
        if (is_active && job < plan.prefetch_jobs) {
#pragma unroll
            for (int i = 0; i < loads_per_thread<Op>; i++) {
                if (index + i * plan.slices.value < plan.length) {
                    prefetch_line(from + i * plan.slices.value * plan.stride);
                }
            }
        }
        if (job == blockIdx.x) {
            grid_dependency_sync();
        }
        State states[width<Op>];
#pragma unroll
        for (State &state : states) {
            state = Op::identity();
        }
        if (is_active) {
            fold_columns<Op>(plan, states, from, index);
        }

        if (job != blockIdx.x) {
            __syncthreads();
        }
#pragma unroll
        for (int column = 0; column < width<Op>; column++) {
            thread_states[column][threadIdx.x] = states[column];
        }
        __syncthreads();
        // A team of lanes for each column, so that neighbouring teams store neighbouring results.
        const uint32_t team = 1U << plan.team_log;
        const uint32_t member = threadIdx.x & (team - 1);
#pragma unroll 1
        for (uint32_t base = threadIdx.x - lane_id(); base >> plan.team_log < vectors * width<Op>;
             base += tuning::block) {
            const uint32_t output = (base + lane_id()) >> plan.team_log;
            const uint32_t vector = min(output / width<Op>, vectors - 1);
            const State *slice_states = thread_states[output % width<Op>] + vector;
            State state = slice_states[member * plan.lanes.value];
#pragma unroll 4
            for (uint32_t other = member + team; other < plan.slices.value; other += team) {
                state = Op::combine(state, slice_states[other * plan.lanes.value]);
            }
            state = team_reduce<Op>(state, static_cast<int>(team));
            if (member == 0 && output < vectors * width<Op>) {
                const int64_t result = plan.first_result + plan.kept[first + vector].target +
                                       output % width<Op> * plan.next_result;
                if (plan.splits == 1) {
                    store_result<Op>(results, result, state);
                } else {
                    partials[split * plan.outputs + result] = state;
                }
            }
        }
    }
}

} // namespace rb::onepass::columns
