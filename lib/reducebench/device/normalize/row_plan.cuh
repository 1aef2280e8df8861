// The teams and chunks of rows.cuh. It takes any layout, though slowly where no run is contiguous.
#pragma once

#include <reducebench/device/normalize/plan.cuh>

namespace rb::onepass::normalizing {

class RowPlanner : public Planner {
  public:
    RowPlanner(const Layout &shape, const Sizes &of, Aligned addresses)
        : Planner(shape, of, addresses) {
        // A thread stores vectors, and has one channel.
        sort_axes(0, [&](const Place &step) {
            return (step.out == 1 || !sizes.emits) &&
                   (sizes.weights != Weights::channel || step.position == 0);
        });
        made.units = layout.rows;
        unit_bytes = layout.length * sizes.element_bytes * sizes.inputs;
        choose_share();
        if (!hold_units(sums || !sizes.emits ? tuning::large_piece_bytes : tuning::piece_bytes,
                        [&] { return fits(); })) {
            split();
        }
        params.lanes_log = __builtin_ctz(lanes);
        // A long run's vectors start on a sector, so that no two warps store to one.
        params.peel = has_edges && !sums && lanes == warp && vectors > int64_t{2} * warp
                          ? sector_bytes / sizes.element_bytes
                          : vector;
        if (pieces == 1) {
            const int usual = !sums                     ? tuning::block
                              : threads > tuning::block ? tuning::max_threads
                                                        : tuning::summed_block;
            const int wanted = std::min(usual, threads_that_fit());
            params.per_block = static_cast<int>(
                round_up(at_most(divide_up(made.units, sizes.processors), wanted / threads),
                         divide_up(warp, threads)));
        }
        made.is_short = pieces == 1 && !has_edges && params.items <= tuning::register_items &&
                        (sizes.weight_arrays == 0 || weights_are_vectors);
        const int block = threads * params.per_block;
        const int64_t shared_bytes = block * thread_bytes();
        if (sums) {
            params.teams = count_summing_teams(block, shared_bytes);
            params.partials = params.teams / params.per_block;
        }
        lay_out_scratch(int64_t{4} * pieces, counter_words * sizeof(unsigned), sharers * parts);
        made.first = launch(block, shared_bytes);
        params.phase = Phase::emit;
        params.states_of_row = made.combines_apart ? 1 : pieces;
        pieces = sizes.emits ? pieces : 1;
        made.second = launch(block, shared_bytes);
    }

  private:
    const bool sums = sizes.sums_positions();
    int64_t vectors = 1; // of a run
    bool has_edges = false, weights_are_vectors = false;
    int usual_items = 1, usual_lanes = 1, fewest_lanes = 1;

    void choose_share() {
        vectors = std::max<int64_t>(1, params.run.extent / vector);
        has_edges = !is_in_vectors(params.run.extent);
        weights_are_vectors = !has_edges && aligned == Aligned::output_and_weights &&
                              params.run.stride.position == 1 && params.segments.count == 1;
        // A small input can't afford to wait for its weights once the row is reduced.
        params.stages_weights = sizes.weight_arrays > 0 && (sums || !weights_are_vectors ||
                                                            spread_items() < tuning::staged_items);
        usual_items =
            at_most(spread_items(), sums                               ? tuning::summed_items
                                    : params.stages_weights            ? tuning::staged_items
                                    : unit_bytes > tuning::piece_bytes ? tuning::long_items
                                                                       : tuning::items);
        // A thread sums the gradients of one edge.
        fewest_lanes = sums && has_edges ? 2 * vector : power_above(vectors, tuning::few_lanes);
        // The fewest lanes take half a line at a time, which is slow unless the rows start on one.
        // So is a store to an edge, which more lanes make at once.
        const bool wants_lines =
            params.segments.count == 1 &&
            vectors > (vectors % tuning::few_lanes == 0 && !has_edges ? 4 : 3) * tuning::few_lanes;
        const int each = has_edges && vectors < warp ? tuning::items / sizes.inputs : usual_items;
        usual_lanes =
            std::max({fewest_lanes, wants_lines ? 2 * tuning::few_lanes : 1,
                      power_above(divide_up(vectors, std::min(each, usual_items)), warp)});
    }

    // Of shared memory. A team that stays for many rows copies its next while it works on one.
    int64_t thread_bytes() const {
        const int slots =
            sizes.inputs * (sums ? 2 : 1) + (params.stages_weights ? sizes.weight_arrays : 0);
        return int64_t{params.items} * slots * vector_bytes;
    }

    int threads_that_fit() const {
        const int64_t room = sums ? sizes.shared_bytes - reserved_bytes : capacity();
        return static_cast<int>(
            std::min<int64_t>(room / thread_bytes() / warp * warp, tuning::max_threads));
    }

    // Into at most so many chunks.
    void cut(int64_t most) {
        const int64_t steps = divide_up(vectors, lanes);
        cut_runs(steps, std::min(divide_up(steps, usual_items), most / params.segments.count));
    }

    void share_out_chunks() {
        const int64_t count = divide_up(params.chunks, pieces) * lanes;
        threads = pieces == 1 && count < warp ? power_above(count, warp)
                                              : at_most(round_up(count, warp), INT32_MAX);
    }

    bool fits() {
        const int64_t available = int64_t{tuning::max_threads} * pieces;
        lanes = usual_lanes;
        while (lanes > fewest_lanes && params.segments.count * lanes > available) {
            lanes /= 2;
        }
        cut(available / lanes);
        share_out_chunks();
        return threads <= threads_that_fit() && (!sums || params.items <= tuning::summed_items);
    }

    void split() {
        lanes = usual_lanes;
        cut(INT64_MAX);
        const int64_t wanted =
            round_up(tuning::split_piece_bytes / (params.items * sizes.item_bytes()), warp);
        pieces = at_most(divide_up(params.chunks * lanes, at_most(wanted, threads_that_fit())),
                         INT32_MAX);
        share_out_chunks();
        made.is_split = sizes.folds && pieces > 1;
        if (!made.is_split) {
            return;
        }
        made.combines_apart = pieces > sizes.for_all(tuning::max_pieces);
        const int64_t kept_bytes = sizes.for_all(tuning::max_turn_bytes);
        const bool takes_turns = !made.combines_apart && !sums && sizes.emits &&
                                 unit_bytes <= kept_bytes && made.units * unit_bytes > kept_bytes;
        params.phase = takes_turns ? Phase::in_turns : Phase::fold;
        params.lag =
            static_cast<int>(std::min(made.units, sizes.for_all(tuning::lag_bytes) / unit_bytes));
    }

    // As many as run at once, or whole waves of them. A thread keeps its weights only if its rows
    // are aligned alike.
    int64_t count_summing_teams(int block, int64_t shared_bytes) const {
        const int per_sm = at_most(sizes.shared_bytes / (shared_bytes + reserved_bytes),
                                   sizes.row_threads / block);
        // Some of the GPU's groups of SMs are too small for the largest clusters.
        const int usable = pieces > 8 ? sizes.processors * 7 / 8 : sizes.processors;
        const int64_t resident = int64_t{std::max(1, usable * per_sm / pieces)} * params.per_block;
        const int64_t all = round_up(made.units, params.per_block);
        const bool is_aligned = params.kept.has_outputs_at_multiples_of(vector);
        const int64_t period = std::lcm(params.per_block, is_aligned ? 1 : vector);
        const int64_t wave = std::max(period, resident / period * period);
        const int64_t teams = round_up(divide_up(made.units, tuning::max_summed_rows), wave);
        return is_aligned || params.kept.has_evenly_spaced_outputs() ? std::min(all, teams) : all;
    }
};

} // namespace rb::onepass::normalizing
