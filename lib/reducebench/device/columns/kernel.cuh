// One reduced axis, outside an innermost axis of whole, aligned vectors. A thread loads a vector
// from each of several rows straight into registers, and keeps a State for each of its columns.
// That takes fewer instructions than boxes, and starts sooner.
#pragma once

#include <reducebench/device/memory_order.cuh>
#include <reducebench/device/partials.cuh>
#include <reducebench/thread/fold.cuh>

namespace rb::onepass::columns {

constexpr int block = 256;

// A thread's columns. Their States must fit in registers.
template <class Op>
constexpr int width =
    std::min<int>(Vector<typename Op::Input>::width, sizeof(typename Op::State) <= 4   ? 16
                                                     : sizeof(typename Op::State) <= 8 ? 8
                                                                                       : 4);
template <class Op>
constexpr int load_bytes = width<Op> * sizeof(typename Op::Input);
// Rows that a thread has in flight.
template <class Op>
constexpr int depth = 64 / load_bytes<Op>;
template <class Op>
constexpr bool takes =
    fills_vectors<typename Op::Input> && !has_two_inputs<Op> && sizeof(typename Op::State) <= 32;

// A block is `slices` rows of `lanes` threads. A job is a strip of that many vectors, and one of
// the pieces that take turns along it. Both start from the end, which is still in L2 if the input
// was just written.
struct Plan {
    Divisor<uint32_t> lanes, strips, slices;
    uint32_t pieces, jobs, vectors;
    int team_log; // of the lanes that join a column's slices
    int grid;
    uint32_t prefetchers; // jobs that prefetch their first rows
    int64_t length, stride;
    int64_t last_turn; // its first row
    int64_t outputs, first_result, next_result;
    Coordinates kept; // of each vector: elements of input, and results
};

template <class Op>
struct alignas(load_bytes<Op>) Row {
    unsigned words[load_bytes<Op> / 4];

    __device__ __forceinline__ Stored<typename Op::Input> operator[](int column) const {
        Stored<typename Op::Input> element;
        memcpy(&element, reinterpret_cast<const char *>(words) + column * sizeof element,
               sizeof element);
        return element;
    }
};

template <class Op, int Count>
__device__ __forceinline__ void fold_rows(typename Op::State *states, const Row<Op> *rows,
                                          int64_t index, int64_t index_step) {
#pragma unroll
    for (int column = 0; column < width<Op>; column++) {
        Batch<typename Op::Input, Count> batch;
#pragma unroll
        for (int i = 0; i < Count; i++) {
            batch.elements[i] = rows[i][column];
        }
        states[column] = fold<Op>(states[column], batch, index, index_step);
    }
}

// The last rows come in batches of halving size: one for each bit that is set in `count`.
template <class Op, int Half>
__device__ __forceinline__ void fold_rest(typename Op::State *states, const Row<Op> *rows,
                                          int count, int64_t index, int64_t index_step) {
    if ((count & Half) != 0) {
        fold_rows<Op, Half>(states, rows, index, index_step);
        index += Half * index_step;
    }
    if constexpr (Half > 1) {
        fold_rest<Op, Half / 2>(states, rows + Half, count, index, index_step);
    }
}

template <class Op, int Half>
__device__ __forceinline__ void load_rest(Row<Op> *rows, const typename Op::Input *from, int count,
                                          int64_t step) {
    if ((count & Half) != 0) {
#pragma unroll
        for (int i = 0; i < Half; i++, from += step) {
            rows[i] = *reinterpret_cast<const Row<Op> *>(from);
        }
    }
    if constexpr (Half > 1) {
        load_rest<Op, Half / 2>(rows + Half, from, count, step);
    }
}

// Adds a thread's rows, from its turn that starts with row `index`, at `from`, back to its first.
template <class Op>
__device__ __forceinline__ void walk(const Plan &plan, typename Op::State *states,
                                     const typename Op::Input *from, int64_t index) {
    const int64_t step = plan.slices.value * plan.stride;
    const int64_t turn = int64_t{plan.pieces} * plan.slices.value * depth<Op>;
    Row<Op> rows[depth<Op>] = {};
    if (index + (depth<Op> - 1) * plan.slices.value >= plan.length) {
        if (index < plan.length) {
            const auto count = static_cast<int>(
                plan.slices.quotient(static_cast<uint32_t>(plan.length - index - 1)) + 1);
            load_rest<Op, depth<Op> / 2>(rows, from, count, step);
            fold_rest<Op, depth<Op> / 2>(states, rows, count, index, plan.slices.value);
        }
        index -= turn;
        from -= turn * plan.stride;
    }
#pragma unroll 1
    for (; index >= 0; index -= turn, from -= turn * plan.stride) {
#pragma unroll
        for (int i = 0; i < depth<Op>; i++) {
            rows[i] = *reinterpret_cast<const Row<Op> *>(from + i * step);
        }
        fold_rows<Op, depth<Op>>(states, rows, index, plan.slices.value);
    }
}

template <class Op>
__global__ void __launch_bounds__(block, sizeof(typename Op::State) * width<Op> <= 32 ? 4 : 3)
    kernel(const __grid_constant__ Plan plan, const typename Op::Input *input,
           Results<typename Op::Output> results, typename Op::State *of_piece) {
    using State = typename Op::State;
    // The padding spreads a vector's columns over the banks.
    __shared__ State of_thread[width<Op>][block + 8];
    const uint32_t slice = plan.lanes.quotient(threadIdx.x);
    const uint32_t lane = threadIdx.x - slice * plan.lanes.value;
#pragma unroll 1
    for (uint32_t job = blockIdx.x; job < plan.jobs; job += gridDim.x) {
        const uint32_t piece = plan.strips.quotient(job);
        const uint32_t first = ((piece + 1) * plan.strips.value - 1 - job) * plan.lanes.value;
        const uint32_t vectors = min(plan.lanes.value, plan.vectors - first);
        const bool has_rows = lane < vectors && slice < plan.slices.value;
        const int64_t index =
            plan.last_turn + int64_t{piece} * plan.slices.value * depth<Op> + slice;
        const auto *from = input + plan.kept[first + lane].first + index * plan.stride;
        if (has_rows && job < plan.prefetchers) {
#pragma unroll
            for (int i = 0; i < depth<Op>; i++) {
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
        if (has_rows) {
            walk<Op>(plan, states, from, index);
        }

        if (job != blockIdx.x) {
            __syncthreads();
        }
#pragma unroll
        for (int column = 0; column < width<Op>; column++) {
            of_thread[column][threadIdx.x] = states[column];
        }
        __syncthreads();
        // A team of lanes for each column, so that neighbouring teams store neighbouring results.
        const uint32_t team = 1U << plan.team_log;
        const uint32_t member = threadIdx.x & (team - 1);
#pragma unroll 1
        for (uint32_t lead = threadIdx.x - lane_id(); lead >> plan.team_log < vectors * width<Op>;
             lead += block) {
            const uint32_t output = (lead + lane_id()) >> plan.team_log;
            const uint32_t vector = min(output / width<Op>, vectors - 1);
            const State *of_slice = of_thread[output % width<Op>] + vector;
            State state = of_slice[member * plan.lanes.value];
#pragma unroll 4
            for (uint32_t other = member + team; other < plan.slices.value; other += team) {
                state = Op::combine(state, of_slice[other * plan.lanes.value]);
            }
            state = team_reduce<Op>(state, static_cast<int>(team));
            if (member == 0 && output < vectors * width<Op>) {
                const int64_t result = plan.first_result + plan.kept[first + vector].second +
                                       output % width<Op> * plan.next_result;
                if (plan.pieces == 1) {
                    store_result<Op>(results, result, state);
                } else {
                    of_piece[piece * plan.outputs + result] = state;
                }
            }
        }
    }
}

// Whether the shape is one for this kernel, if its input is aligned too.
template <class Op>
bool fits(const MemoryOrder &order) {
    const MemoryOrder::Axis &inner = order.axes[0];
    bool is_whole = !inner.reduced && inner.stride == 1 && order.outputs > 0 && order.length > 0 &&
                    order.outputs / width<Op> < INT32_MAX - block;
    int reduced = 0;
    for (int k = 0; k < order.rank; k++) {
        is_whole &= (k == 0 ? inner.extent : order.axes[k].stride) % width<Op> == 0;
        reduced += order.axes[k].reduced ? 1 : 0;
    }
    return is_whole && reduced == 1;
}

struct Strip {
    int64_t lanes;
    bool is_small; // so that one block should take all of its rows
};

// `in_row` vectors lie side by side, of `vectors` in all.
inline Strip choose_strip(int64_t in_row, int64_t vectors, int64_t length, int load_bytes,
                          int processors) {
    // Long stretches of each row, and more lanes while a slice would have few rows to pay for its
    // end.
    int64_t lanes = std::min<int64_t>(in_row, warp_size);
    while (2 * lanes <= block && length < 32 * (block / lanes) &&
           vectors >= 6 * lanes * processors) {
        lanes *= 2;
    }
    // On a small input a second launch would be much of the time. Strips as narrow as a sector
    // spread it over the multiprocessors instead, if that leaves a thread few loads.
    int64_t narrow = lanes;
    while (10 * divide_up(vectors, narrow) < 9 * processors &&
           narrow / 2 * load_bytes >= sector_bytes) {
        narrow = divide_up(narrow, 2);
    }
    const bool is_small = length * load_bytes <= 256 * (block / narrow);
    return {is_small ? narrow : lanes, is_small};
}

template <class Op>
Plan choose_plan(const MemoryOrder &order, int processors) {
    Plan plan = {};
    for (int k = 0; k < order.rank; k++) {
        const MemoryOrder::Axis &axis = order.axes[k];
        const int unit = k == 0 ? width<Op> : 1;
        if (axis.reduced) {
            plan.stride = axis.stride;
        } else {
            plan.kept.add_outer_axis(axis.extent / unit, {axis.stride * unit, axis.place * unit});
        }
    }
    const int64_t vectors = plan.kept.count;
    const int64_t resident = int64_t{processors} * 3;
    const auto [lanes, is_small] = choose_strip(order.axes[0].extent / width<Op>, vectors,
                                                order.length, load_bytes<Op>, processors);
    const int64_t strips = divide_up(vectors, lanes);
    const int64_t slices = std::min(block / lanes, order.length);
    int64_t pieces = 1;
    // Two blocks on nearly every multiprocessor keep memory busy.
    if (!is_small && 10 * strips < 18 * processors) {
        const int64_t turns = divide_up(order.length, depth<Op> * slices);
        const int64_t most = max_splits(order.outputs * order.length * sizeof(typename Op::Input),
                                        order.outputs, sizeof(typename Op::State));
        pieces = divide_up(turns, divide_up(turns, std::min(resident / strips, most)));
    }
    // A few long jobs are shared out evenly, or a last small wave would run alone.
    const int64_t rounds = divide_up(strips * pieces, resident);
    plan.grid = static_cast<int>(rounds < 4 ? divide_up(strips * pieces, rounds) : strips);
    // A prefetch brings whole lines, and only delays a call that ends in a second launch.
    const bool prefetches = pieces == 1 && lanes * load_bytes<Op> >= line_bytes;
    plan.prefetchers = prefetches ? std::min<int64_t>(resident, plan.grid) : 0;
    plan.lanes = Divisor<uint32_t>(lanes);
    plan.strips = Divisor<uint32_t>(strips);
    plan.slices = Divisor<uint32_t>(slices);

    plan.pieces = static_cast<uint32_t>(pieces);
    plan.jobs = static_cast<uint32_t>(strips * pieces);
    plan.vectors = static_cast<uint32_t>(vectors);
    while (1 << plan.team_log < warp_size && lanes * width<Op> << (plan.team_log + 1) <= block &&
           2 << plan.team_log <= slices) {
        plan.team_log++;
    }
    const int64_t turn = pieces * slices * depth<Op>;
    plan.last_turn = (order.length - 1) / turn * turn;
    plan.length = order.length;
    plan.outputs = order.outputs;
    plan.first_result = order.first_result;
    plan.next_result = order.axes[0].place;
    return plan;
}

// Only where fits(order), and the input's lowest element is aligned to load_bytes.
template <class Op>
cudaError_t reduce(void *scratch, size_t &bytes, const typename Op::Input *input,
                   Results<typename Op::Output> results, const MemoryOrder &order,
                   cudaStream_t stream) {
    Gpu gpu{};
    if (const cudaError_t error = find_gpu<kernel<Op>>(gpu)) {
        return error;
    }
    const Plan plan = choose_plan<Op>(order, gpu.processors);
    return launch_and_combine<Op>(scratch, bytes, order.outputs, plan.pieces, results, stream, [&] {
        return launch_overlapped<kernel<Op>>(plan.grid, block, 0, stream, plan,
                                             input + order.first_element, results,
                                             static_cast<typename Op::State *>(scratch));
    });
}

} // namespace rb::onepass::columns
