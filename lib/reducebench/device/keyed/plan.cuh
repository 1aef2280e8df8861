// Which method reduces a shape by key, and how it is cut into blocks. A plan never depends on the
// keys, so the host need not see them.
//
//   direct      each block adds its elements into a table of bins in shared memory
//   partition   elements are first grouped by their bin's high bits, so that a table holds a group
//   gather      the keys alone are sorted, and each bin's rows are then read where they lie
//   scatter     each element is added to its result in global memory
#pragma once

#include <cmath>
#include <numeric>
#include <reducebench/device/keyed/shape.cuh>
#include <reducebench/device/keyed/tuning.cuh>
#include <reducebench/device/launch_shape.cuh>
#include <reducebench/thread/vector.cuh>
#include <reducebench/warp/reduce.cuh>

namespace rb::onepass::keyed {

enum class Method { fastest, direct, partition, gather, scatter };

// What a plan needs to know of the operator, the types and the GPU.
struct Sizes {
    int value_bytes; // 0 for a histogram
    int key_bytes;
    int output_bytes;
    int term_bytes;
    int record_bytes;
    int min_words; // of a bin in shared memory; 0 if the operator can't be added there
    int max_words;
    int direct_batch;   // positions that follow one another
    int direct_batches; // that a thread takes in one step
    int partition_batches;
    int vector;     // columns that a thread can gather with one load
    int word_count; // of a result in global memory
    int word_bytes;
    bool is_scaled;
    bool word_is_output;
    int processors;
    int shared_bytes;
};

constexpr double never = INFINITY;

inline int log2_up(int64_t count) {
    int log = 0;
    while (int64_t{1} << log < count) {
        log++;
    }
    return log;
}

inline int log2_down(int64_t count) {
    return log2_up(count + 1) - 1;
}

inline int64_t round_up(int64_t count, int64_t multiple) {
    return divide_up(count, multiple) * multiple;
}

inline double times(int64_t count, double ns) {
    return static_cast<double>(count) * ns;
}

// Hands out aligned pieces of the scratch, as offsets.
struct ScratchLayout {
    size_t bytes = 0;

    size_t take(int64_t size) {
        const size_t offset = bytes;
        bytes += round_up(size, 256);
        return offset;
    }
};

// How a block reads the positions. In a batch, each row of its threads takes a few.
struct Steps {
    unsigned batch_positions = 0;
    unsigned count = 0;
    unsigned whole = 0; // all but a short last one

    Steps() = default;
    Steps(int64_t positions, int64_t batch, int batches)
        : batch_positions(static_cast<unsigned>(batch)),
          count(static_cast<unsigned>(divide_up(positions, batch * batches))),
          whole(static_cast<unsigned>(positions / (batch * batches))) {}
};

// A table has a cell for each copy of each result, and then a spare one for each lane. Word w of
// cell c is at w * plane + c, so all words of a cell are in one bank.
struct TableLayout {
    int results = 0;
    int copies = 1;
    int words = 0;
    int plane = 0;

    static int capacity(int bytes, int words) { return bytes / 4 / words - 2 * warp_size; }

    TableLayout() = default;
    // Room to spare goes to longer sums, and then to copies, if the elements pay for clearing it.
    TableLayout(int count, int max_copies, int64_t elements, int room, const Sizes &sizes)
        : results(count) {
        const int64_t affordable =
            std::min<int64_t>(room / 4, elements / tuning::elements_per_word);
        const auto plane_for = [](int cells) { return round_up(cells + warp_size, warp_size); };
        words = static_cast<int>(
            std::clamp<int64_t>(affordable / plane_for(results), sizes.min_words, sizes.max_words));
        while (2 * copies <= max_copies && words * plane_for(2 * copies * results) <= affordable) {
            copies *= 2;
        }
        plane = static_cast<int>(plane_for(copies * results));
    }

    int bytes() const { return 4 * words * plane; }
    double ns() const { return words * plane * tuning::word_ns + results * tuning::result_ns; }
};

// A block takes a tile of the columns and a range of the bins, in every `splits`th step of the
// positions. Each range reads all the elements again, which L2 mostly serves.
struct DirectPlan {
    int tile = 1;
    int range = 1;
    unsigned tiles = 1, ranges = 1, splits = 1;
    Steps steps;
    int block = 0;
    int64_t blocks = 0;
    int terms_log = 0; // no cell gets more than 2^terms_log terms
    bool seeks_hot_key = false;
    TableLayout table;
    size_t scratch_bytes = 0;
    double ns = never;
};

namespace direct {

// The widest tile whose bins fit, but narrower where that finds work for idle multiprocessors.
inline int64_t choose_tile(const Keyed &shape, const Sizes &sizes, int capacity) {
    const int element = std::max(1, sizes.value_bytes);
    int64_t tile = std::min<int64_t>(shape.width, tuning::max_tile);
    const auto should_narrow = [&] {
        const bool is_idle = 2 * shape.outer * divide_up(shape.width, tile) <= sizes.processors;
        return (tile * shape.bins > capacity && tile * element > sector_bytes) ||
               (is_idle && tile * element > line_bytes);
    };
    while (should_narrow()) {
        tile = int64_t{1} << (log2_up(tile) - 1);
    }
    return tile;
}

inline DirectPlan cut(const Keyed &shape, const Sizes &sizes, int64_t tile, int64_t ranges,
                      bool may_split) {
    DirectPlan plan;
    const int64_t range = divide_up(shape.bins, ranges);
    ranges = divide_up(shape.bins, range);
    const int64_t tiles = divide_up(shape.width, tile);
    const int64_t tables = shape.outer * tiles * ranges;
    const int items = sizes.direct_batch * sizes.direct_batches;
    const int64_t worthwhile =
        std::min({sizes.processors / tables,
                  divide_up(shape.positions, int64_t{tuning::min_table_block} / tile * items),
                  shape.positions / (range * tuning::elements_per_cell)});
    // A table counts in 32 bits.
    int64_t splits =
        std::max(may_split ? worthwhile : 1, blocks_to_cover(shape.positions, int64_t{1} << 30));
    // Each warp has a fixed cost, so a block has no more than its elements or its table can use.
    const int64_t threads = std::max(divide_up(shape.positions, splits * items) * tile,
                                     range * tile / tuning::cells_per_thread);
    plan.block =
        1 << log2_up(std::clamp<int64_t>(threads, tuning::min_table_block, tuning::table_block));
    const int64_t step = plan.block / tile * items;
    plan.steps = {shape.positions, step / sizes.direct_batches, sizes.direct_batches};
    splits = std::min(splits, blocks_to_cover(shape.positions, step));
    plan.blocks = tables * splits;
    if (std::max(plan.blocks, shape.positions / step) >= INT32_MAX) {
        return plan;
    }
    plan.tile = static_cast<int>(tile);
    plan.range = static_cast<int>(range);
    plan.tiles = static_cast<unsigned>(tiles);
    plan.ranges = static_cast<unsigned>(ranges);
    plan.splits = static_cast<unsigned>(splits);
    const int64_t own_steps = divide_up(plan.steps.count, splits);
    const int64_t positions = std::min(shape.positions, own_steps * step);
    plan.terms_log = log2_up(positions);
    plan.table = {plan.range * plan.tile, warp_size / plan.tile, positions * tile,
                  sizes.shared_bytes, sizes};
    plan.seeks_hot_key = tile == 1 && sizes.value_bytes != 0 && own_steps >= tuning::hot_steps &&
                         plan.table.copies < tuning::hot_copies;
    const int64_t outputs = shape.outer * shape.bins * shape.width;
    plan.scratch_bytes = splits > 1 ? splits * outputs * sizes.term_bytes : 0;

    const double add_ns =
        sizes.value_bytes != 0 ? tuning::add_ns * sizes.min_words : tuning::count_ns;
    const int64_t block_bytes = positions * (tile * sizes.value_bytes + sizes.key_bytes);
    const double block_ns =
        std::max(times(positions * tile, add_ns), times(block_bytes, tuning::cache_ns)) +
        plan.table.ns();
    const int64_t bytes = plan.blocks / ranges * block_bytes + outputs * sizes.output_bytes;
    plan.ns = tuning::direct_ns + (splits > 1 ? tuning::combine_ns : 0) +
              std::max(times(divide_up(plan.blocks, sizes.processors), block_ns),
                       times(bytes, tuning::memory_ns) / sizes.processors) +
              times(static_cast<int64_t>(plan.scratch_bytes), tuning::cache_ns) / sizes.processors;
    return plan;
}

} // namespace direct

// Blocks either share the positions, or, which saves a launch, have fewer bins each.
inline DirectPlan plan_direct(const Keyed &shape, const Sizes &sizes) {
    if (sizes.min_words == 0) {
        return {};
    }
    const int capacity = TableLayout::capacity(sizes.shared_bytes, sizes.min_words);
    const int64_t tile = direct::choose_tile(shape, sizes, capacity);
    const int64_t fewest = divide_up(shape.bins, capacity / tile);
    const int64_t most = std::min({sizes.processors / (shape.outer * divide_up(shape.width, tile)),
                                   shape.bins * tile / tuning::min_range_cells, shape.bins});
    const DirectPlan split = direct::cut(shape, sizes, tile, fewest, true);
    const DirectPlan whole = direct::cut(shape, sizes, tile, std::max(fewest, most), false);
    return whole.ns <= split.ns ? whole : split;
}

// Shared memory that the second kernel needs beside its table.
constexpr int list_segments = tuning::list_block * tuning::tile_group;
constexpr int segment_list_bytes = 4 * (2 * list_segments + tuning::partition_block);

// Results are numbered bin * width + column, and a partition is 2^shift of them. Each tile of the
// input becomes records, grouped by partition and padded to fours, which are called quads.
struct PartitionPlan {
    int shift = 0;
    int partitions = 0;
    int64_t pass_bins = 0; // more bins than this take several passes, as does each outer index
    Steps tiles;
    unsigned tile_quads = 0;   // room for a tile's records
    unsigned groups = 0;       // of tiles
    unsigned group_stride = 1; // shuffles them, so that any stretch is a fair sample
    unsigned list_stride = 0;  // the same for a list's worth of them
    unsigned overhead = 0;     // what an empty partition costs, in quads
    int blocks = 0;
    TableLayout table;
    size_t totals = 0, spans = 0, segments = 0, slots = 0, records = 0, heads = 0, tails = 0;
    size_t scratch_bytes = 0;
    double ns = never;
};

inline PartitionPlan plan_partition(const Keyed &shape, const Sizes &sizes) {
    PartitionPlan plan;
    const int64_t n = shape.positions * shape.width;
    if (sizes.min_words == 0 || shape.width > tuning::max_tile || n == 0 || n > UINT32_MAX) {
        return plan;
    }
    const int room = sizes.shared_bytes - segment_list_bytes;
    const int64_t results = shape.bins * shape.width;
    // A result's number within its partition has 16 bits, and their last value marks padding.
    const int max_shift = std::min(15, log2_down(TableLayout::capacity(room, sizes.min_words)));
    plan.shift = std::clamp(log2_up(divide_up(results, tuning::min_partitions)),
                            log2_up(tuning::max_tile), max_shift);
    const int size = 1 << plan.shift;
    const int tile = tuning::partition_block * 4 * sizes.partition_batches;
    const int record_room =
        (sizes.shared_bytes - 4 * tuning::partition_block) / (sizes.record_bytes + 2);
    const int max_partitions = std::min(tuning::partition_block, (record_room - tile - 64) / 3);
    const int64_t passes = divide_up(shape.bins, int64_t{max_partitions} * size / shape.width);
    plan.pass_bins = divide_up(shape.bins, passes);
    plan.partitions = static_cast<int>(divide_up(plan.pass_bins * shape.width, size));
    plan.tiles = {shape.positions, tuning::partition_block / shape.width * 4,
                  sizes.partition_batches};
    const int64_t tiles = plan.tiles.count;
    plan.tile_quads = static_cast<unsigned>(round_up(tile + 3 * plan.partitions, 64) / 4);
    plan.groups = static_cast<unsigned>(divide_up(tiles, tuning::tile_group));
    plan.group_stride = static_cast<unsigned>(0.618 * plan.groups);
    while (std::gcd(plan.group_stride, plan.groups) != 1) {
        plan.group_stride++;
    }
    plan.list_stride =
        static_cast<unsigned>(int64_t{plan.group_stride} * tuning::list_block % plan.groups);
    plan.blocks = sizes.processors;
    // No copies: which one a record met would vary from call to call, and their sums round.
    plan.table = {size, 1, n / std::max(plan.blocks, plan.partitions), room, sizes};
    plan.overhead = static_cast<unsigned>(size / 4 + tiles + tuning::table_quads);

    ScratchLayout scratch;
    plan.totals = scratch.take(int64_t{4} * tuning::partition_block);
    plan.spans = scratch.take(int64_t{8} * plan.partitions);
    plan.segments = scratch.take(int64_t{4} * plan.groups * tuning::tile_group * plan.partitions);
    plan.slots = scratch.take(tiles * plan.tile_quads * 8);
    plan.records = scratch.take(tiles * plan.tile_quads * 4 * sizes.record_bytes);
    plan.heads = scratch.take(int64_t{plan.blocks} * size * sizes.term_bytes);
    plan.tails = scratch.take(int64_t{plan.blocks} * size * sizes.term_bytes);
    plan.scratch_bytes = scratch.bytes;

    const int64_t bytes = passes * (n * sizes.value_bytes + shape.positions * sizes.key_bytes) +
                          2 * n * (sizes.record_bytes + 2) + results * sizes.output_bytes;
    const double work_ns = times(bytes, tuning::memory_ns) + times(n, tuning::record_ns) +
                           times(passes * plan.partitions, plan.table.ns());
    plan.ns = times(shape.outer, times(passes, tuning::partition_ns) + work_ns / sizes.processors);
    return plan;
}

// The keys that a block sorts at once. With no more than these, a pass needs no counts.
constexpr int sort_tile = tuning::sort_block * tuning::sort_loads;

// A thread takes `vector` columns of a chunk of the rows, in the order of their keys.
struct GatherPlan {
    int passes = 1;
    int digit_bits = 0;
    int sort_blocks = 1;
    int64_t block_keys = 0; // that each block of the sort takes
    int chunk = 0;
    int64_t chunks = 0;
    size_t counts = 0, entries[2] = {}, spans = 0, heads = 0, tails = 0;
    size_t scratch_bytes = 0;
    double ns = never;
};

// The cut is the same whether or not the pointers allow vectors, and so are the results.
inline GatherPlan plan_gather(const Keyed &shape, const Sizes &sizes) {
    GatherPlan plan;
    if (sizes.value_bytes == 0 || shape.positions > UINT32_MAX) {
        return plan;
    }
    // Keys outside the bins become one more than the last.
    const int bits = log2_up(shape.bins + 1);
    plan.passes = static_cast<int>(divide_up(bits, log2_up(tuning::sort_block)));
    plan.digit_bits = std::max(7, static_cast<int>(divide_up(bits, plan.passes)));
    const int64_t blocks =
        shape.positions <= sort_tile
            ? 1
            : std::min<int64_t>(sizes.processors, shape.positions / tuning::sort_min_keys);
    plan.sort_blocks = static_cast<int>(blocks);
    plan.block_keys = blocks_to_cover(shape.positions, blocks * warp_size) * warp_size;

    // Whole waves of threads, since a last, thin one would wait for memory all alone.
    const int64_t columns = shape.outer * shape.width;
    const int64_t threads = divide_up(columns, shape.width % sizes.vector == 0 ? sizes.vector : 1);
    const int64_t wave = int64_t{sizes.processors} * tuning::gather_blocks * tuning::gather_block;
    const int64_t waves =
        blocks_to_cover(divide_up(shape.positions, tuning::max_chunk) * threads, wave);
    const int64_t chunks = std::max<int64_t>(1, waves * wave / threads);
    plan.chunk = static_cast<int>(std::clamp<int64_t>(divide_up(shape.positions, chunks),
                                                      tuning::min_chunk, tuning::max_chunk));
    plan.chunks = divide_up(shape.positions, plan.chunk);

    ScratchLayout scratch;
    plan.counts = scratch.take(4 * blocks << plan.digit_bits);
    plan.entries[0] = scratch.take(8 * shape.positions);
    plan.entries[1] = scratch.take(plan.passes > 1 ? 8 * shape.positions : 0);
    plan.spans = scratch.take(8 * shape.bins);
    const int64_t cuts = std::max<int64_t>(0, plan.chunks - 1);
    plan.heads = scratch.take(cuts * columns * sizes.term_bytes);
    plan.tails = scratch.take(cuts * columns * sizes.term_bytes);
    plan.scratch_bytes = scratch.bytes;

    const int64_t bytes =
        columns * (shape.positions * sizes.value_bytes + shape.bins * sizes.output_bytes);
    const int64_t rows =
        shape.outer * (shape.positions + shape.bins) * (shape.column_stride == 1 ? 1 : shape.width);
    const double pass_ns = (shape.positions > sort_tile ? 2 : 1) * tuning::sort_ns +
                           times(plan.block_keys, tuning::digit_ns);
    plan.ns = plan.passes * pass_ns + tuning::gather_ns +
              (times(bytes, tuning::memory_ns) + times(rows, tuning::row_ns)) / sizes.processors;
    return plan;
}

// The most terms of a float sum in fixed point. They leave a word 43 bits for each.
constexpr int fixed_point_terms_log = 19;

struct ScatterPlan {
    unsigned results = 0;
    int64_t bytes = 0; // of their words, and then their scales
    int zero_blocks = 0;
    int blocks = 0, block = 0;
    size_t scratch_bytes = 0;
    double ns = never;
};

inline ScatterPlan plan_scatter(const Keyed &shape, const Sizes &sizes) {
    ScatterPlan plan;
    const int64_t n = shape.outer * shape.positions * shape.width;
    const int64_t results = shape.outer * shape.bins * shape.width;
    plan.bytes = results * (sizes.word_count * sizes.word_bytes + (sizes.is_scaled ? 4 : 0));
    plan.scratch_bytes = sizes.word_is_output ? 0 : round_up(plan.bytes, 8);
    if (sizes.min_words == 0 || n == 0 || std::max(n, results) > INT32_MAX ||
        plan.scratch_bytes > tuning::max_scatter_bytes ||
        (sizes.is_scaled && shape.positions > 1 << fixed_point_terms_log)) {
        return plan;
    }
    plan.results = static_cast<unsigned>(results);
    plan.zero_blocks = std::min(grid_for(plan.bytes / sizes.word_bytes, tuning::combine_threads),
                                sizes.processors * tuning::zero_blocks);
    plan.block = 1 << log2_up(std::clamp<int64_t>(n / sizes.processors, tuning::min_scatter_block,
                                                  tuning::scatter_block));
    plan.blocks = grid_for(n, plan.block);

    const int passes = sizes.is_scaled ? 2 : 1;
    const int launches = passes + (sizes.word_is_output ? 1 : 2);
    const int atomics = sizes.word_count + passes - 1;
    // The atomics of a row share its sectors. Those of different blocks on one line take turns.
    const int64_t row_bytes = shape.width * sizes.word_count * sizes.word_bytes;
    const int64_t sectors = shape.outer * shape.positions * divide_up(row_bytes, sector_bytes);
    const int64_t line_rows = divide_up(line_bytes, row_bytes);
    const int64_t warps =
        std::min<int64_t>(divide_up(2 * results, warp_size), plan.block / warp_size);
    const int64_t turns = std::min(plan.blocks * std::min(line_rows, warps),
                                   shape.positions * line_rows / shape.bins);
    const double sector_ns =
        plan.bytes <= tuning::cached_bytes ? tuning::sector_ns : tuning::far_sector_ns;
    const int64_t bytes =
        sizes.word_is_output ? plan.bytes : 2 * plan.bytes + results * sizes.output_bytes;
    const double work_ns = times(passes * n, tuning::scatter_ns) +
                           times(atomics * sectors, sector_ns) + times(bytes, tuning::clear_ns);
    plan.ns = launches * tuning::launch_ns + times(atomics * turns, tuning::turn_ns) +
              work_ns / sizes.processors;
    return plan;
}

struct Plan {
    DirectPlan direct;
    PartitionPlan partition;
    GatherPlan gather;
    ScatterPlan scatter;
    Method method = Method::fastest; // still that if none of those asked for can take the shape
    size_t scratch_bytes = 0;

    // The shape has results.
    Plan(const Keyed &shape, const Sizes &sizes, Method asked) {
        double least = never;
        const auto consider = [&](Method one, auto &plan, auto make) {
            if (asked == Method::fastest || asked == one) {
                plan = make(shape, sizes);
            }
            if (plan.ns < least) {
                least = plan.ns;
                method = one;
                scratch_bytes = plan.scratch_bytes;
            }
        };
        consider(Method::direct, direct, plan_direct);
        consider(Method::partition, partition, plan_partition);
        consider(Method::gather, gather, plan_gather);
        consider(Method::scatter, scatter, plan_scatter);
    }
};

} // namespace rb::onepass::keyed
