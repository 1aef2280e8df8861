// Chooses the kernel, the teams and their chunks. It is plain host code.
#pragma once

#include <numeric>
#include <reducebench/device/launch_shape.cuh>
#include <reducebench/device/normalize/params.cuh>
#include <reducebench/device/normalize/tuning.cuh>
#include <reducebench/thread/vector.cuh>

namespace rb::onepass::normalizing {

// Which of the operands' addresses are those of vectors.
enum class Aligned { none, output, output_and_weights };

// What the plan knows of the operation and the GPU.
struct Sizes {
    int element_bytes, real_bytes, state_bytes, row_bytes;
    int inputs, weight_arrays, weight_sums;
    Weights weights;
    bool has_positions, folds, emits;
    int row_threads; // that an SM has the registers for
    int processors, shared_bytes, max_cluster;
};

struct Launch {
    Params params;
    int block = 0;
    size_t shared_bytes = 0;

    int64_t blocks() const {
        const Params &p = params;
        return p.pieces.value * (p.phase == Phase::in_turns ? 2 * (p.units + p.lag)
                                                            : divide_up(std::min(p.units, p.teams), p.per_block));
    }
};

class Plan {
  public:
    Launch first, second; // the latter emits split units
    bool by_columns = false;
    bool is_split = false;
    bool combines_apart = false; // a launch between the two combines the states
    int64_t units = 0;
    int64_t batch = 1; // units of one launch
    size_t totals_offset = 0, sums_offset = 0, scratch_bytes = 0;

    Plan(const Layout &layout, const Sizes &of, Aligned addresses)
        : sizes(of), aligned(addresses), vector(vector_bytes / of.element_bytes) {
        params.length = layout.length;
        params.per_element = 1 / static_cast<float>(layout.length);
        params.weights = layout.weights;
        params.streaming = tuning::streaming;
        if (layout.rows > 0 && layout.length > 0) {
            sort_axes(layout);
            by_columns ? plan_columns() : plan_rows(layout);
            choose_batch();
            lay_out_scratch(layout);
        }
        first = launch();
        if (is_split) {
            plan_second_launch();
        }
    }

  private:
    static constexpr int warp = 32;
    static constexpr int reserved_bytes = 2 << 10; // for each block: the system's, and static arrays

    Params params;
    Sizes sizes;
    Aligned aligned;
    int vector;
    int64_t unit_bytes = 0; // of the inputs
    int64_t parts = 1;
    int64_t sharers = 1; // runs of each channel
    int block = 0;
    int pieces = 1;
    size_t shared_bytes = 0;
    int lanes = 1;
    int threads = 1; // of a team in one block

    static int64_t round_up(int64_t n, int64_t multiple) {
        return divide_up(n, multiple) * multiple;
    }
    static int power_above(int64_t n, int most) {
        int power = 1;
        while (power < n && power < most) {
            power *= 2;
        }
        return power;
    }
    static int at_most(int64_t n, int most) {
        return static_cast<int>(std::clamp<int64_t>(n, 1, most));
    }

    bool sums_positions() const {
        return sizes.weight_sums > 0 && sizes.weights == Weights::position;
    }
    int max_columns() const {
        const int column_bytes = sizes.row_bytes + 2 * sizes.state_bytes;
        return std::min(tuning::max_lanes, sizes.shared_bytes / 2 / column_bytes / vector) * vector;
    }
    int item_bytes() const { return vector_bytes * sizes.inputs; }

    // How many reduced axes lie within the columns' axis, or -1 if the rows kernel is better.
    int find_columns(const Layout &layout) const {
        const Axis *axes = layout.axes;
        const int inner = layout.rank > 0 && axes[0].is_reduced ? 1 : 0;
        if (layout.rank <= inner || axes[inner].is_reduced) {
            return -1;
        }
        bool has_outer_run = false;
        for (int k = inner + 1; k < layout.rank; k++) {
            has_outer_run |= axes[k].is_reduced;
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
        const bool is_short =
            bytes < (bytes % sector_bytes == 0 ? line_bytes : tuning::short_run_bytes);
        const bool is_linear = axes[1].stride.in == next.in && axes[1].stride.out == next.out;
        const bool suits = sizes.weights == Weights::channel
                               ? axes[0].stride.position != 0
                               : !sizes.has_positions && has_outer_run && is_short;
        return suits && is_linear && axes[0].extent <= max_columns() ? 1 : -1;
    }

    void sort_axes(const Layout &layout) {
        const int inner = find_columns(layout);
        by_columns = inner >= 0;
        bool has_run = false;
        for (int k = 0; k < layout.rank; k++) {
            Axis axis = layout.axes[k];
            const bool is_row = (axis.stride.out == 1 || !sizes.emits) &&
                                (sizes.weights != Weights::channel || axis.stride.position == 0);
            if (k <= inner) {
                (k < inner ? params.inner : params.across) = axis;
            } else if (!axis.is_reduced) {
                params.kept.add_outer(axis);
            } else if (!has_run && (by_columns || is_row)) {
                params.run = axis;
                has_run = true;
            } else {
                if (axis.stride.position == 0) {
                    axis.stride.sharer = sharers;
                    sharers *= axis.extent;
                }
                params.segments.add_outer(axis);
            }
        }
    }

    int capacity() const {
        const int most = sizes.shared_bytes - reserved_bytes;
        return sums_positions() && !by_columns ? most : std::min(tuning::max_piece_bytes, most);
    }

    // Tries ever larger teams. fits() divides the unit among `pieces` blocks, if they can hold it.
    template <class Fits>
    bool hold_units(int piece_bytes, Fits fits) {
        const int most = sizes.folds ? std::min(sizes.max_cluster, tuning::max_cluster) : 1;
        const int64_t to_fill = std::min(divide_up(sizes.processors, units),
                                         divide_up(unit_bytes, tuning::min_piece_bytes));
        const int64_t wanted = std::max(divide_up(unit_bytes, piece_bytes), to_fill);
        if (wanted > most && (!sizes.folds || to_fill > 2 * most || tuning::force_split)) {
            return false;
        }
        for (pieces = power_above(wanted, most); pieces <= most; pieces *= 2) {
            if (fits()) {
                return true;
            }
        }
        return false;
    }

    // Divides each run of `steps` evenly into at most `most_parts` chunks.
    void cut_runs(int64_t steps, int64_t most_parts) {
        params.items = at_most(divide_up(steps, std::max<int64_t>(1, most_parts)), 1 << 20);
        parts = divide_up(steps, params.items);
        params.chunks = params.segments.count * parts;
    }

    // Whether every stretch of so many elements starts and ends on a vector of the output.
    bool is_in_vectors(int64_t elements) const {
        return aligned != Aligned::none && elements % vector == 0 &&
               params.kept.has_outputs_at_multiples_of(vector) &&
               params.segments.has_outputs_at_multiples_of(vector);
    }

    void plan_rows(const Layout &layout) {
        units = layout.rows;
        unit_bytes = layout.length * sizes.element_bytes * sizes.inputs;
        const int64_t segments = params.segments.count;
        const int64_t vectors = std::max<int64_t>(1, params.run.extent / vector);
        const bool has_edges = !is_in_vectors(params.run.extent);
        // A small input is spread thin, as its time is the latency of one thread.
        const int64_t spread = units * segments * vectors / (int64_t{sizes.processors} * tuning::fill_threads);
        params.stages_weights =
            sizes.weight_arrays > 0 &&
            (sums_positions() || has_edges || aligned != Aligned::output_and_weights ||
             params.run.stride.position != 1 || segments > 1 || spread < tuning::staged_items || tuning::stage_weights);
        const int slots = sizes.inputs * (sums_positions() ? 2 : 1) +
                          (params.stages_weights ? sizes.weight_arrays : 0);
        const int most_items = sums_positions() ? tuning::summed_items : INT32_MAX;
        const int usual = at_most(spread, sums_positions()         ? tuning::summed_items
                                          : params.stages_weights ? tuning::staged_items
                                          : unit_bytes > tuning::piece_bytes ? tuning::long_items
                                                                             : tuning::items);
        // A thread sums the gradients of one edge.
        const int fewest = sums_positions() && has_edges
                               ? 2 * vector
                               : std::min(power_above(vectors, 4) , vectors > 2 * tuning::min_lanes ? warp : 4);
        const int usual_lanes = std::max({fewest, vectors > 2 * tuning::min_lanes ? tuning::min_lanes : 1, power_above(divide_up(vectors, usual), warp)});
        const auto team_of = [&](int64_t count) {
            return pieces == 1 && count < warp ? power_above(count, warp)
                                               : at_most(round_up(count, warp), tuning::max_threads);
        };
        const auto cut = [&](int64_t crews) {
            const int64_t steps = divide_up(vectors, lanes);
            cut_runs(steps, std::min(divide_up(steps, usual), crews / segments));
        };
        const auto fits = [&] {
            const int64_t available = int64_t{tuning::max_threads} * pieces;
            for (lanes = usual_lanes; lanes > fewest && segments * lanes > available;) {
                lanes /= 2;
            }
            cut(available / lanes);
            threads = team_of(divide_up(params.chunks, pieces) * lanes);
            return params.chunks * lanes <= available && params.items <= most_items &&
                   int64_t{std::max(threads, warp)} * params.items * slots * vector_bytes <= capacity();
        };
        if (!hold_units(sums_positions() ? tuning::summed_bytes : tuning::piece_bytes, fits)) {
            lanes = usual_lanes;
            cut(INT64_MAX);
            const int64_t most = capacity() / (params.items * slots * vector_bytes) / warp * warp;
            const int64_t wanted = round_up(tuning::split_bytes / (params.items * item_bytes()), warp);
            pieces = at_most(divide_up(params.chunks * lanes, at_most(std::min(wanted, most), tuning::max_threads)), INT32_MAX);
            threads = team_of(divide_up(params.chunks, pieces) * lanes);
            is_split = sizes.folds && pieces > 1;
            combines_apart = is_split && pieces > 8 * threads;
            params.phase = is_split ? Phase::fold : Phase::whole;
            if (is_split && !combines_apart && !sums_positions() && sizes.emits &&
                unit_bytes <= tuning::max_turn_bytes && units * unit_bytes > tuning::max_turn_bytes) {
                params.phase = Phase::in_turns;
                params.lag = static_cast<int>(std::min(units, tuning::lag_bytes / unit_bytes));
            }
        }
        params.lanes_log = __builtin_ctz(lanes);
        params.peel = lanes == warp && params.run.extent > 64 * vector && has_edges && !sums_positions() ? tuning::peel * vector : vector;
        const int thread_bytes = params.items * slots * vector_bytes;
        if (pieces == 1) {
            const int wanted = std::min(sums_positions() ? tuning::summed_block : tuning::block, capacity() / thread_bytes / warp * warp);
            params.per_block = static_cast<int>(round_up(
                at_most(divide_up(units, sizes.processors), std::max(1, wanted / threads)), divide_up(warp, threads)));
        }
        block = threads * params.per_block;
        shared_bytes = size_t(block) * thread_bytes;
        params.teams = sums_positions() ? count_summing_teams() : INT64_MAX;
    }

    // As many as run at once. A thread keeps its weights only if its rows are aligned alike.
    int64_t count_summing_teams() const {
        const Axes &kept = params.kept;
        const int per_sm = at_most(sizes.shared_bytes / (shared_bytes + reserved_bytes), std::max(1, sizes.row_threads / block));
        const int64_t groups = std::max(1, sizes.processors * per_sm * tuning::summed_waves / pieces);
        const int64_t all = round_up(units, params.per_block);
        int64_t period = params.per_block;
        if (!kept.has_outputs_at_multiples_of(vector)) {
            period = std::lcm(period, vector);
            for (int k = 1; k <= kept.outermost; k++) {
                if (kept.strides[k].out != kept.strides[k - 1].out * int64_t(kept.extents[k - 1].value)) {
                    return all;
                }
            }
        }
        return std::min(all, std::max(period, groups * params.per_block / period * period));
    }

    // Shared memory of a team in one block, beside its copies. A cluster needs room for its totals.
    int table_bytes() const {
        const int levels = !sizes.folds ? 0 : std::max(params.depth, pieces > 1 ? 2 : 1);
        return lanes * vector * (sizes.row_bytes + levels * sizes.state_bytes);
    }

    void choose_width(int64_t wanted_bytes) {
        const int group = static_cast<int>(params.inner.extent);
        const int64_t columns = params.across.extent * group;
        int unit = params.is_aligned ? std::lcm(group, vector) : group;
        if (params.is_aligned && unit / vector % 2 != 0 && unit / vector < warp / 2) {
            unit *= 2; // so that tiles don't share sectors
        }
        const int64_t wanted = std::min<int64_t>(wanted_bytes / sizes.element_bytes,
                                                 sums_positions() ? warp * vector : max_columns() / 2);
        const int64_t tiles = divide_up(columns, std::max<int64_t>(1, (wanted + unit / 2) / unit) * unit);
        const int width = static_cast<int>(std::min(columns, round_up(divide_up(columns, tiles), unit)));
        params.tiles = Divisor<uint64_t>(divide_up(columns, width));
        params.rows = width / group;
        lanes = static_cast<int>(divide_up(width, vector));
        lanes = sums_positions() ? power_above(lanes, warp) : lanes;
        units = params.kept.count * static_cast<int64_t>(params.tiles.value);
        unit_bytes = params.length / group * width * sizes.element_bytes * sizes.inputs;
    }

    void plan_columns() {
        const int group = static_cast<int>(params.inner.extent);
        const int64_t height = params.run.extent, segments = params.segments.count;
        params.group = Divisor<uint32_t>(group);
        params.is_aligned = (group > 1 ? params.inner : params.across).stride.out == 1 &&
                            is_in_vectors(params.across.extent * group) &&
                            params.run.stride.out % vector == 0 && std::lcm(group, vector) <= max_columns();
        const int64_t column_bytes = height * segments * sizes.element_bytes * sizes.inputs;
        const int64_t spread = params.kept.count * params.across.extent * params.length / vector / (int64_t{sizes.processors} * tuning::fill_threads / 2);
        const int usual = at_most(std::max<int64_t>(spread, 4), tuning::column_items / sizes.inputs);
        const auto cut = [&](int64_t each) {
            params.depth = at_most(divide_up(each, usual), std::max(1, tuning::column_threads / lanes));
            threads = lanes * params.depth;
        };
        const auto block_bytes = [&](int teams) {
            return round_up(int64_t{threads} * teams, warp) * params.items * item_bytes() + int64_t{teams} * table_bytes();
        };
        const auto fits = [&] {
            const int64_t each = std::max<int64_t>(1, pieces / segments);
            cut(divide_up(height, each));
            cut_runs(divide_up(height, params.depth), each);
            return params.chunks <= pieces && block_bytes(1) <= capacity();
        };
        // A narrow tile needs a smaller team, and a wide one shares fewer sectors with its neighbours.
        int64_t width = !params.is_aligned || sums_positions()
                            ? tuning::max_width
                            : std::clamp<int64_t>(tuning::piece_bytes / column_bytes * sizes.element_bytes,
                                                  tuning::min_width, tuning::max_width);
        bool is_held = false;
        for (; !is_held && width >= tuning::min_width >> tuning::narrow; width /= 2) {
            choose_width(width);
            is_held = hold_units(tuning::column_bytes, fits);
        }
        if (!is_held) {
            split_columns();
        } else {
            if (pieces == 1) {
                params.per_block = at_most(std::min(divide_up(units, sizes.processors), tuning::piece_bytes / block_bytes(1) * divide_up(warp, threads)),
                                           std::max(1, tuning::block / threads));
                while (params.per_block > 1 && block_bytes(params.per_block) > capacity()) {
                    params.per_block /= 2;
                }
            }
            block = static_cast<int>(round_up(int64_t{threads} * params.per_block, warp));
            params.table_offset = block * params.items * item_bytes();
            shared_bytes = block_bytes(params.per_block);
        }
        params.lanes = Divisor<uint32_t>(lanes);
        params.teams = INT64_MAX;
    }

    // Chunks for a block that holds nothing for long.
    void stream_columns(int most_threads, int vectors) {
        const int items = std::max(1, vectors / sizes.inputs);
        params.depth = at_most(divide_up(params.run.extent, items), std::max(1, most_threads / lanes));
        threads = lanes * params.depth;
        block = static_cast<int>(round_up(threads, warp));
        const int64_t steps = divide_up(params.run.extent, params.depth);
        cut_runs(steps, divide_up(steps, items));
        shared_bytes = size_t(block) * params.items * item_bytes();
    }

    void split_columns() {
        choose_width(tuning::split_width);
        combines_apart = is_split = sizes.folds;
        params.phase = is_split ? Phase::fold : Phase::whole;
        stream_columns(is_split ? tuning::column_threads : tuning::emit_threads, tuning::fold_items);
        // Each block that folds leaves a state for each column, so there is one wave of them.
        const int64_t blocks = std::max<int64_t>(1, int64_t{sizes.processors} * tuning::fold_blocks / units);
        params.passes = is_split ? at_most(divide_up(params.chunks, blocks), 256) : 1;
        pieces = at_most(divide_up(params.chunks, params.passes), INT32_MAX);
        params.table_offset = std::max<int>(shared_bytes, round_up(threads * vector * sizes.state_bytes, vector_bytes));
        shared_bytes = params.table_offset + lanes * vector * sizes.row_bytes;
    }

    Launch launch() {
        params.parts = Divisor<uint64_t>(parts);
        params.threads = Divisor<uint32_t>(threads);
        params.pieces = Divisor<uint32_t>(pieces);
        params.states_of_row = pieces;
        return {params, block, shared_bytes};
    }

    void plan_second_launch() {
        params.phase = Phase::emit;
        params.copies_early = tuning::early;
        if (by_columns) {
            stream_columns(tuning::emit_threads, tuning::emit_items);
            pieces = at_most(params.chunks, INT32_MAX);
        }
        pieces = sizes.emits ? pieces : 1;
        second = launch();
        second.params.states_of_row = combines_apart ? 1 : first.params.states_of_row;
    }

    void choose_batch() {
        const int64_t blocks_each = std::max(4 * int64_t{pieces}, unit_bytes / vector_bytes / warp);
        batch = std::max<int64_t>(1, INT32_MAX / std::max<int64_t>(blocks_each, params.rows)) * params.per_block;
        batch = params.teams != INT64_MAX ? units : std::min(batch, units);
    }

    void lay_out_scratch(const Layout &layout) {
        if (is_split) {
            const int64_t row_states = round_up(batch * params.rows * sizes.state_bytes, vector_bytes);
            totals_offset = row_states * pieces;
            sums_offset = totals_offset + (params.phase == Phase::in_turns ? (batch + 1) * counter_words * sizeof(unsigned) : by_columns ? round_up(batch * lanes * vector * sizes.row_bytes, vector_bytes) : row_states);
        }
        if (sums_positions()) {
            params.partials = by_columns ? units : divide_up(params.teams, params.per_block);
        } else if (sizes.weight_sums > 0) {
            params.channels = layout.channels;
            params.cells = layout.rows * params.channels;
            params.partials = params.cells / params.weights * (by_columns ? pieces : sharers * parts);
        }
        scratch_bytes = sums_offset + size_t(params.partials) * params.weights * sizes.weight_sums * sizes.real_bytes;
    }
};

} // namespace rb::onepass::normalizing
