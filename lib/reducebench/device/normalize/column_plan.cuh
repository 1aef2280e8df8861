// The tiles, teams and chunks of columns.cuh.
#pragma once

#include <reducebench/device/normalize/plan.cuh>

namespace rb::onepass::normalizing {

class ColumnPlanner : public Planner {
  public:
    // How many reduced axes lie within the columns' axis, or -1 if the layout is one of rows.
    static int count_inner_axes(const Layout &layout, const Sizes &sizes) {
        const Axis *axes = layout.axes;
        const int inner = layout.rank > 0 && axes[0].is_reduced ? 1 : 0;
        if (layout.rank <= inner || axes[inner].is_reduced) {
            return -1;
        }
        bool has_outer_run = false;
        for (int k = inner + 1; k < layout.rank; k++) {
            has_outer_run |= axes[k].is_reduced;
            // A column has one channel.
            if (axes[k].is_reduced && sizes.weights == Weights::channel &&
                axes[k].stride.position != 0) {
                return -1;
            }
        }
        if (inner == 0) {
            return 0;
        }
        const Place next = axes[0].stride * axes[0].extent;
        const int64_t bytes = axes[0].extent * sizes.element_bytes;
        const bool is_short = bytes < tuning::short_run_bytes;
        const bool suits = sizes.weights == Weights::channel
                               ? axes[0].stride.position != 0
                               : !sizes.has_positions && has_outer_run && is_short;
        const bool is_linear = axes[1].stride.in == next.in && axes[1].stride.out == next.out;
        return suits && is_linear && axes[0].extent <= max_columns(sizes) ? 1 : -1;
    }

    ColumnPlanner(const Layout &shape, const Sizes &of, Aligned addresses, int inner_axes)
        : Planner(shape, of, addresses),
          group(inner_axes > 0 ? static_cast<int>(shape.axes[0].extent) : 1) {
        made.by_columns = true;
        params.inner = inner_axes > 0 ? layout.axes[0] : Axis{};
        params.across = layout.axes[inner_axes];
        params.group = Divisor<uint32_t>(group);
        sort_axes(inner_axes + 1, [](const Place & /*step*/) { return true; });
        params.is_aligned =
            layout.axes[0].stride.out == 1 && is_in_vectors(params.across.extent * group) &&
            params.run.stride.out % vector == 0 && std::lcm(group, vector) <= max_columns(sizes);
        // A narrow tile needs a smaller team. A wide one shares fewer sectors with its neighbours,
        // and leaves fewer partial sums.
        const int narrowest = tuning::min_width * (!params.is_aligned       ? 4
                                                   : sizes.sums_positions() ? 2
                                                                            : 1);
        // Half lines cost less than a second read, unless that comes from L2.
        const int last_resort = is_cached ? tuning::min_width : tuning::min_width / 2;
        for (int64_t width =
                 std::clamp<int64_t>(tuning::piece_bytes / (layout.length / group * sizes.inputs),
                                     narrowest, tuning::max_width);
             width >= last_resort; width /= 2) {
            choose_width(width);
            if (hold_units(tuning::column_piece_bytes, [&] { return fits(); })) {
                hold();
                return;
            }
        }
        split();
    }

  private:
    const int group;
    int depth = 1;

    static int max_columns(const Sizes &sizes) {
        const int lane_bytes = sizes.vector() * (sizes.row_bytes + 2 * sizes.state_bytes);
        return std::min(tuning::max_lanes, sizes.shared_bytes / 2 / lane_bytes) * sizes.vector();
    }

    // About so many bytes, in whole rows and whole vectors.
    void choose_width(int64_t bytes) {
        const int64_t columns = params.across.extent * group;
        int unit = params.is_aligned ? std::lcm(group, vector) : group;
        if (params.is_aligned && unit / vector % 2 != 0 && unit / vector < warp / 2) {
            unit *= 2; // so that tiles don't share sectors
        }
        const int64_t wanted =
            std::min<int64_t>(bytes / sizes.element_bytes, int64_t{warp} * vector);
        const int64_t tiles =
            divide_up(columns, std::max<int64_t>(1, (wanted + unit / 2) / unit) * unit);
        const int width =
            static_cast<int>(std::min(columns, round_up(divide_up(columns, tiles), unit)));
        lanes = static_cast<int>(divide_up(width, vector));
        lanes = sizes.sums_positions() ? power_above(lanes, warp) : lanes;
        params.lanes = Divisor<uint32_t>(lanes);
        params.tiles = Divisor<uint64_t>(divide_up(columns, width));
        params.rows = width / group;
        made.units = params.kept.count * static_cast<int64_t>(params.tiles.value);
        params.partials = sizes.sums_positions() ? made.units : 0;
        unit_bytes = layout.length * params.rows * sizes.element_bytes * sizes.inputs;
    }

    // For a chunk of up to `height` positions along the run.
    void choose_depth(int64_t height, int items, int most_threads) {
        depth = at_most(divide_up(height, items), most_threads / lanes);
        params.depth = Divisor<uint32_t>(depth);
        threads = lanes * depth;
    }

    int block_of(int teams) const {
        return static_cast<int>(round_up(int64_t{threads} * teams, warp));
    }
    int64_t copy_bytes(int teams) const {
        return int64_t{block_of(teams)} * params.items * sizes.item_bytes();
    }

    // A cluster needs room for its totals.
    int64_t held_bytes(int teams) const {
        const int levels = !sizes.folds ? 0 : std::max(depth, pieces > 1 ? 2 : 1);
        return copy_bytes(teams) +
               int64_t{teams} * lanes * vector * (sizes.row_bytes + levels * sizes.state_bytes);
    }

    bool fits() {
        constexpr int64_t fewest_items = 4; // or combining would be most of the work
        const int64_t each = std::max<int64_t>(1, pieces / params.segments.count);
        choose_depth(
            divide_up(params.run.extent, each),
            at_most(std::max(spread_items(), fewest_items), tuning::column_vectors / sizes.inputs),
            tuning::max_lanes);
        cut_runs(divide_up(params.run.extent, depth), each);
        return params.chunks <= pieces && held_bytes(1) <= capacity();
    }

    void hold() {
        int &teams = params.per_block;
        teams = pieces > 1
                    ? 1
                    : at_most(divide_up(made.units, sizes.processors), tuning::block / threads);
        while (teams > 1 && held_bytes(teams) > tuning::piece_bytes) {
            teams /= 2;
        }
        params.table_offset = static_cast<int>(copy_bytes(teams));
        lay_out_scratch(pieces, 0, pieces);
        made.first = launch(block_of(teams), held_bytes(teams));
    }

    // Chunks for a block that holds nothing for long.
    void cut_to_stream(int most_threads, int vectors) {
        const int room = sizes.shared_bytes / 3 / (most_threads * vector_bytes);
        const int items = std::min(vectors, room) / sizes.inputs;
        choose_depth(params.run.extent, items, most_threads);
        const int64_t steps = divide_up(params.run.extent, depth);
        cut_runs(steps, divide_up(steps, items));
        pieces = at_most(params.chunks, INT32_MAX);
    }

    void split() {
        choose_width(is_cached ? tuning::min_width : tuning::max_width);
        cut_to_stream(tuning::block, tuning::emit_vectors);
        const int64_t most_blocks = std::max(pieces, params.rows);
        made.is_split = sizes.folds;
        if (made.is_split) {
            params.phase = Phase::fold;
            cut_to_stream(tuning::max_lanes, tuning::column_vectors);
            // Each block leaves a state for each column, so there is one wave of them.
            const int64_t blocks =
                std::max<int64_t>(1, sizes.for_all(tuning::fold_blocks) / made.units);
            params.passes = at_most(divide_up(params.chunks, blocks), tuning::max_passes);
            pieces = at_most(divide_up(params.chunks, params.passes), INT32_MAX);
        }
        const int64_t table_bytes = int64_t{lanes} * vector * sizes.row_bytes;
        params.table_offset = static_cast<int>(std::max(
            copy_bytes(1), round_up(int64_t{threads} * vector * sizes.state_bytes, vector_bytes)));
        lay_out_scratch(most_blocks, table_bytes, pieces);
        made.first = launch(block_of(1), params.table_offset + table_bytes);
        params.phase = Phase::emit;
        cut_to_stream(tuning::block, tuning::emit_vectors);
        made.second = launch(block_of(1), copy_bytes(1));
    }
};

} // namespace rb::onepass::normalizing
