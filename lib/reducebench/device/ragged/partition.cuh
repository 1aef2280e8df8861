// Where ragged rows are cut into tiles of equal work. Think of the input with each row's end offset
// written after its elements: a tile is a stretch of that, so neither a huge row nor a run of empty
// ones falls to one block. A position counts along it, in elements.
#pragma once

#include <reducebench/device/arrays.cuh>

namespace rb::onepass::ragged_rows {

constexpr int searchers = 8; // lanes that look for one cut

// Where a tile starts: the first row that has not ended, and the first element not yet taken.
struct Cut {
    int64_t row;
    int64_t element;
};

struct Tiling {
    const int64_t *offsets;
    int64_t n;
    int64_t rows;
    int64_t tiles;
    int size;   // of a tile, in elements
    int slack;  // a cut may come this much early, if a row starts there
    int weight; // the elements that fill as many bytes as an offset
    Cut *cuts;  // tiles + 1
};

// A row, and the position of its start.
struct Bound {
    int64_t row;
    int64_t position;
};

// Each step of a search is a trip to memory that nothing hides, so the lanes try rows round an
// interpolated guess. If lengths are independent, its error grows as the root of the span. Once a
// guess has missed, they divide the span evenly. A template, so that a header can define it.
template <int = 0>
__global__ void find_cuts(Tiling tiling) {
    const int64_t tile = min(thread_in_grid() / searchers, tiling.tiles);
    const int member = lane_id() % searchers;
    const unsigned team = first_lanes(searchers) << (lane_id() - member);
    const int64_t position = tile * tiling.size;
    const int64_t target = position + tiling.weight; // the cut's row is the last to start before it
    Bound high = {tiling.rows, tiling.n + tiling.rows * tiling.weight};
    Bound low = high.position < target ? high : Bound{0, 0};
    grid_dependency_sync();
    for (bool guesses = true; high.row - low.row > 1 && position - low.position > tiling.slack;) {
        const int64_t span = high.row - low.row;
        const auto near = static_cast<int64_t>(1.5F * sqrtf(static_cast<float>(span)));
        int64_t step = (span + searchers) / (searchers + 1);
        int64_t skipped = 0;
        if (guesses && near < step) {
            const float part = static_cast<float>(target - low.position) /
                               static_cast<float>(high.position - low.position);
            step = near;
            const auto steps =
                static_cast<int64_t>(part * static_cast<float>(span) / static_cast<float>(step));
            skipped =
                min(max(steps - searchers / 2, int64_t{0}) * step, span - (searchers + 1) * step);
        }
        const auto tried = [&](int by) {
            return min(low.row + skipped + (by + 1) * step, high.row);
        };
        const int64_t start = tiling.offsets[tried(member)] + tried(member) * tiling.weight;
        const int before = __popc(__ballot_sync(team, start < target));
        const Bound last_before = {tried(before - 1),
                                   __shfl_sync(team, start, before - 1, searchers)};
        const Bound first_after = {tried(before), __shfl_sync(team, start, before, searchers)};
        low = before > 0 ? last_before : low;
        high = before < searchers ? first_after : high;
        guesses = guesses && high.row - low.row <= 2 * step;
    }
    if (thread_in_grid() == tile * searchers) {
        const bool at_start = low.row == tiling.rows || position - low.position <= tiling.slack;
        tiling.cuts[tile] = {low.row,
                             (at_start ? low.position : position) - low.row * tiling.weight};
    }
}

} // namespace rb::onepass::ragged_rows
