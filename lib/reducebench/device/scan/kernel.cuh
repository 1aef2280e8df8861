// The scans' kernel. A block copies one tile to shared memory, where each
// thread takes some rows of one column. It totals them, learns the total of all that comes before
// them, and then goes over them again to write their prefixes.
#pragma once

#include <reducebench/device/scan/store.cuh>

namespace rb::onepass::scans {

// Visits `count` elements down a column. It loads several first, as a visit may store over them.
template <class T, int Batch, class Visit>
__device__ __forceinline__ void walk(const unsigned char *at, int pitch, int count, Visit visit) {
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

// One thread's running prefix. Its own elements are added up apart, which rounds less.
template <class Op, bool Restarts>
struct Prefix {
    using State = typename Op::State;
    State before;
    int64_t origin; // the index of position 0
    int position;
    int period;
    State own = Op::identity();

    __device__ __forceinline__ State next(typename Op::Input element) {
        if (Restarts && position == period) {
            position = 0;
            before = own = Op::identity();
        }
        own = Op::combine(own, Op::lift(element, origin + position++));
        return Op::combine(before, own);
    }
};

// The first wave of links all start at once. Left so, they would load together, and memory would
// idle while they all waited for each other. So each holds back until memory is ready for it.
__device__ __forceinline__ void await_turn(unsigned tile, const Tiling &tiling) {
    if (tile > tiling.early_tiles && tile < tiling.first_wave) {
        const int64_t until =
            clock64() + int64_t{tile - tiling.early_tiles} * tiling.cycles_per_tile;
        while (clock64() < until) {
            __nanosleep(100);
        }
    }
}

// Memory would idle while the previous kernel ends, and while a later wave's tickets are drawn.
// Tickets roughly follow block numbers, so some block soon wants the tile with this one's number.
template <Kind Tiles, class Op>
__device__ __forceinline__ Ticket start_tile(const Arrays<Op> &arrays, const Tiling &tiling,
                                             const View &view) {
    const bool is_later = tiling.first_wave != 0 && blockIdx.x >= tiling.first_wave;
    if (threadIdx.x == 0 && view.rank == 0 && tiling.strips.value == 1 &&
        (blockIdx.x < tiling.early_tiles || is_later)) {
        const Tile likely = tile_numbered<Tiles == Kind::column_links>(blockIdx.x, tiling);
        prefetch_elements(arrays.input + likely.first, likely.rows * likely.columns);
    }
    grid_dependency_sync();
    if constexpr (Tiles == Kind::segments) {
        return {blockIdx.x, 0};
    } else {
        __shared__ Ticket drawn;
        if (threadIdx.x == 0) {
            drawn = next_tile(static_cast<Word *>(arrays.scratch));
            await_turn(drawn.tile, tiling);
        }
        __syncthreads();
        return drawn;
    }
}

// One thread's rows of one column of a tile. The whole block calls the methods.
template <class Op, Kind Tiles>
struct Share {
    using T = typename Op::Input;
    using State = typename Op::State;
    static constexpr bool is_link = Tiles != Kind::segments;
    static constexpr bool one_column = Tiles == Kind::column_links;
    static constexpr int batch = one_column && sizeof(State) <= 4 ? 8 : 4;
    using Running = Prefix<Op, !is_link>;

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
    int end = has_column ? min(begin + items, tile.rows) : 0;
    int64_t origin = int64_t{tile.link} * tiling.tile_rows;

    __device__ __forceinline__ ColumnScan<Op> column_scan() const {
        return {reinterpret_cast<State *>(tile_memory()), columns, tiling.groups, group, column};
    }

    __device__ __forceinline__ Tree<Op> tree(void *scratch, unsigned call) const {
        auto *nodes = reinterpret_cast<Node<State> *>(static_cast<char *>(scratch) + ticket_bytes);
        nodes = has_column ? nodes + tile.first_scan + column : nullptr;
        return {column_scan(), nodes, tiling.scans, tiling.digit_bits, tile.link, call};
    }

    // Totals the rows backwards, because segments may all start in one bank.
    __device__ __forceinline__ Scanned<State> scan_totals() const {
        const int last_segment = segment_of(begin + items - 1);
        int64_t index = origin + (end - last_segment);
        State own = Op::identity();
        walk<T, batch>(at(end - 1, column), -pitch, end - max(begin, last_segment),
                       [&](T element) { own = Op::combine(Op::lift(element, --index), own); });
        return column_scan()(own, group_of(segment_of(begin)), group_of(last_segment));
    }

    // One column needs the earlier links only as it stores, and their posts come meanwhile.
    template <class Collect>
    __device__ __forceinline__ void write_column(Results<typename Op::Output> results, State prefix,
                                                 Collect earlier_links) const {
        State *to = reinterpret_cast<State *>(prefixes()) + begin;
        int64_t index = origin + begin;
        walk<T, batch>(at(begin, 0), pitch, end - begin, [&](T element) {
            prefix = Op::combine(prefix, Op::lift(element, index++));
            *to++ = prefix;
        });
        const State carry = earlier_links();
        __syncthreads();
        store_stretch<Op>(results, tile.first, reinterpret_cast<State *>(prefixes()), tile.rows,
                          [&](State local) { return Op::combine(carry, local); });
    }

    // A tile of whole segments may have more columns than the block has threads.
    __device__ __forceinline__ void write(Results<typename Op::Output> results,
                                          State before) const {
#pragma unroll 1
        for (int its = column; its < tile.columns; its += static_cast<int>(blockDim.x)) {
            const Running prefix = {before, origin, begin - segment_of(begin),
                                    static_cast<int>(tiling.period.value)};
            if (tiling.stages_prefixes) {
                stage(its, prefix);
            } else {
                store(results, its, prefix);
            }
        }
        if (!tiling.stages_prefixes) {
            return;
        }
        __syncthreads();
        if (prefix_bytes<Op> != 0 || tiling.strips.value == 1) {
            store_stretch<Op>(results, tile.first, reinterpret_cast<State *>(prefixes()),
                              tile.rows * columns, [](State prefix) { return prefix; });
        } else {
            store_strip<Op>(results, prefixes(), tile, tiling, group, column);
        }
    }

    __device__ __forceinline__ void stage(int its, Running prefix) const {
        const int step = prefix_bytes<Op> == 0 ? pitch : columns * prefix_bytes<Op>;
        unsigned char *to = prefixes() + begin * step + its * sizeof(State);
        walk<T, batch>(at(begin, its), pitch, end - begin, [&](T element) {
            *reinterpret_cast<State *>(to) = prefix.next(element);
            to += step;
        });
    }

    // With a halo, only prefixes that can't be staged come this way.
    __device__ __forceinline__ void store(Results<typename Op::Output> results, int its,
                                          Running prefix) const {
        int64_t first = tile.first + begin * tiling.matrix.width;
        walk<T, batch>(at(begin, its), pitch, end - begin, [&](T element) {
            const State state = prefix.next(element);
            const auto slot = static_cast<unsigned>(its - window_start(first, tile, tiling));
            if (prefix_bytes<Op> == 0 || slot < static_cast<unsigned>(tiling.strip_width)) {
                store_prefix<Op>(results, first + its, state);
            }
            first += tiling.matrix.width;
        });
    }

    __device__ __forceinline__ const unsigned char *at(int row, int its) const {
        return elements + row * pitch + its * sizeof(T);
    }
    __device__ __forceinline__ unsigned char *prefixes() const {
        return prefix_bytes<Op> == 0 ? elements : tile_memory() + tiling.prefixes_at;
    }
    __device__ __forceinline__ int segment_of(int row) const {
        return is_link ? 0 : row - static_cast<int>(tiling.period.remainder(row));
    }
    __device__ __forceinline__ int group_of(int row) const {
        return is_link ? 0 : static_cast<int>(tiling.items.quotient(row));
    }
};

template <class Op, Kind Tiles>
__global__ void __launch_bounds__(max_block, 1) // or the compiler trades speed for registers
    scan_tiles(Arrays<Op> arrays, const __grid_constant__ Tiling tiling,
               const __grid_constant__ View view) {
    constexpr bool one_column = Tiles == Kind::column_links;
    const Ticket ticket = start_tile<Tiles>(arrays, tiling, view);
    const Tile tile = tile_numbered<one_column>(ticket.tile, tiling);
    const Share<Op, Tiles> share = {tiling, tile,
                                    request<one_column>(arrays.input, view, tile, tiling)};
    if constexpr (Tiles == Kind::segments) {
        wait_for_tiles();
        share.write(arrays.results,
                    tiling.groups > 1 ? share.scan_totals().before : Op::identity());
    } else {
        const Tree<Op> tree = share.tree(arrays.scratch, ticket.call);
        const bool has_node = tile.link + 1 < static_cast<unsigned>(tiling.links);
        const bool posts =
            has_node && share.has_column && share.group == 0 && share.column >= tile.halo;
        const int closed = has_node ? tree.closed_bits() : 0;
        if (posts) {
            prefetch_line(&tree.own()); // or its readers would wait for the rest of the sector
        }
        wait_for_tiles();
        const auto scanned = share.scan_totals();
        // A node waits only for the links that it covers.
        const auto covered = tree.collect(0, closed);
        if (posts) {
            tree.own().post(Op::combine(covered, scanned.total), ticket.call);
        }
        const auto earlier_links = [&] { return Op::combine(tree.collect(closed, 32), covered); };
        if constexpr (one_column) {
            share.write_column(arrays.results, scanned.before, earlier_links);
        } else {
            share.write(arrays.results, Op::combine(earlier_links(), scanned.before));
        }
    }
}

} // namespace rb::onepass::scans
