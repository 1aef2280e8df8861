// How large a box is, and how blocks share the boxes. None of this depends on where the input lies,
// so neither does the scratch. Host code; params.cuh describes boxes.
#pragma once

#include <reducebench/device/boxes/shared_layout.cuh>
#include <reducebench/device/partials.cuh>

namespace rb::onepass::boxes {

class Schedule {
    const Gpu gpu;
    const OpTraits op;
    const int box_bytes;
    const int blocks_per_sm;
    const int64_t resident = int64_t{gpu.processors} * blocks_per_sm;

  public:
    const Box box;
    const int64_t splits = choose_splits();
    const int64_t jobs = box.boxes(false) * splits;
    const int64_t job_steps = divide_up(box.boxes(true), splits);

    Schedule(const MemoryOrder &order, OpTraits traits, const Gpu &on)
        : gpu(on), op(traits),
          box_bytes(order.length <= tuning::small_box_length ? tuning::small_box_bytes
                                                             : tuning::large_box_bytes),
          blocks_per_sm(std::clamp(static_cast<int>(gpu.max_shared_bytes) / (2 * box_bytes), 1,
                                   op.resident_blocks)),
          box(choose_box(order)) {}

    // Every block has as many jobs as any other, or one fewer. Where the jobs are short there are
    // several waves of blocks, so that the multiprocessors finish together.
    void assign_jobs(Plan &plan) const {
        plan.kept_boxes = Divisor32(jobs / splits);
        plan.job_steps = Divisor32(job_steps);
        plan.jobs = static_cast<uint32_t>(jobs);
        plan.splits = static_cast<uint32_t>(splits);
        const int64_t waves = std::clamp<int64_t>(
            std::min(jobs * job_steps / tuning::min_block_steps, jobs / tuning::min_block_jobs) /
                resident,
            1, tuning::max_waves);
        const int64_t rounds = divide_up(jobs, resident * waves);
        plan.grid = static_cast<int>(divide_up(jobs, rounds));
        const int64_t running = std::min<int64_t>(plan.grid, resident);
        plan.prefetch_blocks = plan.tma_threads > 0 ? running : 0;

        // Fewer blocks, or smaller boxes, need more stages to keep as much in flight.
        const int64_t stage_bytes_of_grid =
            running * plan.chunk_count * plan.chunk_bytes * op.inputs;
        const int64_t stages_ahead =
            std::min((tuning::bytes_in_flight * gpu.processors + stage_bytes_of_grid / 3) /
                         stage_bytes_of_grid,
                     rounds * job_steps);
        const int64_t capacity = bytes_of_block(divide_up(running, gpu.processors), plan.block);
        plan.stages = static_cast<int>(std::clamp<int64_t>(
            std::min(stages_ahead + 1, capacity / plan.stage_bytes), 2, max_stages));
    }

  private:
    // Shared memory for the boxes of each of so many blocks on a multiprocessor.
    int64_t bytes_of_block(int64_t blocks, int threads) const {
        constexpr int64_t overhead = sizeof(Step) * ring_steps + 1280; // with what CUDA keeps
        return (gpu.max_shared_bytes + overhead) / blocks - overhead - threads * op.state_bytes;
    }

    // The largest box of which a block can hold two, wherever the input lies.
    Box choose_box(const MemoryOrder &order) const {
        const int64_t each = int64_t{op.element_bytes} * op.inputs;
        const int64_t per_sm = order.outputs * order.length * each / gpu.processors;
        const int64_t chunk = (per_sm <= tuning::small_input_bytes ? tuning::short_chunk_bytes
                                                                   : tuning::long_chunk_bytes) /
                              op.element_bytes;
        const int threads =
            std::clamp(tuning::slice_states_bytes / op.state_bytes / warp_size * warp_size,
                       static_cast<int>(ring_steps), tuning::block);
        // A Step counts bytes of a box in 16 bits.
        const int64_t capacity =
            std::min<int64_t>(bytes_of_block(blocks_per_sm, threads) / 2, UINT16_MAX);
        int64_t elements = std::max<int64_t>(
            1, std::clamp<int64_t>(per_sm, tuning::min_box_bytes, box_bytes) / each);
        for (;; elements = elements * tuning::shrink_eighths / 8) {
            const Box candidate(order, op, elements, std::min(elements, chunk), threads);
            const int64_t needed =
                std::max(SharedLayout(candidate, true).padded_bytes(),
                         SharedLayout(candidate.misaligned(), false).padded_bytes());
            if (op.inputs * needed <= capacity || elements == 1) {
                return candidate;
            }
        }
    }

    // Rows are split only if there are too few kept boxes to keep memory busy.
    int64_t choose_splits() const {
        const int64_t steps = box.boxes(true);
        const int64_t boxes = box.boxes(false);
        if (100 * boxes >= tuning::unsplit_percent * resident ||
            (steps <= tuning::few_steps &&
             100 * boxes >= tuning::few_steps_unsplit_percent * gpu.processors)) {
            return 1;
        }
        const int waves = 100 * (resident % boxes) > tuning::max_idle_percent * resident ? 2 : 1;
        const int64_t wanted = waves * resident / boxes;
        const int64_t outputs = box.order.outputs;
        const int64_t most =
            max_splits(outputs * box.order.length * op.element_bytes, outputs, op.state_bytes);
        return divide_up(steps, divide_up(steps, std::min(wanted, most)));
    }
};

} // namespace rb::onepass::boxes
