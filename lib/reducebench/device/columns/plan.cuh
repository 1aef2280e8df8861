// Cuts the columns into strips, one for each block. With too few strips, the reduced axis is split
// too. Host code.
#pragma once

#include <reducebench/device/columns/tuning.cuh>
#include <reducebench/device/memory_order.cuh>
#include <reducebench/device/partials.cuh>
#include <reducebench/thread/vector.cuh>

namespace rb::onepass::columns {

// A thread's columns.
template <class Op>
constexpr int width =
    std::min(Vector<typename Op::Input>::width, tuning::max_width(sizeof(typename Op::State)));
template <class Op>
constexpr int load_bytes = width<Op> * sizeof(typename Op::Input);
// Loads that a thread has in flight.
template <class Op>
constexpr int loads_per_thread = tuning::bytes_in_flight / load_bytes<Op>;
template <class Op>
constexpr int min_blocks = sizeof(typename Op::State) * width<Op> <= tuning::light_states_bytes
                               ? tuning::light_blocks_per_sm
                               : tuning::blocks_per_sm;
template <class Op>
constexpr bool supports = fills_vectors<typename Op::Input> && input_count<Op> == 1 &&
                          sizeof(typename Op::State) <= tuning::max_state_bytes;

// A block is `lanes` threads across a strip of as many vectors, times `slices` along the reduced
// axis. A job is a block's unit of work: one split of one strip. A pass is one iteration of all the
// splits together. Strips and passes start from the end, which is still in L2 if the input was just
// written.
struct Plan {
    Divisor<uint32_t> lanes, strips, slices;
    uint32_t splits, jobs, vectors;
    int team_log; // of the lanes that combine a column's slices
    int grid;
    uint32_t prefetch_jobs; // those that prefetch their first loads
    int64_t length, stride; // of the reduced axis
    int64_t last_pass;      // its first position
    int64_t outputs, first_result, next_result;
    Coordinates kept; // of each vector: source in elements, target in results
};

// Whether the kernel can take the shape, if its input is aligned too.
template <class Op>
bool fits(const MemoryOrder &order) {
    const MemoryOrder::Axis &inner = order.axes[0];
    bool has_whole_vectors = !inner.reduced && inner.stride == 1 && order.outputs > 0 &&
                             order.length > 0 &&
                             order.outputs / width<Op> < INT32_MAX - tuning::block;
    int reduced = 0;
    for (int k = 0; k < order.rank; k++) {
        has_whole_vectors &= (k == 0 ? inner.extent : order.axes[k].stride) % width<Op> == 0;
        reduced += order.axes[k].reduced ? 1 : 0;
    }
    return has_whole_vectors && reduced == 1;
}

// The reduced axis must be long enough to pay for combining the slices.
template <class Op>
bool is_best_for(const MemoryOrder &order) {
    const bool is_wide = order.axes[0].extent * sizeof(typename Op::Input) >= line_bytes;
    return fits<Op>(order) &&
           (is_wide ? order.length >= tuning::min_length
                    : order.length >= tuning::narrow_min_length &&
                          sizeof(typename Op::State) <= tuning::narrow_state_bytes);
}

struct Strip {
    int64_t lanes;
    bool is_small; // so that it should not be split
};

// Of `vectors` in all, `contiguous` lie side by side.
inline Strip choose_strip(int64_t contiguous, int64_t vectors, int64_t length, int load_bytes,
                          int processors) {
    constexpr int block = tuning::block;
    int64_t lanes = std::min<int64_t>(contiguous, warp_size);
    while (2 * lanes <= block && length < tuning::min_slice_length * (block / lanes) &&
           vectors >= 2 * lanes * tuning::min_strips_per_sm * processors) {
        lanes *= 2;
    }
    // On a small input a second launch would be much of the time. Strips as narrow as a sector
    // spread it over the multiprocessors instead, if that leaves a thread few loads.
    int64_t narrow_lanes = lanes;
    while (100 * divide_up(vectors, narrow_lanes) < tuning::small_fill_percent * processors &&
           narrow_lanes / 2 * load_bytes >= sector_bytes) {
        narrow_lanes = divide_up(narrow_lanes, 2);
    }
    const bool is_small =
        length * load_bytes <= tuning::small_thread_bytes * (block / narrow_lanes);
    return {is_small ? narrow_lanes : lanes, is_small};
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
            plan.kept.add_outer_axis(axis.extent / unit,
                                     {axis.stride * unit, axis.out_stride * unit});
        }
    }
    const int64_t vectors = plan.kept.count;
    const int64_t resident = int64_t{processors} * tuning::blocks_per_sm;
    const auto [lanes, is_small] = choose_strip(order.axes[0].extent / width<Op>, vectors,
                                                order.length, load_bytes<Op>, processors);
    const int64_t strips = divide_up(vectors, lanes);
    const int64_t slices = std::min(tuning::block / lanes, order.length);
    int64_t splits = 1;
    if (!is_small && 100 * strips < tuning::split_below_percent * processors) {
        const int64_t steps = divide_up(order.length, loads_per_thread<Op> * slices);
        const int64_t most = max_splits(order.outputs * order.length * sizeof(typename Op::Input),
                                        order.outputs, sizeof(typename Op::State));
        splits = divide_up(steps, divide_up(steps, std::min(resident / strips, most)));
    }
    // A few long jobs are shared out evenly, or a small last wave would have the GPU to itself.
    const int64_t waves = divide_up(strips * splits, resident);
    plan.grid = static_cast<int>(
        waves < tuning::even_waves_below ? divide_up(strips * splits, waves) : strips);
    // A prefetch brings whole lines, and only delays a call that ends in a second launch.
    const bool prefetches = splits == 1 && lanes * load_bytes<Op> >= line_bytes;
    plan.prefetch_jobs = prefetches ? std::min<int64_t>(resident, plan.grid) : 0;
    plan.lanes = Divisor<uint32_t>(lanes);
    plan.strips = Divisor<uint32_t>(strips);
    plan.slices = Divisor<uint32_t>(slices);

    plan.splits = static_cast<uint32_t>(splits);
    plan.jobs = static_cast<uint32_t>(strips * splits);
    plan.vectors = static_cast<uint32_t>(vectors);
    while (1 << plan.team_log < warp_size &&
           lanes * width<Op> << (plan.team_log + 1) <= tuning::block &&
           2 << plan.team_log <= slices) {
        plan.team_log++;
    }
    const int64_t pass = splits * slices * loads_per_thread<Op>;
    plan.last_pass = (order.length - 1) / pass * pass;
    plan.length = order.length;
    plan.outputs = order.outputs;
    plan.first_result = order.first_result;
    plan.next_result = order.axes[0].out_stride;
    return plan;
}

} // namespace rb::onepass::columns
