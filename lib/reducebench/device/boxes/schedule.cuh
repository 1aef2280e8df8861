// How large a box is, and how blocks share the boxes. None of this depends on where the input lies,
// so neither does the scratch. plan.cuh defines the words.
#pragma once

#include <reducebench/device/boxes/arrange.cuh>
#include <reducebench/device/partials.cuh>

namespace rb::onepass::boxes {

class Schedule {
    // Large boxes spread the cost of a step over more elements. Short reductions spend their time
    // on results instead, and gain more from a fourth block on each multiprocessor.
    static constexpr int large_box_bytes = 32 << 10;
    static constexpr int longest_in_small_boxes = 32;
    // DRAM needs long stretches. A small input gets short ones, to reach every multiprocessor.
    static constexpr int long_run_bytes = 2048;
    static constexpr int small_share_bytes = 128 << 10;
    // For each multiprocessor. Less leaves memory idle, and more scatters its reads.
    static constexpr int64_t bytes_in_flight = 80 << 10;
    static constexpr int most_waves = 8;

    const Gpu gpu;
    const Work work;
    const int box_bytes;
    const int blocks_each;
    const int64_t resident = int64_t{gpu.processors} * blocks_each;

  public:
    const Cut cut;
    const int64_t pieces = choose_pieces();
    const int64_t jobs = cut.boxes(false) * pieces;
    const int64_t job_steps = divide_up(cut.boxes(true), pieces);

    Schedule(const MemoryOrder &order, Work of_operator, const Gpu &on)
        : gpu(on), work(of_operator),
          box_bytes(large_box_bytes / (order.length <= longest_in_small_boxes ? 2 : 1)),
          blocks_each(std::clamp(static_cast<int>(gpu.max_shared_bytes) / (2 * box_bytes), 1,
                                 work.resident_blocks)),
          cut(choose_cut(order)) {}

    // Every block has as many jobs as any other, or one fewer. Where the jobs are short there are
    // several waves of blocks, so that the multiprocessors finish together.
    void share_jobs(Plan &plan) const {
        plan.job_boxes = Count(jobs / pieces);
        plan.job_steps = Count(job_steps);
        plan.jobs = static_cast<uint32_t>(jobs);
        plan.pieces = static_cast<uint32_t>(pieces);
        const int64_t waves =
            std::clamp<int64_t>(std::min(jobs * job_steps / 4, jobs / 2) / resident, 1, most_waves);
        const int64_t rounds = divide_up(jobs, resident * waves);
        plan.grid = static_cast<int>(divide_up(jobs, rounds));
        const int64_t running = std::min<int64_t>(plan.grid, resident);
        plan.prefetchers = plan.bulk_copiers > 0 ? running : 0;

        // Fewer blocks, or smaller boxes, need more stages to keep as much in flight.
        const int64_t at_once = running * plan.run_count * plan.run_bytes * work.inputs;
        const int64_t ahead = std::min((bytes_in_flight * gpu.processors + at_once / 3) / at_once,
                                       rounds * job_steps);
        const int64_t room = room_of_block(divide_up(running, gpu.processors), plan.block);
        plan.stages = static_cast<int>(
            std::clamp<int64_t>(std::min(ahead + 1, room / plan.stage_bytes), 2, max_stages));
    }

  private:
    // Shared memory for the boxes of each of so many blocks on a multiprocessor.
    int64_t room_of_block(int64_t blocks, int threads) const {
        constexpr int64_t overhead = sizeof(Step) * ring_steps + 1280; // with what CUDA keeps
        return (gpu.max_shared_bytes + overhead) / blocks - overhead - threads * work.state_bytes;
    }

    // The largest box of which a block can hold two, wherever the input lies.
    Cut choose_cut(const MemoryOrder &order) const {
        const int64_t each = int64_t{work.element_bytes} * work.inputs;
        const int64_t share = order.outputs * order.length * each / gpu.processors;
        const int64_t run =
            (share <= small_share_bytes ? 2 * line_bytes : long_run_bytes) / work.element_bytes;
        // The slices' States take at most half the room of a large box.
        const int threads =
            std::clamp(large_box_bytes / 2 / work.state_bytes / warp_size * warp_size,
                       static_cast<int>(ring_steps), largest_block);
        // A Step counts bytes of a box in 16 bits.
        const int64_t room = std::min<int64_t>(room_of_block(blocks_each, threads) / 2, UINT16_MAX);
        int64_t elements = std::max<int64_t>(1, std::clamp<int64_t>(share, 2048, box_bytes) / each);
        for (;; elements = elements * 7 / 8) {
            const Cut tried(order, work, elements, std::min(elements, run), threads);
            const int64_t needed = std::max(Arrangement(tried, true).room(),
                                            Arrangement(tried.misaligned(), false).room());
            if (work.inputs * needed <= room || elements == 1) {
                return tried;
            }
        }
    }

    // Reductions are split only if there are too few kept boxes to keep memory busy.
    int64_t choose_pieces() const {
        const int64_t steps = cut.boxes(true);
        const int64_t boxes = cut.boxes(false);
        if (5 * boxes >= 3 * resident || (steps <= 2 && 4 * boxes >= gpu.processors)) {
            return 1;
        }
        // Two rounds, if one would leave much of the GPU idle.
        const int64_t wanted = (4 * (resident % boxes) > resident ? 2 : 1) * resident / boxes;
        const int64_t outputs = cut.order.outputs;
        const int64_t most =
            max_splits(outputs * cut.order.length * work.element_bytes, outputs, work.state_bytes);
        return divide_up(steps, divide_up(steps, std::min(wanted, most)));
    }
};

} // namespace rb::onepass::boxes
