// Bins that fit in shared memory: each block adds its share of the elements into a table.
#pragma once

#include <reducebench/device/keyed/partials.cuh>
#include <reducebench/device/keyed/reader.cuh>

namespace rb::onepass::keyed {

// A histogram's batch is a whole vector of narrow keys.
template <class K, class Key>
constexpr int direct_batch = K::has_values || sizeof(Key) >= 4 ? 4 : vector_bytes / sizeof(Key);

template <class K, class Key>
constexpr int direct_batches =
    K::has_values ? tuning::table_batches
                  : std::max(2, tuning::histogram_keys / direct_batch<K, Key>);

// `partials` is [splits][results], or null if there is one split.
template <class K, class Key>
__global__ void __launch_bounds__(tuning::table_block, 1)
    add_directly(const typename K::Input *values, const Key *keys, typename K::Output *output,
                 typename K::Term *partials, Keyed shape, DirectPlan plan) {
    constexpr int N = direct_batch<K, Key>;
    constexpr int Batches = direct_batches<K, Key>;

    // Blocks that read the same elements are neighbours, so that they run together.
    const unsigned first_bin = blockIdx.x % plan.ranges * plan.range;
    const unsigned slab = blockIdx.x / plan.ranges / plan.tiles;
    const int64_t first_column = int64_t{blockIdx.x / plan.ranges % plan.tiles} * plan.tile;
    const unsigned split = slab % plan.splits;
    const int64_t outer = slab / plan.splits;
    const auto bins = static_cast<unsigned>(min(int64_t{plan.range}, shape.bins - first_bin));
    const auto columns = static_cast<unsigned>(min(int64_t{plan.tile}, shape.width - first_column));
    const unsigned tile = K::has_values ? plan.tile : 1;
    values += outer * shape.outer_stride + first_column * shape.column_stride;

    const Reader<K, Key, N, Batches> reader(values, keys, shape, plan.steps, tile, columns,
                                            first_bin, bins);
    // From the end, which whatever wrote the input has left in L2.
    const unsigned first_step = plan.steps.count - 1 - split;
    reader.prefetch(first_step, dense_width(shape, plan.tile));
    grid_dependency_sync();
    Table<K> table(reinterpret_cast<unsigned *>(keyed_shared), plan.table, bins, tile,
                   plan.terms_log, [&] { return sample_term<K>(values, shape, columns); });

    const auto walk = [&] {
        for (unsigned step = first_step; step < plan.steps.count; step -= plan.splits) {
            Batch<K, N> batches[Batches];
            reader.load(step, batches);
            if constexpr (K::has_values) {
                if (plan.seeks_hot_key && step == first_step) {
                    table.choose_hot(batches[0].bins[0]);
                }
                reader.join_equal_keys(batches);
            }
#pragma unroll
            for (const Batch<K, N> &batch : batches) {
                if constexpr (K::has_values) {
                    table.add(batch);
                } else {
                    table.count(batch);
                }
            }
        }
    };
    const auto place = [&](unsigned result) -> int64_t {
        const unsigned bin = tile == 1 ? result : result / tile;
        const unsigned column = result - bin * tile;
        return column >= columns
                   ? -1
                   : (outer * shape.bins + first_bin + bin) * shape.width + first_column + column;
    };
    const int64_t results = shape.outer * shape.bins * shape.width;
    table.reduce(walk, place, partials == nullptr ? nullptr : partials + split * results, output);
}

// A lane takes a result, and a warp some of the splits.
template <class K>
__global__ void __launch_bounds__(max_block)
    combine_splits(const typename K::Term *partials, typename K::Output *output, int64_t results,
                   unsigned splits) {
    __shared__ typename K::Whole::State totals[max_block];
    const int64_t result = int64_t{blockIdx.x} * warp_size + lane_id();
    const typename K::Term *own = partials + min(result, results - 1);
    grid_dependency_sync();
    auto total = combine_terms<K>(own, own + results, results, splits - 1, threadIdx.x / warp_size,
                                  blockDim.x / warp_size);
    totals[threadIdx.x] = total;
    __syncthreads();
    if (threadIdx.x < warp_size && result < results) {
        for (unsigned other = threadIdx.x + warp_size; other < blockDim.x; other += warp_size) {
            total = K::Whole::combine(total, totals[other]);
        }
        output[result] = K::finish(total);
    }
}

template <class K, class Key>
cudaError_t launch_direct(char *scratch, const typename K::Input *values, const Key *keys,
                          typename K::Output *output, const Keyed &shape, const DirectPlan &plan,
                          cudaStream_t stream) {
    auto *partials = plan.splits > 1 ? reinterpret_cast<typename K::Term *>(scratch) : nullptr;
    const cudaError_t error = launch_overlapped<add_directly<K, Key>>(
        static_cast<int>(plan.blocks), plan.block, plan.table.bytes(), stream, values, keys, output,
        partials, shape, plan);
    if (error != cudaSuccess || plan.splits == 1) {
        return error;
    }
    const int64_t results = shape.outer * shape.bins * shape.width;
    const int warps = std::min(grid_for(plan.splits, tuning::combine_loads), max_block / warp_size);
    return launch_overlapped<combine_splits<K>>(grid_for(results, warp_size), warps * warp_size, 0,
                                                stream, partials, output, results, plan.splits);
}

} // namespace rb::onepass::keyed
