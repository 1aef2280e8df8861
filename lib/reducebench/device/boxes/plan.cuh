// Works out the kernel's parameters from a schedule. Host code; params.cuh describes boxes.
#pragma once

#include <reducebench/device/boxes/schedule.cuh>

namespace rb::onepass::boxes {

// Fills in where the boxes, and the chunks, results and fibers of a box, lie.
inline void set_offsets(Plan &plan, const Box &box, const SharedLayout &shared) {
    for (int k = 0; k < box.order.rank; k++) {
        const MemoryOrder::Axis &axis = box.order.axes[k];
        const int64_t stride = axis.stride * box.op.element_bytes;
        const int64_t unit = k == 0 ? box.width : 1;
        const Offsets in_box = {shared.pitch[k] * unit, axis.out_stride * unit};
        if (k == box.fiber_axis) {
            plan.fiber_stride = in_box;
            plan.slice_stride = {in_box.source * box.slices_per_fiber,
                                 in_box.target * box.slices_per_fiber};
        } else {
            (axis.reduced ? plan.fibers : plan.results).add_outer_axis(box.loads_along(k), in_box);
        }
        if (k >= shared.chunk_rank) {
            plan.chunks.add_outer_axis(box.extents[k], {stride, shared.pitch[k]});
        }
        Boxes &boxes = axis.reduced ? plan.reduced : plan.kept;
        const int64_t count = divide_up(axis.extent, box.extents[k]);
        boxes.start.add_outer_axis(count,
                                   {box.extents[k] * stride, box.extents[k] * axis.out_stride});
        if (const int64_t repeated = count * box.extents[k] - axis.extent) {
            boxes.tiled_count = Divisor32(count);
            boxes.overlap = {repeated * stride, repeated * shared.pitch[k]};
            int *sizes = k == box.fiber_axis ? plan.fiber_length
                         : axis.reduced      ? plan.box_fibers
                                             : plan.box_outputs;
            sizes[1] = static_cast<int>(sizes[0] * (box.extents[k] - repeated) / box.extents[k]);
        }
    }
}

inline void assign_slices(Plan &plan, const Box &box) {
    const int64_t busy = std::clamp<int64_t>(box.outputs * box.slices(), ring_steps, box.threads);
    plan.block = static_cast<int>(divide_up(busy, warp_size) * warp_size);
    plan.by_vectors = box.width > 1;
    plan.inner_outputs = Divisor32(box.inner_outputs);
    plan.slices = Divisor32(box.slices());
    plan.slices_per_fiber = Divisor32(box.slices_per_fiber);
    plan.fiber_groups = Divisor32(box.fiber_groups);
    plan.slices_interleave_first = true;
    for (int k = 0; k < box.fiber_axis; k++) {
        plan.slices_interleave_first &= !box.order.axes[k].reduced || box.loads_along(k) == 1;
    }
    // A lane adds a few slices itself, which leaves most warps out of the shuffles.
    while (1 << plan.team_log < warp_size &&
           tuning::slices_per_lane << (plan.team_log + 1) <= box.slices()) {
        plan.team_log++;
    }
    std::fill_n(plan.box_outputs, 2, box.outputs);
    std::fill_n(plan.box_fibers, 2, box.fibers);
    std::fill_n(plan.fiber_length, 2, box.fiber_length);
}

// Hopper's TMA copies a long chunk with one instruction. Otherwise a few threads share each.
inline void assign_copies(Plan &plan, const SharedLayout &shared, const Gpu &gpu) {
    plan.chunk_bytes = static_cast<int>(shared.chunk_bytes);
    plan.chunk_count = static_cast<uint32_t>(plan.chunks.count);
    if (gpu.architecture >= 90 && plan.chunk_bytes >= line_bytes) {
        plan.tma_threads = std::min<uint32_t>(plan.chunk_count, plan.block);
        return;
    }
    const int64_t wanted =
        std::max<int64_t>(line_bytes / vector_bytes, plan.block / plan.chunks.count);
    for (int chunk_threads = 2; chunk_threads <= wanted && plan.block % chunk_threads == 0 &&
                                chunk_threads / 2 * vector_bytes < plan.chunk_bytes;
         chunk_threads *= 2) {
        plan.chunk_threads_log++;
    }
}

inline void set_short_offsets(Plan &plan, const Box &box, const SharedLayout &shared) {
    plan.short_length = static_cast<int>(box.order.length);
    for (int i = 0; i < plan.short_length; i++) {
        int64_t rest = i;
        int64_t index = 0;
        int64_t offset = 0;
        for (int k = 0; k < box.order.rank; k++) {
            const MemoryOrder::Axis &axis = box.order.axes[k];
            if (axis.reduced) {
                index += rest % axis.extent * axis.out_stride;
                offset += rest % axis.extent * shared.pitch[k];
                rest /= axis.extent;
            }
        }
        // Only the first element has index 0, unless the order is free.
        plan.short_offsets[index > 0 ? index : i] = static_cast<int>(offset);
    }
}

// `is_aligned` says whether the first box starts on a vector in every input.
inline Plan make_plan(const Schedule &schedule, const Gpu &gpu, bool is_aligned) {
    const Box box = is_aligned ? schedule.box : schedule.box.misaligned();
    const SharedLayout shared(box, is_aligned);
    Plan plan = {};
    plan.outputs = box.order.outputs;
    plan.first_result = box.order.first_result;
    const auto [lowest, highest] = box.order.bounds();
    plan.input_begin = lowest * box.op.element_bytes;
    plan.input_end = (highest + 1) * box.op.element_bytes;
    plan.input_bytes = static_cast<int>(shared.padded_bytes());
    plan.stage_bytes = plan.input_bytes * box.op.inputs;
    assign_slices(plan, box);
    set_offsets(plan, box, shared);
    if (box.is_short()) {
        set_short_offsets(plan, box, shared);
    }
    assign_copies(plan, shared, gpu);
    schedule.assign_jobs(plan);
    return plan;
}

template <class Op>
InputOffsets<input_count<Op>> offsets_of(const Inputs<Op> &inputs, const Plan &plan) {
    InputOffsets<input_count<Op>> offsets = {};
    for (int k = 1; k < input_count<Op>; k++) {
        offsets.global[k] = reinterpret_cast<uintptr_t>(inputs.arrays[k]) -
                            reinterpret_cast<uintptr_t>(inputs.first());
        offsets.shared[k] =
            k * plan.input_bytes + static_cast<int>(offsets.global[k] % vector_bytes);
    }
    return offsets;
}

template <class Op>
constexpr OpTraits traits_of = {sizeof(typename Op::Input), input_count<Op>,
                                sizeof(typename Op::State), loads_vectors<Op>, resident_blocks<Op>};

} // namespace rb::onepass::boxes
