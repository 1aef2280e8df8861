// Reduces a box that is in shared memory: each thread folds its fibers, and then the threads that
// share a result combine their States. params.cuh describes boxes.
#pragma once

#include <reducebench/device/boxes/params.cuh>
#include <reducebench/thread/accumulator.cuh>
#include <reducebench/warp/reduce.cuh>

namespace rb::onepass::boxes {

// A bool's byte, or a product of them, as 0 or 1. A plain min would compile to two instructions.
__device__ __forceinline__ int at_most_one(unsigned x) {
    asm("min.u32 %0, %0, 1;" : "+r"(x));
    return static_cast<int>(x);
}

// Adds the elements at(0) to at(Width - 1). Those of input k are input_offsets[k] bytes after them.
template <class Op, int Width, class Address>
__device__ __forceinline__ typename Op::State fold_elements(typename Op::State state, Address at,
                                                            const int *input_offsets, int64_t index,
                                                            int64_t index_step) {
    const auto elements = [&](int i) {
        Inputs<Op> inputs;
#pragma unroll
        for (int k = 0; k < input_count<Op>; k++) {
            inputs.arrays[k] = at(i) + (k == 0 ? 0 : input_offsets[k]);
        }
        return inputs;
    };
    if constexpr (std::is_same_v<Op, Dot<bool>> ||
                  (is_addition<Op> && std::is_same_v<typename Op::Input, bool>)) {
        const auto product = [](const auto *...x) {
            return (*reinterpret_cast<const unsigned char *>(x) * ...);
        };
        return state + rb::detail::tree<Sum<int>, Width>(
                           [&](int i) { return at_most_one(elements(i).apply(product)); });
    } else {
        return gather_and_fold<Op, Width>(state, elements, index, index_step);
    }
}

// Adds `count` elements, `stride` bytes apart, in batches of 8, and then of 4, 2 and 1.
template <class Op, int Width = max_batch>
__device__ __forceinline__ typename Op::State
fold_fiber(typename Op::State state, const unsigned char *at, const int *input_offsets, int count,
           int stride, int64_t index, int64_t index_step) {
#pragma unroll 1
    while (count >= Width) {
        state = fold_elements<Op, Width>(
            state, [=](int i) { return at + i * stride; }, input_offsets, index, index_step);
        count -= Width;
        at += Width * stride;
        index += Width * index_step;
        if constexpr (Width < max_batch) {
            break;
        }
    }
    if constexpr (Width > 1) {
        if (count > 0) {
            return fold_fiber<Op, Width / 2>(state, at, input_offsets, count, stride, index,
                                             index_step);
        }
    }
    return state;
}

template <class Op>
__device__ __forceinline__ typename Op::State
fold_vectors(typename Op::State state, const unsigned char *at, int count, int stride,
             int64_t index, int64_t index_step) {
    Accumulator<Op> accumulator(state);
#pragma unroll 2
    for (int i = 0; i < count; i++) {
        const uint4 words = *reinterpret_cast<const uint4 *>(at + i * stride);
        accumulator.add(Vector<typename Op::Input>{{words.x, words.y, words.z, words.w}},
                        index + i * index_step);
    }
    return accumulator.state();
}

template <class Op>
constexpr bool unrolls_short = sizeof(typename Op::State) <= tuning::unrolled_state_bytes;

// Setting up a loop would be most of the work of a short row, so each length has its own code.
template <class Op, int Length = 2>
__device__ __forceinline__ void reduce_short(const Plan &plan, const Step &step,
                                             const unsigned char *box, const int *input_offsets,
                                             Results<typename Op::Output> results) {
    if (plan.short_length == Length) {
#pragma unroll 1
        for (uint32_t output = threadIdx.x; output < step.outputs; output += blockDim.x) {
            const Offsets output_offsets = plan.results[output];
            const unsigned char *start = box + static_cast<int>(output_offsets.source);
            const auto at = [&](int i) { return start + plan.short_offsets[i]; };
            store_result<Op>(results, step.result + output_offsets.target,
                             fold_elements<Op, Length>(Op::identity(), at, input_offsets, 0, 1));
        }
    } else if constexpr (Length < max_batch) {
        reduce_short<Op, Length + 1>(plan, step, box, input_offsets, results);
    }
}

// A thread's first result, and its slice of that.
struct Slice {
    uint32_t output, slice;
    Offsets output_offsets;

    __device__ __forceinline__ explicit Slice(const Plan &plan) {
        const uint32_t rest = plan.inner_outputs.quotient(threadIdx.x);
        const uint32_t outer = plan.slices.quotient(rest);
        output = threadIdx.x - (rest - outer) * plan.inner_outputs.value;
        output_offsets = plan.results[output];
        slice = rest - outer * plan.slices.value;
        first_fiber = plan.slices_interleave_first ? plan.slices_per_fiber.quotient(slice)
                                                   : plan.fiber_groups.remainder(slice);
        first_element = plan.slices_interleave_first ? plan.slices_per_fiber.remainder(slice)
                                                     : plan.fiber_groups.quotient(slice);
        first_offsets = start_of(plan, first_fiber);
    }

    // Adds the slice of the result whose elements start at `elements`.
    template <class Op>
    __device__ __forceinline__ typename Op::State
    fold(const Plan &plan, const Step &step, typename Op::State state,
         const unsigned char *elements, const int *input_offsets) const {
        const auto count = static_cast<int>(plan.slices_per_fiber.quotient(
            step.fiber_length + plan.slices_per_fiber.value - 1 - first_element));
        const auto stride = static_cast<int>(plan.slice_stride.source);
        Offsets fiber_offsets = first_offsets;
#pragma unroll 1
        for (uint32_t fiber = first_fiber; fiber < step.fibers;
             fiber_offsets = start_of(plan, fiber)) {
            const unsigned char *at = elements + static_cast<int>(fiber_offsets.source);
            const int64_t index = step.index + fiber_offsets.target;
            if (!loads_vectors<Op> || !plan.by_vectors) {
                state = fold_fiber<Op>(state, at, input_offsets, count, stride, index,
                                       plan.slice_stride.target);
            } else if constexpr (loads_vectors<Op>) {
                state = fold_vectors<Op>(state, at, count, stride, index, plan.slice_stride.target);
            }
            fiber += plan.fiber_groups.value;
            if (fiber >= step.fibers) {
                break;
            }
        }
        return state;
    }

  private:
    uint32_t first_fiber, first_element;
    Offsets first_offsets;

    __device__ __forceinline__ Offsets start_of(const Plan &plan, uint32_t fiber) const {
        const Offsets fiber_offsets = plan.fibers[fiber];
        return {fiber_offsets.source + first_element * plan.fiber_stride.source,
                fiber_offsets.target + first_element * plan.fiber_stride.target};
    }
};

// Every thread calls this with its slice's State. A team of lanes combines each result's, and its
// first lane calls emit(result, state).
template <class Op, class Emit>
__device__ __forceinline__ void combine_slices(const Plan &plan, const Step &step,
                                               const Slice &thread_slice, typename Op::State state,
                                               typename Op::State *slice_states, Emit emit) {
    const uint32_t slices = plan.slices.value;
    if (thread_slice.output < step.outputs) {
        slice_states[thread_slice.output * slices + thread_slice.slice] = state;
    }
    __syncthreads();
    if ((threadIdx.x - lane_id()) >> plan.team_log >= step.outputs) {
        return;
    }
    const uint32_t team = 1U << plan.team_log;
    const uint32_t output = threadIdx.x >> plan.team_log;
    const uint32_t member = threadIdx.x & (team - 1);
    if (output < step.outputs) {
        state = slice_states[output * slices + member];
#pragma unroll 1
        for (uint32_t slice = member + team; slice < slices; slice += team) {
            state = Op::combine(state, slice_states[output * slices + slice]);
        }
    }
    state = team_reduce<Op>(state, static_cast<int>(team));
    if (member == 0 && output < step.outputs) {
        emit(step.result + plan.results[output].target, state);
    }
}

} // namespace rb::onepass::boxes
