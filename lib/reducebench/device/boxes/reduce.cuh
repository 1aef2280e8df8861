// Plans and launches a reduction by boxes. plan.cuh defines the words.
#pragma once

#include <reducebench/device/boxes/kernel.cuh>
#include <reducebench/device/boxes/schedule.cuh>

namespace rb::onepass::boxes {

// Fills in where the boxes, and the runs, results and lines of a box, lie.
inline void place_axes(Plan &plan, const Cut &cut, const Arrangement &shared) {
    for (int k = 0; k < cut.order.rank; k++) {
        const MemoryOrder::Axis &axis = cut.order.axes[k];
        const int64_t stride = axis.stride * cut.work.element_bytes;
        const int64_t unit = k == 0 ? cut.width : 1;
        const Offsets in_box = {shared.pitch[k] * unit, axis.place * unit};
        if (k == cut.walk) {
            plan.walk = in_box;
            plan.stride = {in_box.first * cut.slices_along, in_box.second * cut.slices_along};
        } else {
            (axis.reduced ? plan.lines : plan.results).add_outer_axis(cut.loads_along(k), in_box);
        }
        if (k >= shared.run_rank) {
            plan.runs.add_outer_axis(cut.box[k], {stride, shared.pitch[k]});
        }
        Boxes &boxes = axis.reduced ? plan.reduced : plan.kept;
        const int64_t count = divide_up(axis.extent, cut.box[k]);
        boxes.start.add_outer_axis(count, {cut.box[k] * stride, cut.box[k] * axis.place});
        if (const int64_t repeated = count * cut.box[k] - axis.extent) {
            boxes.along_cut = Count(count);
            boxes.moved_back = {repeated * stride, repeated * shared.pitch[k]};
            int *sizes = k == cut.walk  ? plan.line_length
                         : axis.reduced ? plan.box_lines
                                        : plan.box_outputs;
            sizes[1] = static_cast<int>(sizes[0] * (cut.box[k] - repeated) / cut.box[k]);
        }
    }
}

inline void share_box(Plan &plan, const Cut &cut) {
    const int64_t busy = std::clamp<int64_t>(cut.outputs * cut.slices(), ring_steps, cut.threads);
    plan.block = static_cast<int>(divide_up(busy, warp_size) * warp_size);
    plan.by_vectors = cut.width > 1;
    plan.inner_outputs = Count(cut.inner_outputs);
    plan.slices = Count(cut.slices());
    plan.slices_along = Count(cut.slices_along);
    plan.slices_across = Count(cut.slices_across);
    plan.splits_lines_first = true;
    for (int k = 0; k < cut.walk; k++) {
        plan.splits_lines_first &= !cut.order.axes[k].reduced || cut.loads_along(k) == 1;
    }
    // A lane adds a few slices itself, which leaves most warps out of the shuffles.
    while (1 << plan.team_log < warp_size && 8 << plan.team_log <= cut.slices()) {
        plan.team_log++;
    }
    std::fill_n(plan.box_outputs, 2, cut.outputs);
    std::fill_n(plan.box_lines, 2, cut.lines);
    std::fill_n(plan.line_length, 2, cut.line_length);
}

// Hopper's copy engine takes a long run in one instruction. Otherwise a few threads share each.
inline void share_runs(Plan &plan, const Arrangement &shared, const Gpu &gpu) {
    plan.run_bytes = static_cast<int>(shared.run_bytes);
    plan.run_count = static_cast<uint32_t>(plan.runs.count);
    if (gpu.architecture >= 90 && plan.run_bytes >= line_bytes) {
        plan.bulk_copiers = std::min<uint32_t>(plan.run_count, plan.block);
        return;
    }
    const int64_t wanted =
        std::max<int64_t>(line_bytes / vector_bytes, plan.block / plan.runs.count);
    for (int copiers = 2; copiers <= wanted && plan.block % copiers == 0 &&
                          copiers / 2 * vector_bytes < plan.run_bytes;
         copiers *= 2) {
        plan.copiers_log++;
    }
}

inline void place_short(Plan &plan, const Cut &cut, const Arrangement &shared) {
    plan.short_length = static_cast<int>(cut.order.length);
    for (int i = 0; i < plan.short_length; i++) {
        int64_t rest = i;
        int64_t index = 0;
        int64_t place = 0;
        for (int k = 0; k < cut.order.rank; k++) {
            const MemoryOrder::Axis &axis = cut.order.axes[k];
            if (axis.reduced) {
                index += rest % axis.extent * axis.place;
                place += rest % axis.extent * shared.pitch[k];
                rest /= axis.extent;
            }
        }
        // Only the first element has index 0, unless the order is free.
        plan.short_places[index > 0 ? index : i] = static_cast<int>(place);
    }
}

// `second` is how many bytes a second input lies after the first.
inline Plan make_plan(const Schedule &schedule, const Gpu &gpu, uintptr_t input, uintptr_t second) {
    const bool is_aligned = (input | second) % vector_bytes == 0;
    const Cut cut = is_aligned ? schedule.cut : schedule.cut.misaligned();
    const Arrangement shared(cut, is_aligned);
    Plan plan = {};
    plan.outputs = cut.order.outputs;
    plan.first_result = cut.order.first_result;
    const auto [lowest, highest] = cut.order.reach();
    plan.input_begin = lowest * cut.work.element_bytes;
    plan.input_end = (highest + 1) * cut.work.element_bytes;
    plan.second_at = static_cast<int>(shared.room() + second % vector_bytes);
    plan.stage_bytes = static_cast<int>(shared.room() * cut.work.inputs);
    share_box(plan, cut);
    place_axes(plan, cut, shared);
    if (cut.is_short()) {
        place_short(plan, cut, shared);
    }
    share_runs(plan, shared, gpu);
    schedule.share_jobs(plan);
    return plan;
}

template <class Op>
constexpr Work work_of = {sizeof(typename Op::Input), has_two_inputs<Op> ? 2 : 1,
                          sizeof(typename Op::State), takes_vectors<Op>, resident_blocks<Op>};

// `y` is ignored unless Op has two inputs.
template <class Op>
cudaError_t reduce(void *scratch, size_t &bytes, const typename Op::Input *x, const void *y,
                   Results<typename Op::Output> results, const MemoryOrder &order,
                   cudaStream_t stream) {
    using State = typename Op::State;
    if (order.outputs == 0 || order.length == 0) {
        return size_or_launch(scratch, bytes, 0, [&] {
            return order.outputs == 0
                       ? cudaSuccess
                       : launch_combine<Op>(nullptr, order.outputs, 0, results, stream);
        });
    }
    Gpu gpu{};
    if (const cudaError_t error = find_gpu<kernel<Op>>(gpu)) {
        return error;
    }

    const Schedule schedule(order, work_of<Op>, gpu);
    if (schedule.jobs * schedule.job_steps > INT32_MAX - 2 * ring_steps) {
        return cudaErrorInvalidValue;
    }
    return launch_and_combine<Op>(
        scratch, bytes, order.outputs, schedule.pieces, results, stream, [&] {
            const auto input = reinterpret_cast<uintptr_t>(x + order.first_element);
            const uintptr_t second =
                has_two_inputs<Op> ? reinterpret_cast<uintptr_t>(y) - reinterpret_cast<uintptr_t>(x)
                                   : 0;
            const Plan plan = make_plan(schedule, gpu, input, second);
            const size_t of_slices = plan.slices.value > 1 ? plan.block * sizeof(State) : 0;
            return launch_overlapped<kernel<Op>>(
                plan.grid, plan.block, plan.stages * plan.stage_bytes + of_slices, stream, plan,
                input, second, results, static_cast<State *>(scratch));
        });
}

} // namespace rb::onepass::boxes
