// What one thread does with a box that is in shared memory. plan.cuh defines the words.
#pragma once

#include <reducebench/device/boxes/plan.cuh>
#include <reducebench/thread/running.cuh>
#include <reducebench/warp/reduce.cuh>

namespace rb::onepass::boxes {

// Adds the elements at(0) to at(Width - 1). A second input's are `second` bytes after them.
template <class Op, int Width, class Place>
__device__ __forceinline__ typename Op::State
fold_places(typename Op::State state, Place at, int second, int64_t index, int64_t index_step) {
    using T = typename Op::Input;
    Batch<T, Width> batch;
#pragma unroll
    for (int i = 0; i < Width; i++) {
        batch.elements[i] = *reinterpret_cast<const Stored<T> *>(at(i));
    }
    if constexpr (has_two_inputs<Op>) {
        using U = Stored<typename Op::SecondInput>;
        return Op::combine(state, rb::detail::tree<Op, Width>([&](int i) {
                               return Op::lift(batch[i],
                                               *reinterpret_cast<const U *>(at(i) + second),
                                               index + i * index_step);
                           }));
    } else {
        return fold<Op>(state, batch, index, index_step);
    }
}

// Adds `count` elements, `stride` bytes apart, in batches of 8, and then of 4, 2 and 1.
template <class Op, int Width = longest_batch>
__device__ __forceinline__ typename Op::State
fold_line(typename Op::State state, const unsigned char *at, int second, int count, int stride,
          int64_t index, int64_t index_step) {
#pragma unroll 1
    while (count >= Width) {
        state = fold_places<Op, Width>(
            state, [=](int i) { return at + i * stride; }, second, index, index_step);
        count -= Width;
        at += Width * stride;
        index += Width * index_step;
        if constexpr (Width < longest_batch) {
            break;
        }
    }
    if constexpr (Width > 1) {
        if (count > 0) {
            return fold_line<Op, Width / 2>(state, at, second, count, stride, index, index_step);
        }
    }
    return state;
}

template <class Op>
__device__ __forceinline__ typename Op::State
fold_vectors(typename Op::State state, const unsigned char *at, int count, int stride,
             int64_t index, int64_t index_step) {
    Running<Op> running(state);
#pragma unroll 2
    for (int i = 0; i < count; i++) {
        const uint4 words = *reinterpret_cast<const uint4 *>(at + i * stride);
        running.take(Vector<typename Op::Input>{{words.x, words.y, words.z, words.w}},
                     index + i * index_step);
    }
    return running.state();
}

template <class Op>
constexpr bool takes_vectors = fills_vectors<typename Op::Input> && !has_two_inputs<Op>;

// With a large State, that code would be long and gain little.
template <class Op>
constexpr bool takes_short = sizeof(typename Op::State) <= 32;

// Setting up a loop would be most of the work of a short reduction, so each length has its own
// code.
template <class Op, int Length = 2>
__device__ __forceinline__ void reduce_short(const Plan &plan, const Step &step,
                                             const unsigned char *box,
                                             Results<typename Op::Output> results) {
    if (plan.short_length == Length) {
#pragma unroll 1
        for (uint32_t output = threadIdx.x; output < step.outputs; output += blockDim.x) {
            const Offsets of_output = plan.results[output];
            const unsigned char *start = box + static_cast<int>(of_output.first);
            const auto at = [&](int i) { return start + plan.short_places[i]; };
            store_result<Op>(results, step.result + of_output.second,
                             fold_places<Op, Length>(Op::identity(), at, plan.second_at, 0, 1));
        }
    } else if constexpr (Length < longest_batch) {
        reduce_short<Op, Length + 1>(plan, step, box, results);
    }
}

// A thread's first result, and its slice of that.
struct Share {
    uint32_t output, slice;
    Offsets of_output;

    __device__ __forceinline__ explicit Share(const Plan &plan) {
        const uint32_t rest = plan.inner_outputs.quotient(threadIdx.x);
        const uint32_t outer = plan.slices.quotient(rest);
        output = threadIdx.x - (rest - outer) * plan.inner_outputs.value;
        of_output = plan.results[output];
        slice = rest - outer * plan.slices.value;
        first_line = plan.splits_lines_first ? plan.slices_along.quotient(slice)
                                             : plan.slices_across.remainder(slice);
        first_element = plan.splits_lines_first ? plan.slices_along.remainder(slice)
                                                : plan.slices_across.quotient(slice);
        of_first_line = start_of(plan, first_line);
    }

    // Adds the slice of the result whose elements start at `elements`.
    template <class Op>
    __device__ __forceinline__ typename Op::State fold(const Plan &plan, const Step &step,
                                                       typename Op::State state,
                                                       const unsigned char *elements) const {
        const auto count = static_cast<int>(plan.slices_along.quotient(
            step.line_length + plan.slices_along.value - 1 - first_element));
        const auto stride = static_cast<int>(plan.stride.first);
        Offsets of_line = of_first_line;
#pragma unroll 1
        for (uint32_t line = first_line; line < step.lines; of_line = start_of(plan, line)) {
            const unsigned char *at = elements + static_cast<int>(of_line.first);
            const int64_t index = step.index + of_line.second;
            if (!takes_vectors<Op> || !plan.by_vectors) {
                state = fold_line<Op>(state, at, plan.second_at, count, stride, index,
                                      plan.stride.second);
            } else if constexpr (takes_vectors<Op>) {
                state = fold_vectors<Op>(state, at, count, stride, index, plan.stride.second);
            }
            line += plan.slices_across.value;
            if (line >= step.lines) {
                break;
            }
        }
        return state;
    }

  private:
    uint32_t first_line, first_element;
    Offsets of_first_line;

    __device__ __forceinline__ Offsets start_of(const Plan &plan, uint32_t line) const {
        const Offsets of_line = plan.lines[line];
        return {of_line.first + first_element * plan.walk.first,
                of_line.second + first_element * plan.walk.second};
    }
};

// Every thread calls this with its slice's State. A team of lanes joins each result's, and its
// first lane calls emit(result, state).
template <class Op, class Emit>
__device__ __forceinline__ void join_slices(const Plan &plan, const Step &step, const Share &share,
                                            typename Op::State state, typename Op::State *of_slice,
                                            Emit emit) {
    const uint32_t slices = plan.slices.value;
    if (share.output < step.outputs) {
        of_slice[share.output * slices + share.slice] = state;
    }
    __syncthreads();
    if ((threadIdx.x - lane_id()) >> plan.team_log >= step.outputs) {
        return;
    }
    const uint32_t team = 1U << plan.team_log;
    const uint32_t output = threadIdx.x >> plan.team_log;
    const uint32_t member = threadIdx.x & (team - 1);
    if (output < step.outputs) {
        state = of_slice[output * slices + member];
#pragma unroll 1
        for (uint32_t slice = member + team; slice < slices; slice += team) {
            state = Op::combine(state, of_slice[output * slices + slice]);
        }
    }
    state = team_reduce<Op>(state, static_cast<int>(team));
    if (member == 0 && output < step.outputs) {
        emit(step.result + plan.results[output].second, state);
    }
}

} // namespace rb::onepass::boxes
