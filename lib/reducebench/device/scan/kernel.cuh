// A single-pass scan with a look-back in a fixed order (tree.cuh). A block stages one tile in
// shared memory, where each thread takes a slice of one column. It reduces that, looks back for the
// total of all earlier tiles, and then scans it and writes the prefixes.
#pragma once

#include <reducebench/device/scan/store.cuh>

namespace rb::onepass::scans {

// Visits `count` elements down a column. It loads several first, as a visit may store over them.
template <class T, int Batch, class Visit>
__device__ __forceinline__ void for_each(const unsigned char *at, int pitch, int count,
                                         Visit visit) {
#pragma unroll 1
    for (; count >= Batch; count -= Batch) {
        T loaded[Batch];
#pragma unroll
        for (T &element : loaded) {
            element = *reinterpret_cast<const Stored<T> *>(at);
            at += pitch;
        }
#pragma unroll
        for (const T &element : loaded) {
            visit(element);
        }
    }
#pragma unroll 1
    for (; count > 0; count--, at += pitch) {
        visit(*reinterpret_cast<const Stored<T> *>(at));
    }
}

// One thread's running prefix. Its own elements are summed separately, which rounds less.
template <class Op, bool Restarts>
struct Prefix {
    using State = typename Op::State;
    State before;
    int64_t origin; // the index of position 0 of a segment
    int position;
    int segment_height;
    State local_total = Op::identity();

    __device__ __forceinline__ State next(typename Op::Input element) {
        if (Restarts && position == segment_height) {
            position = 0;
            before = local_total = Op::identity();
        }
        local_total = Op::combine(local_total, Op::lift(element, origin + position++));
        return Op::combine(before, local_total);
    }
};

// The first wave of chained tiles all start at once. They would load together, and then DRAM would
// idle while they all looked back. So each delays its start until DRAM can serve it.
__device__ __forceinline__ void stagger_start(unsigned tile, const Tiling &tiling) {
    if (tile > tiling.prefetch_tiles && tile < tiling.first_wave) {
        const int64_t until =
            clock64() + int64_t{tile - tiling.prefetch_tiles} * tiling.cycles_per_tile;
        while (clock64() < until) {
            __nanosleep(tuning::stagger_sleep_ns);
        }
    }
}

// Memory would idle while the previous kernel ends, and while a later wave's tickets are drawn.
// Tickets roughly follow block numbers, so some block soon wants the tile with this one's number.
template <Kind Tiles, class Op>
__device__ __forceinline__ Ticket start_tile(const Arrays<Op> &arrays, const Tiling &tiling,
                                             const View &view) {
    const bool is_later_wave = tiling.first_wave != 0 && blockIdx.x >= tiling.first_wave;
    if (threadIdx.x == 0 && view.rank == 0 && tiling.strips.value == 1 &&
        (blockIdx.x < tiling.prefetch_tiles || is_later_wave)) {
        const Tile likely = tile_at<Tiles == Kind::chained_column>(blockIdx.x, tiling);
        prefetch_elements(arrays.input + likely.first, likely.height * likely.columns);
    }
    grid_dependency_sync();
    if constexpr (Tiles == Kind::segments) {
        return {blockIdx.x, 0};
    } else {
        __shared__ Ticket drawn;
        if (threadIdx.x == 0) {
            drawn = next_tile(static_cast<Word *>(arrays.scratch));
            stagger_start(drawn.tile, tiling);
        }
        __syncthreads();
        return drawn;
    }
}

// One thread's part of one column of a tile. The whole block calls the methods.
template <class Op, Kind Tiles>
struct Slice {
    using T = typename Op::Input;
    using State = typename Op::State;
    static constexpr bool is_chained = Tiles != Kind::segments;
    static constexpr bool one_column = Tiles == Kind::chained_column;
    static constexpr int batch =
        one_column && sizeof(State) <= 4 ? tuning::column_batch : tuning::batch;
    using RunningPrefix = Prefix<Op, !is_chained>;

    const Tiling &tiling;
    Tile tile;
    unsigned char *elements;
    int thread = static_cast<int>(threadIdx.x);
    int columns = one_column ? 1 : static_cast<int>(tiling.columns.value);
    int pitch = one_column ? sizeof(T) : tiling.pitch;
    int items = static_cast<int>(tiling.items.value);
    int group = one_column ? thread : static_cast<int>(tiling.columns.quotient(thread));
    int column = thread - group * columns;
    bool has_column = column < tile.columns && group < tiling.groups;
    int begin = group * items;
    int end = has_column ? min(begin + items, tile.height) : 0;
    int64_t origin = int64_t{tile.position} * tiling.tile_height;

    __device__ __forceinline__ ColumnScan<Op> column_scan() const {
        return {reinterpret_cast<State *>(tile_memory()), columns, tiling.groups, group, column};
    }

    __device__ __forceinline__ Tree<Op> tree(void *scratch, unsigned epoch) const {
        auto *nodes = reinterpret_cast<Node<State> *>(static_cast<char *>(scratch) + ticket_bytes);
        nodes = has_column ? nodes + tile.first_column + column : nullptr;
        return {column_scan(),     nodes,         tiling.total_columns,
                tiling.digit_bits, tile.position, epoch};
    }

    // Totals the slice backwards, because segments may all start in one bank.
    __device__ __forceinline__ Scanned<State> scan_totals() const {
        const int last_segment = segment_of(begin + items - 1);
        int64_t index = origin + (end - last_segment);
        State local_total = Op::identity();
        for_each<T, batch>(
            at(end - 1, column), -pitch, end - max(begin, last_segment),
            [&](T element) { local_total = Op::combine(Op::lift(element, --index), local_total); });
        return column_scan()(local_total, group_of(segment_of(begin)), group_of(last_segment));
    }

    // A single column scans before it looks back, which gives the earlier tiles time to publish.
    template <class LookBack>
    __device__ __forceinline__ void write_column(Results<typename Op::Output> results, State prefix,
                                                 LookBack earlier_tiles) const {
        State *to = reinterpret_cast<State *>(prefixes()) + begin;
        int64_t index = origin + begin;
        for_each<T, batch>(at(begin, 0), pitch, end - begin, [&](T element) {
            prefix = Op::combine(prefix, Op::lift(element, index++));
            *to++ = prefix;
        });
        const State carry = earlier_tiles();
        __syncthreads();
        store_contiguous<Op>(results, tile.first, reinterpret_cast<State *>(prefixes()),
                             tile.height, [&](State local) { return Op::combine(carry, local); });
    }

    // A tile of whole segments may have more columns than the block has threads.
    __device__ __forceinline__ void write(Results<typename Op::Output> results,
                                          State before) const {
#pragma unroll 1
        for (int x = column; x < tile.columns; x += static_cast<int>(blockDim.x)) {
            const RunningPrefix prefix = {before, origin, begin - segment_of(begin),
                                          static_cast<int>(tiling.segment_height.value)};
            if (tiling.stages_prefixes) {
                stage(x, prefix);
            } else {
                store(results, x, prefix);
            }
        }
        if (!tiling.stages_prefixes) {
            return;
        }
        __syncthreads();
        if (prefix_bytes<Op> != 0 || tiling.strips.value == 1) {
            store_contiguous<Op>(results, tile.first, reinterpret_cast<State *>(prefixes()),
                                 tile.height * columns, [](State prefix) { return prefix; });
        } else {
            store_strip<Op>(results, prefixes(), tile, tiling, group, column);
        }
    }

    __device__ __forceinline__ void stage(int x, RunningPrefix prefix) const {
        const int step = prefix_bytes<Op> == 0 ? pitch : columns * prefix_bytes<Op>;
        unsigned char *to = prefixes() + begin * step + x * sizeof(State);
        for_each<T, batch>(at(begin, x), pitch, end - begin, [&](T element) {
            *reinterpret_cast<State *>(to) = prefix.next(element);
            to += step;
        });
    }

    // With a halo, only prefixes that can't be staged come this way.
    __device__ __forceinline__ void store(Results<typename Op::Output> results, int x,
                                          RunningPrefix prefix) const {
        int64_t first = tile.first + begin * tiling.matrix.width;
        for_each<T, batch>(at(begin, x), pitch, end - begin, [&](T element) {
            const State state = prefix.next(element);
            const auto slot = static_cast<unsigned>(x - aligned_start(first, tile, tiling));
            if (prefix_bytes<Op> == 0 || slot < static_cast<unsigned>(tiling.strip_width)) {
                store_prefix<Op>(results, first + x, state);
            }
            first += tiling.matrix.width;
        });
    }

    __device__ __forceinline__ const unsigned char *at(int y, int x) const {
        return elements + y * pitch + x * sizeof(T);
    }
    __device__ __forceinline__ unsigned char *prefixes() const {
        return prefix_bytes<Op> == 0 ? elements : tile_memory() + tiling.prefixes_offset;
    }
    __device__ __forceinline__ int segment_of(int y) const {
        return is_chained ? 0 : y - static_cast<int>(tiling.segment_height.remainder(y));
    }
    __device__ __forceinline__ int group_of(int y) const {
        return is_chained ? 0 : static_cast<int>(tiling.items.quotient(y));
    }
};

template <class Op, Kind Tiles>
__global__ void __launch_bounds__(max_block, 1) // or the compiler trades speed for registers
    scan_tiles(Arrays<Op> arrays, const __grid_constant__ Tiling tiling,
               const __grid_constant__ View view) {
    constexpr bool one_column = Tiles == Kind::chained_column;
    const Ticket ticket = start_tile<Tiles>(arrays, tiling, view);
    const Tile tile = tile_at<one_column>(ticket.tile, tiling);
    const Slice<Op, Tiles> slice = {tiling, tile,
                                    load_tile<one_column>(arrays.input, view, tile, tiling)};
    if constexpr (Tiles == Kind::segments) {
        wait_for_tiles();
        slice.write(arrays.results,
                    tiling.groups > 1 ? slice.scan_totals().before : Op::identity());
    } else {
        const Tree<Op> tree = slice.tree(arrays.scratch, ticket.epoch);
        const bool has_node = tile.position + 1 < static_cast<unsigned>(tiling.chain_length);
        const bool publishes =
            has_node && slice.has_column && slice.group == 0 && slice.column >= tile.halo;
        const int full = has_node ? tree.full_digit_bits() : 0;
        if (publishes) {
            prefetch_line(&tree.own_node()); // or its readers would wait for the rest of the sector
        }
        wait_for_tiles();
        const auto scanned = slice.scan_totals();
        // A node waits only for the tiles that it covers.
        const auto children_total = tree.look_back(0, full);
        if (publishes) {
            tree.own_node().publish(Op::combine(children_total, scanned.total), ticket.epoch);
        }
        const auto earlier_tiles = [&] {
            return Op::combine(tree.look_back(full, 32), children_total);
        };
        if constexpr (one_column) {
            slice.write_column(arrays.results, scanned.before, earlier_tiles);
        } else {
            slice.write(arrays.results, Op::combine(earlier_tiles(), scanned.before));
        }
    }
}

} // namespace rb::onepass::scans
