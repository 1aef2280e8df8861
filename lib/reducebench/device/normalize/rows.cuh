// For rows whose elements lie side by side: a team copies its row to shared memory, reduces it, and
// writes the outputs from the copy. params.cuh describes teams and chunks.
#pragma once

#include <reducebench/device/normalize/position_sums.cuh>
#include <reducebench/device/normalize/team.cuh>

namespace rb::onepass::normalizing {

template <class Op, bool Plain>
class RowKernel {
    using T = InputOf<Op>;
    using R = Real<T>;
    using Traits = typename Op::Traits;
    using Fold = typename Op::Fold;
    using State = typename Fold::State;
    using Row = typename Op::Row;
    using Chunk = RowChunk<Op, Plain>;
    struct NoSums {};

  public:
    __device__ __forceinline__ RowKernel(const Op &of, const Params &params)
        : op(of), p(params), block(p, Plain ? Phase::whole : p.phase), phase(block.phase),
          in_block(p.threads.quotient(threadIdx.x)),
          member(threadIdx.x + (int64_t{block.piece} - in_block) * p.threads.value),
          own_team(int64_t{block.group} * p.per_block + in_block) {}

    __device__ __forceinline__ void run() {
        if constexpr (sums_positions<Op>) {
            take_rows();
        } else {
            take_one_row();
        }
    }

  private:
    const Op &op;
    const Params &p;
    const BlockPlace block;
    const Phase phase;
    const unsigned in_block;            // which of the block's teams
    const typename Chunk::Index member; // of the team
    const int64_t own_team;
    std::conditional_t<sums_positions<Op>, PositionSums<Op>, NoSums> position_sums;

    __device__ __forceinline__ bool in_turns() const {
        return !Plain && p.phase == Phase::in_turns;
    }

    __device__ __forceinline__ Place place_of(int64_t unit) const {
        return Plain ? p.kept.strides[0] * (p.first_unit + unit) : p.kept[p.first_unit + unit];
    }

    __device__ __forceinline__ void take_one_row() {
        const bool exists = own_team >= 0 && own_team < p.units;
        // Where an earlier launch has folded them, the inputs are ready.
        const bool is_early = phase == Phase::emit;
        if (in_turns() && !exists) {
            return;
        }
        const Place place = place_of(exists ? own_team : 0);
        Chunk chunk(op, p, place, member, exists);
        const Copies<Op> copies(p.items, 0);
        if (!is_early) {
            grid_dependency_sync();
        }
        chunk.fetch(copies, place);
        if (is_early) {
            grid_dependency_sync();
        }
        const Row row = op.begin(chunk.origin(place));
        const Edge<Op> edge = chunk.load_edge(place);
        chunk.fetch_weights();
        take_row(chunk, copies, edge, row, place, own_team, exists, 0, 0);
    }

    // A team stays for many rows, to sum the weights' gradients. They are all aligned alike.
    __device__ __forceinline__ void take_rows() {
        const bool has_rows = own_team < p.units;
        Chunk chunk(op, p, place_of(has_rows ? own_team : 0), member, has_rows);
        const int64_t first_team = own_team - in_block;
        const int64_t last = p.units - 1 - first_team;
        int64_t unit = own_team + last - last % p.teams;
        struct {
            Place place;
            Row row;
            Edge<Op> edge;
        } next = {};
        const auto start = [&](int stage) {
            if (unit >= 0 && unit < p.units) {
                next.place = place_of(unit);
                chunk.fetch(Copies<Op>(p.items, stage), next.place);
                next.row = op.begin(chunk.origin(next.place));
                next.edge = chunk.load_edge(next.place);
            } else {
                __pipeline_commit();
            }
        };
        grid_dependency_sync();
        chunk.fetch_weights();
        start(0);
#pragma unroll 1
        for (int parity = 0; unit >= 0; parity ^= 1) {
            const auto now = next;
            const int64_t number = unit;
            unit -= p.teams;
            start(parity ^ 1);
            take_row(chunk, Copies<Op>(p.items, parity), now.edge, now.row, now.place, number,
                     number < p.units, parity, 1);
        }
        if (phase != Phase::fold) {
            position_sums.flush(p, chunk, block.group, in_block);
        }
    }

    // `pending` groups of copies are for a later row.
    __device__ __forceinline__ void take_row(const Chunk &chunk, const Copies<Op> &copies,
                                             const Edge<Op> &edge, Row row, const Place &place,
                                             [[maybe_unused]] int64_t unit, bool exists,
                                             [[maybe_unused]] int parity, int pending) {
        [[maybe_unused]] const bool in_cluster = phase == Phase::whole && p.pieces.value > 1;
        if constexpr (Traits::folds) {
            State *states = static_cast<State *>(p.states) + unit * p.states_of_row;
            State state = Fold::identity();
            if (phase == Phase::emit) {
                if (in_turns()) {
                    wait_for_pieces(p, unit);
                }
                state = combine_every<Fold>(threadIdx.x, p.states_of_row, blockDim.x,
                                            [=](int i) { return states[i]; });
            }
            __pipeline_wait_prior(pending);
            if (phase != Phase::emit && exists) {
                chunk.template for_each<false>(
                    copies, edge, row, place,
                    [&](const auto &terms, auto, int) { state = op.take(state, row, terms); });
            }
            if constexpr (sums_channels<Op>) {
                if (phase != Phase::emit) {
                    chunk.store_channel(place, team_reduce<Fold>(state, 1 << p.lanes_log));
                    state = op.weighted(row, state);
                }
            }
            state = team_all_reduce<Fold>(state, p.threads.value, in_block, parity);
            if (phase == Phase::fold) {
                if (threadIdx.x == 0) {
                    states[block.piece] = state;
                    if (in_turns()) {
                        count_piece(p, unit);
                    }
                }
                return;
            }
            if (in_cluster) {
                state = cluster_all_reduce(state);
            }
            op.finish(row, state, p.reciprocal_length<R>());
            if constexpr (Traits::has_row_outputs) {
                if (exists && member == 0) {
                    op.store(place.row, row, state);
                }
            }
        } else {
            __pipeline_wait_prior(pending);
        }
        if constexpr (Traits::emits) {
            if (exists) {
                emit(chunk, copies, edge, row, place);
            }
        }
        if (Traits::folds && in_cluster) {
            wait_for_peers();
        }
    }

    __device__ __forceinline__ State cluster_all_reduce(State state) const {
        __shared__ State own;
        if (threadIdx.x == 0) {
            own = state;
        }
        share_with_cluster();
        const int pieces = static_cast<int>(p.pieces.value);
        state = all_reduce<Fold>(lane_id() < pieces ? read_peer(&own, lane_id()) : Fold::identity(),
                                 pieces);
        finish_reading_peers();
        return shuffle_words(state, [](unsigned word) { return __shfl_sync(full_warp, word, 0); });
    }

    __device__ __forceinline__ void emit(const Chunk &chunk, const Copies<Op> &copies,
                                         const Edge<Op> &edge, const Row &row, const Place &place) {
        T *out = op.output() + place.out + chunk.segment.out;
        chunk.template for_each<true>(
            copies, edge, row, place,
            [&](const auto &terms, auto element, [[maybe_unused]] int item) {
                constexpr int n = sizeof terms / sizeof terms[0];
                R values[n];
#pragma unroll
                for (int k = 0; k < n; k++) {
                    values[k] = op.emit(row, terms[k]);
                }
                if constexpr (n == 1) {
                    out[element] = Element<T>::narrow(values[0]);
                } else {
                    store_vector(out + element, values);
                }
                if constexpr (sums_positions<Op>) {
                    position_sums.add(op, row, terms, item);
                }
            });
    }
};

template <class Op, bool Plain>
__global__ void __launch_bounds__(tuning::max_threads,
                                  resident_row_threads<Op> / tuning::max_threads)
    normalize_rows(const __grid_constant__ Op op, const __grid_constant__ Params params) {
    RowKernel<Op, Plain>(op, params).run();
}

} // namespace rb::onepass::normalizing
