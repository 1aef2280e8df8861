// Maps rows of one length to blocks, so that every block reads about the same number of bytes. Host
// code.
#pragma once

#include <algorithm>
#include <iterator>
#include <reducebench/device/arrays.cuh>
#include <reducebench/device/rows/tuning.cuh>
#include <reducebench/operators/moments.cuh>
#include <reducebench/operators/norms.cuh>

namespace rb::onepass::rows {

// Rows of `length` elements, of which the last may be shorter.
struct Layout {
    int64_t n;
    int64_t length; // at least 1, and no more than the input
    int64_t count;
    int64_t element_bytes;

    Layout(int64_t elements, int64_t row_length, int64_t bytes_each)
        : n(elements), length(std::max<int64_t>(1, std::min(row_length, elements))),
          count(divide_up(n, length)), element_bytes(bytes_each) {}

    int64_t row_bytes() const { return length * element_bytes; }
    bool is_short() const { return row_bytes() < tuning::long_row_bytes; }
};

struct Mapping {
    int64_t rows_in_tile; // 0 for long rows
    int64_t splits;       // of each long row
    int64_t split_length;
    int64_t blocks;
};

inline Mapping map_rows(const Layout &rows, const rb_launch &launch) {
    const int64_t per_block = int64_t{launch.block} * launch.items;
    if (rows.is_short()) {
        int64_t in_tile = blocks_to_cover(per_block, rows.length);
        if (in_tile > launch.block) {
            // No thread is idle, and the results fill whole cache lines.
            in_tile = blocks_to_cover(in_tile, launch.block) * launch.block;
        }
        return {in_tile, 0, 0, blocks_to_cover(rows.count, in_tile)};
    }
    const int64_t splits = std::max<int64_t>(1, rows.length / per_block);
    const int64_t split_length =
        blocks_to_cover(rows.length, splits * tuning::split_multiple) * tuning::split_multiple;
    return {0, splits, split_length, rows.count * splits};
}

// Splitting costs a second launch, which is wasted if a block for each row already keeps the GPU
// busy to the end.
inline bool fills_gpu_unsplit(const Layout &rows, int processors) {
    const int64_t waves = rows.count / processors;
    const int64_t last_wave = rows.count % processors;
    return rows.row_bytes() >= tuning::unsplit_row_bytes &&
           (waves >= tuning::unsplit_waves ||
            (waves >= 1 && (last_wave == 0 || 2 * last_wave > processors)));
}

// Operators whose arithmetic takes about as long as reading their elements does.
template <class Op>
constexpr bool is_compute_bound = false;
template <class T>
inline constexpr bool is_compute_bound<PivotedMeanVar<T>> = sizeof(T) < sizeof(float);
template <class T>
inline constexpr bool is_compute_bound<LogSumExp<T>> =
    sizeof(T) < sizeof(float) || std::is_same_v<Real<T>, double>;

// Each thread ends with a tree of shuffles, so a compute-bound operator gets smaller blocks.
template <class Op>
int choose_block(const Layout &rows, int processors) {
    const int64_t bytes = rows.row_bytes();
    const bool uses_small_blocks =
        is_compute_bound<Op> && rows.count * bytes >= processors * tuning::compute_bound_from;
    const auto threads_in = [&](const auto &blocks) {
        const auto takes = [&](const tuning::Block &block) { return bytes < block.row_bytes; };
        return std::find_if(std::begin(blocks), std::end(blocks) - 1, takes)->threads;
    };
    return uses_small_blocks ? threads_in(tuning::compute_bound_blocks)
                             : threads_in(tuning::blocks);
}

// Sets the grid, and whatever else `launch` leaves at zero. Returns why it can't, or null.
template <class Op>
const char *choose_launch(const Layout &rows, int processors, rb_launch &launch) {
    if (const char *why = check_whole_warps(launch)) {
        return why;
    }
    if (launch.block == 0 && launch.items == 0 && fills_gpu_unsplit(rows, processors) &&
        rows.length < INT32_MAX / 4) {
        launch.block = max_block;
        launch.items = static_cast<int32_t>(rows.length / launch.block);
    }
    if (launch.block == 0) {
        launch.block = choose_block<Op>(rows, processors);
    }
    if (launch.items == 0) {
        const auto [least, most] =
            rows.is_short() ? tuning::short_rows_bytes : tuning::long_rows_bytes;
        const int64_t per_block = std::clamp(rows.n / (tuning::blocks_per_sm * processors),
                                             least / rows.element_bytes, most / rows.element_bytes);
        launch.items = static_cast<int32_t>(blocks_to_cover(per_block, launch.block));
    }
    const Mapping mapping = map_rows(rows, launch);
    if (mapping.rows_in_tile * rows.row_bytes() > int64_t{max_tile_bytes}) {
        return tile_too_large;
    }
    if (mapping.blocks > INT32_MAX || mapping.split_length > INT32_MAX / 2) {
        return "the blocks would be too many or their parts of a row too long";
    }
    launch.grid = grid_for(mapping.blocks, 1);
    return nullptr;
}

} // namespace rb::onepass::rows
