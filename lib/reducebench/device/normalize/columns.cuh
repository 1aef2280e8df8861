// For rows that run down the columns of a matrix, as in channels-last: a team copies a tile of
// columns to shared memory, and each thread reduces a vector's width of them. A row is one column,
// or a group of neighbours. params.cuh describes teams and chunks.
#pragma once

#include <reducebench/device/normalize/gradients.cuh>
#include <reducebench/device/normalize/team.cuh>

namespace rb::onepass::normalizing {

// A tile of columns. Whatever is kept for each is in slots, in the order [element of a
// vector][lane], so that a warp's accesses don't conflict.
class Tile {
  public:
    Place start;
    int columns; // 0 if there is no such tile

    __device__ __forceinline__ Tile(const Params &params, int64_t unit, bool exists) : p(params) {
        const int64_t number = exists ? p.first_unit + unit : 0;
        const auto outer = static_cast<int64_t>(p.tiles.quotient(number));
        const int64_t row = (number - outer * static_cast<int64_t>(p.tiles.value)) * p.rows;
        start = p.kept[outer] + p.across.stride * row;
        columns =
            exists ? static_cast<int>(min(int64_t{p.rows}, p.across.extent - row) * p.group.value)
                   : 0;
    }

    __device__ __forceinline__ Place operator[](int column) const {
        const int row = static_cast<int>(p.group.quotient(column));
        return start + p.across.stride * row +
               p.inner.stride * static_cast<int>(column - row * p.group.value);
    }

    template <int Width>
    __device__ __forceinline__ int slot_of(unsigned column) const {
        return static_cast<int>(p.is_aligned ? column % Width * p.lanes.value + column / Width
                                             : column);
    }

  private:
    const Params &p;
};

// Shared memory has the copies, each column's Row, and states as [level][team][slot]. A block that
// only folds has no more use for its copies, so its states take their place.
template <class Op, Phase Doing>
class ColumnKernel {
    using T = InputOf<Op>;
    using R = Real<T>;
    using Traits = typename Op::Traits;
    using Fold = typename Op::Fold;
    using State = typename Fold::State;
    using Row = typename Op::Row;
    static constexpr int width = width_of<Op>;
    static constexpr bool folds = Traits::folds && Doing != Phase::emit;

    // A thread's share of a chunk.
    struct Chunk {
        Place first;
        int count;
    };

  public:
    __device__ __forceinline__ ColumnKernel(const Op &of, const Params &params)
        : op(of), p(params), block(p, Doing), copies(p.items, 0),
          in_block(static_cast<int>(p.threads.quotient(threadIdx.x))),
          member(static_cast<int>(threadIdx.x - in_block * p.threads.value)),
          level(static_cast<int>(p.lanes.quotient(member))), lanes(static_cast<int>(p.lanes.value)),
          lane(member - level * lanes), depth(static_cast<int>(p.depth.value)),
          spacing(p.is_aligned ? 1 : lanes), first_column(p.is_aligned ? lane * width : lane),
          pitch(p.per_block * lanes * width), unit(block.group * p.per_block + in_block),
          tile(p, unit, unit < p.units && in_block < p.per_block),
          team_offset(tile.columns > 0 ? in_block * lanes * width : 0) {
        const int left = max(0, tile.columns - first_column);
        valid =
            min(width, p.is_aligned ? left : static_cast<int>(p.lanes.quotient(left + lanes - 1)));
        Row *rows = reinterpret_cast<Row *>(tile_memory() + p.table_offset);
        table = Doing == Phase::emit ? static_cast<Row *>(p.finished) + block.group * pitch
                                     : rows + team_offset;
        slots = reinterpret_cast<State *>(Doing == Phase::fold ? static_cast<void *>(tile_memory())
                                                               : rows + pitch);
    }

    __device__ __forceinline__ void run() {
        Row rows[width];
        State states[width];
        for (State &state : states) {
            state = Fold::identity();
        }
        // Where an earlier launch has folded them, the inputs are ready.
        if (Doing != Phase::emit) {
            grid_dependency_sync();
        }
        Chunk chunk;
        const int passes = Doing == Phase::fold ? p.passes : 1;
#pragma unroll 1
        for (int pass = passes - 1;; pass--) {
            chunk = chunk_of(Doing == Phase::fold ? int64_t{pass} * p.pieces.value + block.piece
                                                  : block.piece);
            copies.template fetch<false>(op, chunk.first.in,
                                         {p.run.stride.in * depth, column_stride().in * spacing,
                                          valid > 0 ? chunk.count : 0, valid});
            if constexpr (Doing == Phase::emit) {
                grid_dependency_sync();
            } else if (pass == passes - 1) {
                for_columns([&](int column, int slot) {
                    const Place at = tile[column];
                    table[slot] = op.begin({at.row, at.position, p.length});
                });
                __syncthreads();
            }
            read_rows(rows);
            __pipeline_wait_prior(0);
            if constexpr (folds) {
                fold(chunk, rows, states);
            }
            if (pass == 0) {
                break;
            }
        }
        if constexpr (folds) {
            combine_block(states);
        }
        if constexpr (Doing == Phase::fold) {
            publish();
        } else {
            if constexpr (folds) {
                finish_rows();
                read_rows(rows);
            }
            if constexpr (Traits::emits) {
                // Lanes that sum across a tile must stay in one loop.
                p.is_aligned &&valid > 0 && !sums_positions<Op> ? emit<true>(chunk, rows)
                                                                : emit<false>(chunk, rows);
            }
            if (folds && p.pieces.value > 1) {
                wait_for_peers();
            }
        }
    }

  private:
    const Op &op;
    const Params &p;
    const BlockPlace block;
    const Copies<Op> copies;
    const int in_block; // which of the block's teams
    const int member;
    const int level; // among the threads that share its columns
    const int lanes, lane, depth;
    // Where they can't be a vector, a thread's columns are spaced so that a warp's are neighbours.
    const int spacing, first_column;
    const int pitch; // slots of all the block's teams
    const int64_t unit;
    const Tile tile;
    const int team_offset;
    int valid; // columns of the thread
    Row *table;
    State *slots;

    __device__ __forceinline__ const Place &column_stride() const {
        return p.group.value > 1 ? p.inner.stride : p.across.stride;
    }

    __device__ __forceinline__ int slot_of(int column) const { return tile.slot_of<width>(column); }

    // The team shares out the tile's columns.
    template <class Visit>
    __device__ __forceinline__ void for_columns(Visit visit) const {
#pragma unroll 1
        for (int column = member; column < tile.columns;
             column += static_cast<int>(p.threads.value)) {
            visit(column, slot_of(column));
        }
    }

    __device__ __forceinline__ void read_rows(Row (&rows)[width]) const {
#pragma unroll
        for (int k = 0; k < width; k++) {
            rows[k] = Doing != Phase::emit || k < valid ? table[k * lanes + lane] : Row{};
        }
    }

    __device__ __forceinline__ Chunk chunk_of(int64_t chunk) const {
        const Place column = column_stride() * first_column;
        Place at = {tile.start.in + column.in, tile.start.out + column.out, 0, 0, 0};
        int64_t part = chunk;
        if (p.segments.count > 1) {
            const auto segment = static_cast<int64_t>(p.parts.quotient(chunk));
            part -= segment * static_cast<int64_t>(p.parts.value);
            at = at + p.segments[segment];
        }
        const int span = depth * p.items;
        const int64_t first = part * span + level;
        const auto left =
            static_cast<int>(max(int64_t{0}, min(p.run.extent - first, int64_t{span - level})));
        return {at + p.run.stride * first,
                chunk < p.chunks && tile.columns > 0
                    ? static_cast<int>(p.depth.quotient(left + depth - 1))
                    : 0};
    }

    __device__ __forceinline__ int64_t position_of(const Chunk &chunk, int item) const {
        return chunk.first.position + p.run.stride.position * depth * item;
    }

    template <bool ToEmit>
    __device__ __forceinline__ void read(const Chunk &chunk, int item,
                                         [[maybe_unused]] const Row (&rows)[width],
                                         Term<R> (&terms)[width]) const {
        copies.read(item, terms);
        [[maybe_unused]] const int64_t position = position_of(chunk, item);
        Term<R> shared = terms[0];
        if constexpr (ToEmit || sums_positions<Op>) {
            set_weight(op, position, shared);
        }
#pragma unroll
        for (int k = 0; k < width; k++) {
            terms[k].weight = shared.weight;
            terms[k].bias = shared.bias;
            if constexpr (Traits::has_targets) {
                terms[k].is_target = rows[k].target == position;
            }
        }
    }

    template <int N>
    __device__ __forceinline__ void fold_items(const Chunk &chunk, int first,
                                               const Row (&rows)[width],
                                               State (&states)[width]) const {
        Term<R> terms[N][width];
#pragma unroll
        for (int i = 0; i < N; i++) {
            read<false>(chunk, first + i, rows, terms[i]);
        }
#pragma unroll
        for (int k = 0; k < width; k++) {
            Term<R> column[N];
#pragma unroll
            for (int i = 0; i < N; i++) {
                column[i] = terms[i][k];
            }
            states[k] = op.take(states[k], rows[k], column);
        }
    }

    __device__ __forceinline__ void fold(const Chunk &chunk, const Row (&rows)[width],
                                         State (&states)[width]) const {
        constexpr int batch = 4 / Traits::inputs;
        int item = 0;
#pragma unroll 1
        for (; item + batch <= chunk.count; item += batch) {
            fold_items<batch>(chunk, item, rows, states);
        }
#pragma unroll 1
        for (; item < chunk.count; item++) {
            fold_items<1>(chunk, item, rows, states);
        }
    }

    // Leaves the block's state of each row in the slot of the row's first column.
    __device__ __forceinline__ void combine_block(const State (&states)[width]) const {
        State *own = slots + team_offset;
        const int group = static_cast<int>(p.group.value);
        if (Doing == Phase::fold) {
            __syncthreads();
        }
#pragma unroll
        for (int k = 0; k < width && tile.columns > 0; k++) {
            own[level * pitch + k * lanes + lane] = states[k];
        }
        __syncthreads();
        if (depth > 1) {
            combine_lists<Fold>(
                pitch, depth,
                [&](int k) {
                    return [=, from = slots + k, step = pitch](int i) { return from[i * step]; };
                },
                [&](int k, State state) { slots[k] = state; });
            __syncthreads();
        }
        if constexpr (sums_channels<Op>) {
            for_columns([&](int column, int slot) {
                store_sums<Op>(
                    p, channel_index(p, block.piece, tile[column].row, p.group.remainder(column)),
                    own[slot]);
                own[slot] = op.weighted(table[slot], own[slot]);
            });
            __syncthreads();
        }
        if (group > 1) {
            const auto columns_of = [&](int k) {
                const int team = p.per_block > 1 ? k / p.rows : 0,
                          first = (k - team * p.rows) * group;
                return [this, from = slots + team * lanes * width, first](int i) -> State & {
                    return from[slot_of(first + i)];
                };
            };
            combine_lists<Fold>(p.per_block * p.rows, group, columns_of,
                                [&](int k, State state) { columns_of(k)(0) = state; });
            __syncthreads();
        }
    }

    __device__ __forceinline__ void publish() const {
        State *to =
            static_cast<State *>(p.states) + block.group * p.rows * p.pieces.value + block.piece;
        for (unsigned row = threadIdx.x; row < p.rows; row += blockDim.x) {
            to[int64_t{row} * p.pieces.value] = slots[slot_of(row * p.group.value)];
        }
    }

    __device__ __forceinline__ void finish_rows() const {
        State *totals = slots + team_offset;
        const int group = static_cast<int>(p.group.value);
        if (p.pieces.value > 1) {
            totals += pitch;
            share_with_cluster();
            combine_lists<Fold>(
                p.rows, static_cast<int>(p.pieces.value),
                [&](int k) {
                    return [own = slots + slot_of(k * group)](int peer) {
                        return read_peer(own, peer);
                    };
                },
                [&](int k, State state) { totals[slot_of(k * group)] = state; });
            finish_reading_peers();
            __syncthreads();
        }
        for_columns([&](int column, int slot) {
            const int first = static_cast<int>(p.group.quotient(column)) * group;
            const State state = totals[slot_of(first)];
            Row row = table[slot];
            op.finish(row, state, p.reciprocal_length<R>());
            table[slot] = row;
            if constexpr (Traits::has_row_outputs) {
                if (block.piece == 0 && column == first) {
                    op.store(tile[column].row, row, state);
                }
            }
        });
        __syncthreads();
    }

    template <bool InVectors>
    __device__ __forceinline__ void emit(const Chunk &chunk, const Row (&rows)[width]) const {
        T *to = op.output() + chunk.first.out;
        const int64_t stride = column_stride().out * spacing, step = p.run.stride.out * depth;
#pragma unroll 1
        for (int item = 0; item < chunk.count; item++, to += step) {
            Term<R> terms[width];
            R values[width];
            read<true>(chunk, item, rows, terms);
#pragma unroll
            for (int k = 0; k < width; k++) {
                values[k] = op.emit(rows[k], terms[k]);
            }
            if (InVectors || (sums_positions<Op> && p.is_aligned && valid > 0)) {
                store_vector(to, values);
            } else {
                T *element = to;
#pragma unroll
                for (int k = 0; k < width; k++, element += stride) {
                    if (k < valid) {
                        *element = Element<T>::narrow(values[k]);
                    }
                }
            }
            if constexpr (sums_positions<Op>) {
                sum_across((p.first_unit + unit) * p.weights + position_of(chunk, item), rows,
                           terms);
            }
        }
    }

    // The gradients of one position's weight, over the tile. Its lanes are a power of 2 in a warp.
    __device__ __forceinline__ void sum_across(int64_t index, const Row (&rows)[width],
                                               const Term<R> (&terms)[width]) const {
        State sums = Fold::identity();
#pragma unroll
        for (int k = 0; k < width; k++) {
            if (k < valid) {
                op.add_gradients(sums, rows[k], terms[k]);
            }
        }
        const unsigned mask = first_lanes(lanes) << (lane_id() - lane);
#pragma unroll 1
        for (int distance = 1; distance < lanes; distance *= 2) {
            sums = Fold::combine(sums, shuffle_words(sums, [=](unsigned word) {
                                     return __shfl_xor_sync(mask, word, distance);
                                 }));
        }
        if (lane == 0) {
            store_sums<Op>(p, index, sums);
        }
    }
};

// Blocks of the largest size that an SM has the registers for.
template <class Op, Phase Doing>
constexpr int resident_column_blocks = Doing == Phase::whole || sizeof(InputOf<Op>) == 8 ? 2 : 3;

template <class Op, Phase Doing>
__global__ void __launch_bounds__(tuning::max_lanes, resident_column_blocks<Op, Doing>)
    normalize_columns(const __grid_constant__ Op op, const __grid_constant__ Params params) {
    ColumnKernel<Op, Doing>(op, params).run();
}

// Between the phases of split tiles: a block combines one row's states, and finishes its columns.
template <class Op>
__global__ void __launch_bounds__(tuning::max_threads)
    finish_columns(const __grid_constant__ Op op, const __grid_constant__ Params p) {
    using Fold = typename Op::Fold;
    const int unit = static_cast<int>(blockIdx.x / p.rows);
    const int first = static_cast<int>(blockIdx.x % p.rows * p.group.value);
    const Tile tile(p, unit, true);
    auto *table =
        static_cast<typename Op::Row *>(p.finished) + int64_t{unit} * p.lanes.value * width_of<Op>;
    const auto begin = [&](int column) {
        const Place at = tile[column];
        return op.begin({at.row, at.position, p.length});
    };
    const int end = min(first + static_cast<int>(p.group.value), tile.columns);
    const int own = first + static_cast<int>(threadIdx.x);
    grid_dependency_sync();
    // Its loads are in flight with those of the states.
    typename Op::Row row = begin(own < end ? own : 0);
    const auto state = combine_row<Fold>(p);
    for (int column = own; column < end; column += static_cast<int>(blockDim.x)) {
        row = column == own ? row : begin(column);
        op.finish(row, state, p.reciprocal_length<typename Op::R>());
        table[tile.slot_of<width_of<Op>>(column)] = row;
        if constexpr (Op::Traits::has_row_outputs) {
            if (column == first) {
                op.store(tile[column].row, row, state);
            }
        }
    }
}

} // namespace rb::onepass::normalizing
