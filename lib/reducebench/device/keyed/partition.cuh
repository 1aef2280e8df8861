// More bins than a table holds. One kernel groups each tile of the input by partition, where the
// tile lies, so it needs no counts beforehand. A second adds each partition's records in a table.
#pragma once

#include <reducebench/device/keyed/offsets.cuh>
#include <reducebench/device/keyed/partials.cuh>
#include <reducebench/device/keyed/reader.cuh>
#include <reducebench/device/scratch.cuh>

namespace rb::onepass::keyed {

// As many as a thread's registers hold.
template <class K>
constexpr int partition_batches = sizeof(typename K::Term) <= 4 ? 4 : 16 / sizeof(typename K::Term);

template <class K>
constexpr int quads_in_flight =
    std::clamp<int>(tuning::record_bytes / (4 * sizeof(typename K::Record)), 1, 4);

// One partition's quads in one tile.
struct alignas(4) Segment {
    uint16_t begin, length;
};

// One partition's segments in a group of tiles lie together, since one thread reads them.
__device__ __forceinline__ int64_t segment_index(const PartitionPlan &plan, unsigned tile,
                                                 unsigned partition) {
    return (int64_t{tile / tuning::tile_group} * plan.partitions + partition) * tuning::tile_group +
           tile % tuning::tile_group;
}

// A record is a term, and its slot: the number of its result within the partition.
template <class K>
struct Partitioned {
    unsigned *totals;                     // quads of each partition
    Segment *segments;                    // see segment_index()
    Pack<uint16_t, 4> *slots;             // [tiles][tile_quads]
    Pack<typename K::Record, 4> *records; // the same
    Span *spans;                          // the blocks that share each partition
    typename K::Term *heads, *tails;
};

template <class K, class Key>
__global__ void __launch_bounds__(tuning::partition_block, 2)
    partition_tiles(const typename K::Input *values, const Key *keys, Keyed shape,
                    unsigned first_bin, unsigned bins, PartitionPlan plan, Partitioned<K> to) {
    using Record = typename K::Record;
    constexpr int Batches = partition_batches<K>;
    auto *cursors = reinterpret_cast<unsigned *>(keyed_shared);
    auto *slots = reinterpret_cast<uint16_t *>(cursors + tuning::partition_block);
    auto *records = reinterpret_cast<Record *>(slots + 4 * plan.tile_quads);

    const auto width = static_cast<unsigned>(shape.width);
    const unsigned column = threadIdx.x % width;
    const Reader<K, Key, 4, Batches> reader(values, keys, shape, plan.tiles, width, width,
                                            first_bin, bins);
    const unsigned own_bins = 4 * (threadIdx.x / width) < plan.tiles.batch_positions ? bins : 0;
    // From the end, which whatever wrote the input has left in L2.
    const unsigned tile = plan.tiles.count - 1 - blockIdx.x;
    cursors[threadIdx.x] = 0;
    grid_dependency_sync();
    Batch<K, 4> batches[Batches];
    reader.load(tile, batches);
    reader.join_equal_keys(batches);
    const auto for_each_element = [&](auto take) {
#pragma unroll
        for (const Batch<K, 4> &batch : batches) {
#pragma unroll
            for (int i = 0; i < 4; i++) {
                if (batch.bins[i] < own_bins) {
                    take(batch.bins[i] * width + column, batch.terms[i]);
                }
            }
        }
    };
    __syncthreads();
    for_each_element(
        [&](unsigned result, auto) { atomicAdd(cursors + (result >> plan.shift), 1); });
    __syncthreads();

    // Thread p lays out partition p.
    const unsigned count = cursors[threadIdx.x];
    const unsigned quads = (count + 3) / 4;
    const auto [before, total] = scan_counts(quads);
    cursors[threadIdx.x] = 4 * before;
    for (unsigned padding = count; padding < 4 * quads; padding++) {
        slots[4 * before + padding] = UINT16_MAX;
    }
    if (threadIdx.x < plan.partitions) {
        Segment *own = to.segments + segment_index(plan, tile, threadIdx.x);
        *own = {static_cast<uint16_t>(before), static_cast<uint16_t>(quads)};
        for (unsigned i = 1; blockIdx.x == 0 && (tile + i) % tuning::tile_group != 0; i++) {
            own[i] = {}; // the last group's missing tiles
        }
    }
    if (quads != 0) {
        atomicAdd(to.totals + threadIdx.x, quads);
    }
    __syncthreads();

    // The order within a partition varies from call to call, which a table does not show.
    for_each_element([&](unsigned result, typename K::Term term) {
        const unsigned at = atomicAdd(cursors + (result >> plan.shift), 1);
        slots[at] = result & ((1 << plan.shift) - 1);
        records[at] = static_cast<Record>(term);
    });
    __syncthreads();
    const int64_t first = int64_t{tile} * plan.tile_quads;
    for (unsigned quad = threadIdx.x; quad < total; quad += tuning::partition_block) {
        to.slots[first + quad] = load_pack<4>(slots + 4 * quad);
        to.records[first + quad] = load_pack<4>(records + 4 * quad);
    }
}

// The segments that are not empty, as if they lay end to end, so that warps can take equal shares
// whatever their lengths.
struct SegmentList {
    struct alignas(8) Listed {
        unsigned end;
        unsigned origin; // what turns a place in the list into one in memory
    } segments[list_segments];
    unsigned partition_ends[tuning::partition_block];
};
static_assert(sizeof(SegmentList) == segment_list_bytes);

// The first of the rising numbers end(0) to end(last) that is above x, or else `last`.
template <int Most, class End>
__device__ __forceinline__ unsigned first_above(unsigned x, unsigned last, End end) {
    unsigned at = 0;
#pragma unroll
    for (int half = Most / 2; half > 0; half /= 2) {
        at += at + half <= last && end(at + half - 1) <= x ? half : 0;
    }
    return at;
}

// Every thread calls this, to add the `total` quads of a list that ends with segment `last`.
template <class K>
__device__ __forceinline__ void add_segments(Table<K> &table, const SegmentList &list,
                                             unsigned last, unsigned total,
                                             const Partitioned<K> &from, bool seeks_hot_key) {
    constexpr int Quads = quads_in_flight<K>;
    const unsigned share = (total + tuning::list_block - 1) / tuning::list_block * warp_size;
    // The shuffle tells the compiler that the lanes agree, which spares it code for if they don't.
    const unsigned begin = __shfl_sync(full_warp, threadIdx.x / warp_size * share, 0);
    const unsigned end = min(total, begin + share);
    unsigned index = first_above<list_segments>(min(begin + lane_id(), end - 1), last,
                                                [&](unsigned i) { return list.segments[i].end; });
    auto segment = list.segments[index];

    // Lanes past the end load the last quad again.
    unsigned quads[Quads];
    const auto locate = [&](unsigned first) {
#pragma unroll
        for (int q = 0; q < Quads; q++) {
            const unsigned at = min(first + q * warp_size + lane_id(), end - 1);
            while (segment.end <= at) {
                segment = list.segments[++index];
            }
            quads[q] = segment.origin + at;
        }
    };
    Pack<uint16_t, 4> slots[Quads];
    Pack<typename K::Record, 4> records[Quads];
    const auto load = [&] {
#pragma unroll
        for (int q = 0; q < Quads; q++) {
            slots[q] = stream_pack<4>(reinterpret_cast<const uint16_t *>(from.slots + quads[q]));
            records[q] = stream_pack<4>(
                reinterpret_cast<const typename K::Record *>(from.records + quads[q]));
        }
    };
    locate(begin);
    load();
    if (seeks_hot_key) {
        table.choose_hot(slots[0][0]);
    }
    // A thread loads its next quads before it adds these.
    for (unsigned first = begin; first < end; first += Quads * warp_size) {
        locate(first + Quads * warp_size);
        Pack<uint16_t, 4> own_slots[Quads];
        Pack<typename K::Record, 4> own_records[Quads];
#pragma unroll
        for (int q = 0; q < Quads; q++) {
            const bool exists = first + q * warp_size + lane_id() < end;
            own_slots[q] = exists ? slots[q] : Pack<uint16_t, 4>{{UINT32_MAX, UINT32_MAX}};
            own_records[q] = records[q];
        }
        if (first + Quads * warp_size < end) {
            load();
        }
#pragma unroll
        for (int q = 0; q < Quads && first + q * warp_size < end; q++) {
            Batch<K, 4> batch;
#pragma unroll
            for (int i = 0; i < 4; i++) {
                batch.bins[i] = own_slots[q][i];
                batch.terms[i] = own_records[q][i];
            }
            table.add(batch);
        }
    }
}

// Every thread calls this, to add a partition's segments in some of the shuffled groups.
template <class K>
__device__ __forceinline__ void add_tiles(Table<K> &table, SegmentList &list, unsigned partition,
                                          unsigned first, unsigned last, const PartitionPlan &plan,
                                          const Partitioned<K> &from) {
    constexpr int Tiles = tuning::tile_group;
    auto group =
        static_cast<unsigned>(uint64_t{first + threadIdx.x} * plan.group_stride % plan.groups);
    const auto load = [&] {
        return load_pack<Tiles>(from.segments + segment_index(plan, group * Tiles, partition));
    };
    bool seeks_hot_key = true;
    for (auto next = load(); first < last; first += tuning::list_block) {
        const unsigned tile = group * Tiles;
        Segment own[Tiles];
        unsigned quads = 0;
        unsigned count = 0;
#pragma unroll
        for (int i = 0; i < Tiles; i++) {
            own[i] = first + threadIdx.x < last ? next[i] : Segment{};
            quads += own[i].length;
            count += own[i].length != 0 ? 1 : 0;
        }
        group += plan.list_stride;
        group -= group >= plan.groups ? plan.groups : 0;
        if (first + tuning::list_block < last) {
            next = load();
        }
        auto [before, total] = scan_counts(quads);
        __syncthreads();
        auto [index, listed] = scan_counts(count);
#pragma unroll
        for (int i = 0; i < Tiles; i++) {
            if (own[i].length != 0) {
                list.segments[index++] = {before + own[i].length,
                                          (tile + i) * plan.tile_quads + own[i].begin - before};
                before += own[i].length;
            }
        }
        __syncthreads();
        if (total != 0) {
            const bool is_long = total >= tuning::hot_steps * tuning::list_block;
            add_segments(table, list, listed - 1, total, from, seeks_hot_key && is_long);
            seeks_hot_key &= !is_long;
        }
    }
}

// The partitions' work is laid end to end, and each block takes an equal share of it, so a hot
// partition gets many blocks.
template <class K>
__global__ void __launch_bounds__(tuning::list_block, 1)
    add_partitions(const typename K::Input *values, typename K::Output *output, Keyed shape,
                   unsigned results, PartitionPlan plan, Partitioned<K> from) {
    auto &list = *reinterpret_cast<SegmentList *>(keyed_shared);
    const unsigned size = 1 << plan.shift;
    grid_dependency_sync();
    const typename K::Term sample =
        sample_term<K>(values, shape, static_cast<unsigned>(shape.width));

    const unsigned partitions = (results + size - 1) >> plan.shift;
    const bool exists = threadIdx.x < partitions;
    unsigned work = exists ? from.totals[threadIdx.x] + plan.overhead : 0;
    auto [before, total] = scan_counts(work);
    unsigned share = (total + gridDim.x - 1) / gridDim.x;
    // Where partitions are about equal, shares end where they do, which saves each block a table.
    const unsigned each = (partitions + gridDim.x - 1) / gridDim.x;
    const unsigned sharers = max(1, gridDim.x / partitions);
    if (const unsigned most = (share + plan.overhead) / each * sharers;
        __syncthreads_and(work <= most)) {
        work = exists ? most : 0;
        before = min(threadIdx.x, partitions) * most;
        total = partitions * most;
        share = most / sharers * each;
    }
    if (threadIdx.x < tuning::partition_block) {
        list.partition_ends[threadIdx.x] = before + work;
    }
    if (exists && blockIdx.x == 0) {
        from.spans[threadIdx.x] = {before / share, (before + work - 1) / share};
    }
    __syncthreads();

    const unsigned stop = min(total, (blockIdx.x + 1) * share);
    for (unsigned at = blockIdx.x * share; at < stop;) {
        const unsigned partition = first_above<tuning::partition_block>(
            at, partitions - 1, [&](unsigned i) { return list.partition_ends[i]; });
        const unsigned begin = partition == 0 ? 0 : list.partition_ends[partition - 1];
        const unsigned end = list.partition_ends[partition];
        const auto group_at = [&](unsigned place) {
            return static_cast<unsigned>(uint64_t{place - begin} * plan.groups / (end - begin));
        };
        const unsigned first = group_at(at);
        const unsigned last = group_at(min(end, stop));
        typename K::Term *partials = at > begin   ? from.heads + (blockIdx.x - 1) * size
                                     : end > stop ? from.tails + blockIdx.x * size
                                                  : nullptr;
        const int terms_log = 34 - __clz(static_cast<int>(end - begin));
        Table<K> table(reinterpret_cast<unsigned *>(&list + 1), plan.table,
                       min(size, results - partition * size), 1, terms_log, [=] { return sample; });
        table.reduce([&] { add_tiles(table, list, partition, first, last, plan, from); },
                     [](unsigned result) { return int64_t{result}; }, partials,
                     output + partition * size);
        at = end;
    }
}

template <class K>
__global__ void __launch_bounds__(tuning::combine_threads)
    combine_partitions(typename K::Output *output, unsigned results, int shift,
                       Partitioned<K> from) {
    grid_dependency_sync();
    for (unsigned result = thread_in_grid(); result < results; result += threads_in_grid()) {
        const Span span = from.spans[result >> shift];
        const unsigned at = (span.first << shift) + (result & ((1 << shift) - 1));
        if (span.first != span.last) {
            output[result] = K::finish(combine_terms<K>(from.tails + at, from.heads + at,
                                                        1 << shift, span.last - span.first));
        }
    }
}

template <class K, class Key>
cudaError_t launch_partition(char *scratch, const typename K::Input *values, const Key *keys,
                             typename K::Output *output, const Keyed &shape,
                             const PartitionPlan &plan, cudaStream_t stream) {
    using Record = typename K::Record;
    const Partitioned<K> arrays = {reinterpret_cast<unsigned *>(scratch + plan.totals),
                                   reinterpret_cast<Segment *>(scratch + plan.segments),
                                   reinterpret_cast<Pack<uint16_t, 4> *>(scratch + plan.slots),
                                   reinterpret_cast<Pack<Record, 4> *>(scratch + plan.records),
                                   reinterpret_cast<Span *>(scratch + plan.spans),
                                   reinterpret_cast<typename K::Term *>(scratch + plan.heads),
                                   reinterpret_cast<typename K::Term *>(scratch + plan.tails)};
    const size_t tile_bytes =
        4 * (tuning::partition_block + plan.tile_quads * (2 + sizeof(Record)));
    const auto pass = [&](const typename K::Input *from, typename K::Output *to, unsigned first_bin,
                          unsigned bins) {
        const auto results = static_cast<unsigned>(bins * shape.width);
        if (const cudaError_t error = launch_overlapped<rb::detail::write_zeros<unsigned>>(
                1, tuning::partition_block, 0, stream, arrays.totals, int64_t{plan.partitions})) {
            return error;
        }
        if (const cudaError_t error = launch_overlapped<partition_tiles<K, Key>>(
                static_cast<int>(plan.tiles.count), tuning::partition_block, tile_bytes, stream,
                from, keys, shape, first_bin, bins, plan, arrays)) {
            return error;
        }
        if (const cudaError_t error = launch_overlapped<add_partitions<K>>(
                plan.blocks, tuning::list_block, segment_list_bytes + plan.table.bytes(), stream,
                from, to, shape, results, plan, arrays)) {
            return error;
        }
        const int blocks = std::min(grid_for(results, tuning::combine_threads),
                                    plan.blocks * tuning::combine_blocks);
        return launch_overlapped<combine_partitions<K>>(blocks, tuning::combine_threads, 0, stream,
                                                        to, results, plan.shift, arrays);
    };
    for (int64_t outer = 0; outer < shape.outer; outer++) {
        for (int64_t bin = 0; bin < shape.bins; bin += plan.pass_bins) {
            if (const cudaError_t error = pass(
                    values + outer * shape.outer_stride,
                    output + (outer * shape.bins + bin) * shape.width, static_cast<unsigned>(bin),
                    static_cast<unsigned>(std::min(plan.pass_bins, shape.bins - bin)))) {
                return error;
            }
        }
    }
    return cudaSuccess;
}

} // namespace rb::onepass::keyed
