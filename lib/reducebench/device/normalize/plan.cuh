// The launches of one call, and what the plans for rows and for columns share. It is plain host
// code.
#pragma once

#include <numeric>
#include <reducebench/device/launch_shape.cuh>
#include <reducebench/device/normalize/params.cuh>
#include <reducebench/device/normalize/tuning.cuh>
#include <reducebench/thread/vector.cuh>

namespace rb::onepass::normalizing {

// Which of the operands' addresses are those of vectors.
enum class Aligned : uint8_t { none, output, output_and_weights };

// What a plan knows of the operation and the GPU.
struct Sizes {
    int element_bytes, real_bytes, state_bytes, row_bytes;
    int inputs, weight_arrays, weight_sums;
    Weights weights;
    bool has_positions, folds, emits;
    int row_threads; // that an SM has the registers for
    int processors, shared_bytes, max_cluster;

    int64_t for_all(int for_each_sm) const { return int64_t{processors} * for_each_sm; }
    int vector() const { return vector_bytes / element_bytes; }
    int item_bytes() const { return vector_bytes * inputs; }
    bool sums_positions() const { return weight_sums > 0 && weights == Weights::position; }
};

struct Launch {
    Params params;
    int block = 0;
    size_t shared_bytes = 0;

    int64_t blocks() const {
        const Params &p = params;
        return p.pieces.value * (p.phase == Phase::in_turns
                                     ? 2 * (p.units + p.lag)
                                     : divide_up(std::min(p.units, p.teams), p.per_block));
    }
};

struct Plan {
    Launch first, second; // the latter emits split units
    bool by_columns = false;
    bool is_split = false;
    bool is_short = false;       // rows of whole vectors that a team's registers hold
    bool combines_apart = false; // rows: a launch between the two combines the states
    int64_t units = 0;
    int64_t batch = 1; // units of one launch, which only the largest grid limits

    // Scratch has the states of split units, what is made of them, and the partial sums.
    size_t finished_offset = 0, sums_offset = 0, scratch_bytes = 0;
};

class Planner {
  public:
    const Plan &plan() const { return made; }

  protected:
    static constexpr int warp = 32;
    // For each block: the system's, and static arrays.
    static constexpr int reserved_bytes = 2 << 10;

    const Layout &layout;
    const Sizes &sizes;
    const Aligned aligned;
    const int vector;
    const bool is_cached;
    Plan made;
    Params params;
    int64_t unit_bytes = 0; // of the inputs
    int64_t parts = 1;
    int64_t sharers = 1; // runs of each channel
    int pieces = 1;
    int threads = 1; // of a team in one block
    int lanes = 1;

    Planner(const Layout &shape, const Sizes &of, Aligned addresses)
        : layout(shape), sizes(of), aligned(addresses), vector(of.vector()),
          is_cached(total_items() * of.item_bytes() <= of.for_all(tuning::cached_bytes)) {
        params.length = layout.length;
        params.per_element = 1 / static_cast<float>(layout.length);
        params.weights = layout.weights;
        params.channels = layout.channels;
        params.cells = layout.rows * layout.channels;
    }

    static int64_t round_up(int64_t n, int64_t multiple) {
        return divide_up(n, multiple) * multiple;
    }
    static int at_most(int64_t n, int most) {
        return static_cast<int>(std::clamp<int64_t>(n, 1, std::max(1, most)));
    }
    static int power_above(int64_t n, int most) {
        int power = 1;
        while (power < n && power < most) {
            power *= 2;
        }
        return power;
    }

    int64_t total_items() const { return layout.rows * layout.length / vector; }

    // For a thread. A small input is spread thin, as its time is the latency of one thread.
    int64_t spread_items() const { return total_items() / sizes.for_all(tuning::fill_threads); }

    int capacity() const {
        return std::min(tuning::max_piece_bytes, sizes.shared_bytes - reserved_bytes);
    }

    // Of the axes from `first` on, the innermost reduced one that suits is the run.
    template <class Suits>
    void sort_axes(int first, Suits suits) {
        bool has_run = false;
        for (int k = first; k < layout.rank; k++) {
            Axis axis = layout.axes[k];
            if (!axis.is_reduced) {
                params.kept.add_outer(axis);
            } else if (!has_run && suits(axis.stride)) {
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

    // Whether every stretch of so many elements starts and ends on a vector of the output.
    bool is_in_vectors(int64_t elements) const {
        return aligned != Aligned::none && elements % vector == 0 &&
               params.kept.has_outputs_at_multiples_of(vector) &&
               params.segments.has_outputs_at_multiples_of(vector);
    }

    // Tries ever larger teams. fits() divides the unit among `pieces` blocks, if they can hold it.
    template <class Fits>
    bool hold_units(int piece_bytes, Fits fits) {
        // With nothing to write, a second launch costs less than many clusters' barriers.
        const bool takes_clusters =
            sizes.folds && (sizes.emits || spread_items() < tuning::long_items);
        const int most = takes_clusters ? sizes.max_cluster : 1;
        const int64_t to_fill = std::min(divide_up(sizes.processors, made.units),
                                         divide_up(unit_bytes, tuning::min_piece_bytes));
        const int64_t wanted = std::max(divide_up(unit_bytes, piece_bytes), to_fill);
        if (wanted > most && (!takes_clusters || to_fill > int64_t{2} * most)) {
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
        constexpr int too_many = 1 << 20;
        params.items = at_most(divide_up(steps, std::max<int64_t>(1, most_parts)), too_many);
        parts = divide_up(steps, params.items);
        params.chunks = params.segments.count * parts;
    }

    Launch launch(int block, int64_t shared_bytes) {
        params.parts = Divisor<uint64_t>(parts);
        params.threads = Divisor<uint32_t>(threads);
        params.pieces = Divisor<uint32_t>(pieces);
        return {params, block, static_cast<size_t>(shared_bytes)};
    }

    // A unit takes up to `blocks` in any launch, and `finished_bytes` if it is split. The first
    // launch leaves so many partial sums for each of a channel's rows.
    void lay_out_scratch(int64_t blocks, int64_t finished_bytes, int64_t channel_partials) {
        const int64_t most = std::max<int64_t>(1, INT32_MAX / blocks) * params.per_block;
        made.batch = params.teams < INT64_MAX ? made.units : std::min(made.units, most);
        if (made.is_split) {
            params.states_of_row = pieces;
            made.finished_offset =
                round_up(made.batch * params.rows * pieces * sizes.state_bytes, vector_bytes);
            made.sums_offset =
                made.finished_offset + round_up((made.batch + 1) * finished_bytes, vector_bytes);
        }
        if (sizes.weights == Weights::channel) {
            params.partials = params.cells / params.weights * channel_partials;
        }
        made.scratch_bytes = made.sums_offset + params.partials * params.weights *
                                                    sizes.weight_sums * sizes.real_bytes;
    }
};

} // namespace rb::onepass::normalizing
