// A multi-stage pipeline, as in a GEMM's main loop: a block copies boxes of the tensor to shared
// memory, several ahead of the one that it reduces. The copies are wide and coalesced whatever the
// extents and alignment, and hold no registers. params.cuh describes boxes.
#pragma once

#include <reducebench/device/boxes/copy.cuh>
#include <reducebench/device/boxes/fold.cuh>
#include <reducebench/device/launch.cuh>

namespace rb::onepass::boxes {

// Boxes are counted from the end, which is still in L2 if the input was just written.
__device__ __forceinline__ Step locate_step(const Plan &plan, uintptr_t input, uint32_t step) {
    const uint32_t round = plan.job_steps.quotient(step);
    const uint32_t job = round * gridDim.x + blockIdx.x;
    const uint32_t split = plan.kept_boxes.quotient(job);
    const uint32_t kept = (split + 1) * plan.kept_boxes.value - 1 - job;
    const uint32_t from_end = (step - round * plan.job_steps.value) * plan.splits + split;
    const bool exists = from_end < plan.reduced.start.count;
    const uint32_t reduced = exists ? plan.reduced.start.count - 1 - from_end : 0;
    const bool kept_last = plan.kept.is_last(kept);
    const bool reduced_last = plan.reduced.is_last(reduced);
    const Offsets kept_overlap = kept_last ? plan.kept.overlap : Offsets{};
    const Offsets reduced_overlap = reduced_last ? plan.reduced.overlap : Offsets{};
    const Offsets kept_offsets = plan.kept.start[kept];
    const Offsets reduced_offsets = plan.reduced.start[reduced];
    const uintptr_t source = input + kept_offsets.source + reduced_offsets.source -
                             kept_overlap.source - reduced_overlap.source;
    return {
        exists ? source : 0,
        plan.first_result + kept_offsets.target + split * plan.outputs,
        reduced_offsets.target,
        static_cast<uint16_t>(source % tile_padding + kept_overlap.target + reduced_overlap.target),
        static_cast<uint16_t>(plan.box_outputs[kept_last ? 1 : 0]),
        static_cast<uint16_t>(exists ? plan.box_fibers[reduced_last ? 1 : 0] : 0),
        static_cast<uint16_t>(plan.fiber_length[reduced_last ? 1 : 0])};
}

// Starts to copy the box at `source` of each input. `memory` is the first stage's address.
template <class Op>
__device__ __forceinline__ void
copy_box_async(const Plan &plan, const Copier &copier, unsigned memory, int stage, uintptr_t source,
               uintptr_t input, const InputOffsets<input_count<Op>> &offsets) {
    const unsigned to = memory + stage * plan.stage_bytes + source % tile_padding;
    const uintptr_t begin = input + plan.input_begin;
    const uintptr_t end = input + plan.input_end;
    copier.copy_async(to, source, {begin, end}, stage);
#pragma unroll
    for (int k = 1; k < input_count<Op>; k++) {
        const uintptr_t by = offsets.global[k];
        copier.copy_async(to + offsets.shared[k], source + by, {begin + by, end + by}, stage);
    }
}

// With several splits, their States go to `partials`.
template <class Op>
__global__ void __launch_bounds__(tuning::block, resident_blocks<Op>)
    kernel(const __grid_constant__ Plan plan, uintptr_t input,
           const __grid_constant__ InputOffsets<input_count<Op>> offsets,
           Results<typename Op::Output> results, typename Op::State *partials) {
    using State = typename Op::State;
    __shared__ Step ring[ring_steps];
    const uint32_t steps = ((plan.jobs - 1 - blockIdx.x) / gridDim.x + 1) * plan.job_steps.value;
    const auto locate_steps = [&](uint32_t first, uint32_t count) {
        if (const uint32_t step = first + threadIdx.x; threadIdx.x < count && step < steps) {
            ring[step % ring_steps] = locate_step(plan, input, step);
        }
    };
    const auto emit = [&](int64_t result, State state) {
        if (plan.splits == 1) {
            store_result<Op>(results, result, state);
        } else {
            partials[result] = state;
        }
    };
    locate_steps(0, ring_steps);
    __shared__ uint64_t barriers[max_stages];
    const Copier copier(plan, barriers);
    const Slice slice(plan);
    unsigned memory = shared_address(tile_memory());
    asm("" : "+r"(memory)); // or the compiler works it out again for each use
    __syncthreads();
    if (blockIdx.x < plan.prefetch_blocks) {
        copier.prefetch(ring[0].source);
    }
    grid_dependency_sync();

    State state = Op::identity();
    uint32_t steps_left = plan.job_steps.value;
    // The first iterations only start copies.
    const int stages_ahead = plan.stages - 1;
    int stage = 0;
    unsigned parity = 1;
#pragma unroll 1
    for (int iteration = -stages_ahead; iteration < static_cast<int>(steps); iteration++) {
        const int free_stage = stage;
        parity ^= stage == stages_ahead ? 1 : 0;
        stage = stage == stages_ahead ? 0 : stage + 1;
        if (iteration >= 0) {
            copier.wait(stage, parity);
        }
        const uint32_t later = iteration + stages_ahead;
        if (const uintptr_t source = later < steps ? ring[later % ring_steps].source : 0) {
            copy_box_async<Op>(plan, copier, memory, free_stage, source, input, offsets);
        }
        copier.commit(free_stage);
        if (iteration < 0) {
            continue;
        }
        if (iteration % (ring_steps / 2) == 0 && iteration > 0) {
            locate_steps(iteration + ring_steps / 2, ring_steps / 2);
        }
        const Step step = ring[iteration % ring_steps];
        const auto *box = static_cast<const unsigned char *>(
            __cvta_shared_to_generic(memory + stage * plan.stage_bytes + step.start));
        if constexpr (unrolls_short<Op>) {
            if (plan.short_length > 0) {
                reduce_short<Op>(plan, step, box, offsets.shared, results);
                continue;
            }
        }
        const bool ends_job = --steps_left == 0;
        // A thread has several results only where each is whole in one step and one slice.
        Offsets at = slice.output_offsets;
#pragma unroll 1
        for (uint32_t output = slice.output; output < step.outputs; at = plan.results[output]) {
            state = slice.fold<Op>(plan, step, state, box + static_cast<int>(at.source),
                                   offsets.shared);
            if (!ends_job || plan.slices.value > 1) {
                break;
            }
            emit(step.result + at.target, state);
            state = Op::identity();
            output += blockDim.x;
            if (output >= step.outputs) {
                break;
            }
        }
        if (ends_job) {
            steps_left = plan.job_steps.value;
            if (plan.slices.value > 1) {
                auto *slice_states = static_cast<State *>(
                    __cvta_shared_to_generic(memory + plan.stages * plan.stage_bytes));
                combine_slices<Op>(plan, step, slice, state, slice_states, emit);
                state = Op::identity();
            }
        }
    }
}

} // namespace rb::onepass::boxes
