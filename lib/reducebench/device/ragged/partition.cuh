// Finds where each tile starts on the merge path, by an interpolation search of the offsets. It is
// the first of the three launches for ragged rows.
#pragma once

#include <reducebench/device/ragged/plan.cuh>

namespace rb::onepass::ragged {

// A row, and the position of its start.
struct Bound {
    int64_t row;
    int64_t position;
};

// Each step of a search costs the full latency of memory, so several lanes probe rows around an
// interpolated guess. If lengths are independent, its error grows as the square root of the span.
// After a miss, the probes divide the span evenly. A template, so that a header can define it.
template <int = 0>
__global__ void partition(Tiling tiling) {
    constexpr int lanes = tuning::search_lanes;
    const int64_t tile = min(thread_in_grid() / lanes, tiling.tiles);
    const int member = lane_id() % lanes;
    const unsigned team = first_lanes(lanes) << (lane_id() - member);
    const int64_t position = tile * tiling.size;
    const int64_t target =
        position + tiling.offset_weight; // the tile's row is the last before this
    Bound high = {tiling.rows, tiling.n + tiling.rows * tiling.offset_weight};
    Bound low = high.position < target ? high : Bound{0, 0};
    grid_dependency_sync();
    for (bool interpolates = true;
         high.row - low.row > 1 && position - low.position > tiling.slack;) {
        const int64_t span = high.row - low.row;
        const auto error_bound =
            static_cast<int64_t>(tuning::search_spread * sqrtf(static_cast<float>(span)));
        int64_t step = (span + lanes) / (lanes + 1);
        int64_t skipped = 0;
        if (interpolates && error_bound < step) {
            const float fraction = static_cast<float>(target - low.position) /
                                   static_cast<float>(high.position - low.position);
            step = error_bound;
            const auto steps = static_cast<int64_t>(fraction * static_cast<float>(span) /
                                                    static_cast<float>(step));
            skipped = min(max(steps - lanes / 2, int64_t{0}) * step, span - (lanes + 1) * step);
        }
        const auto probe_row = [&](int probe) {
            return min(low.row + skipped + (probe + 1) * step, high.row);
        };
        const int64_t start =
            tiling.offsets[probe_row(member)] + probe_row(member) * tiling.offset_weight;
        const int before = __popc(__ballot_sync(team, start < target));
        const Bound last_before = {probe_row(before - 1),
                                   __shfl_sync(team, start, before - 1, lanes)};
        const Bound first_after = {probe_row(before), __shfl_sync(team, start, before, lanes)};
        low = before > 0 ? last_before : low;
        high = before < lanes ? first_after : high;
        interpolates = interpolates && high.row - low.row <= 2 * step;
    }
    if (thread_in_grid() == tile * lanes) {
        const bool at_start = low.row == tiling.rows || position - low.position <= tiling.slack;
        tiling.tile_starts[tile] = {low.row, (at_start ? low.position : position) -
                                                 low.row * tiling.offset_weight};
    }
}

} // namespace rb::onepass::ragged
