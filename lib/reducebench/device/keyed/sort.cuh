// A stable radix sort of the positions by their bins, least digit first. Each warp takes a stretch
// of the keys, so a pass is two short launches and needs no zeros.
#pragma once

#include <reducebench/block/scan.cuh>
#include <reducebench/device/keyed/pack.cuh>
#include <reducebench/device/keyed/partials.cuh>
#include <reducebench/device/keyed/plan.cuh>
#include <reducebench/device/launch.cuh>

namespace rb::onepass::keyed {

struct alignas(8) Entry {
    unsigned bin, position;
};

struct SortPass {
    int64_t positions, warp_keys;
    unsigned bins;
    int shift, bits, blocks;
    unsigned *counts; // [blocks][digits]

    __device__ __forceinline__ unsigned digit(Entry entry) const {
        return entry.bin >> shift & ((1 << bits) - 1);
    }

    // Calls take(entry, exists) in all lanes, for the warp's entries in order. The first pass reads
    // the keys.
    template <class Source, class Take>
    __device__ __forceinline__ void for_each_entry(const Source *from, Take take) const {
        const int64_t begin = thread_in_grid() / warp_size * warp_keys;
        const int64_t end = min(positions, begin + warp_keys);
        for (int64_t first = begin; first < end; first += tuning::sort_loads * warp_size) {
            Source loaded[tuning::sort_loads];
#pragma unroll
            for (int k = 0; k < tuning::sort_loads; k++) {
                loaded[k] = from[min(first + k * warp_size + lane_id(), end - 1)];
            }
#pragma unroll
            for (int k = 0; k < tuning::sort_loads; k++) {
                const int64_t at = first + k * warp_size + lane_id();
                if (first + k * warp_size >= end) {
                    break;
                }
                if constexpr (std::is_same_v<Source, Entry>) {
                    take(loaded[k], at < end);
                } else {
                    take(Entry{bin_of(loaded[k], 0, bins), static_cast<unsigned>(at)}, at < end);
                }
            }
        }
    }

    template <class Source>
    __device__ __forceinline__ void count(const Source *from, unsigned *counters) const {
        for_each_entry(from, [&](Entry entry, bool exists) {
            if (exists) {
                atomicAdd(counters + digit(entry), 1);
            }
        });
    }
};

template <class Source>
__global__ void __launch_bounds__(tuning::sort_block)
    count_digits(const Source *from, SortPass pass) {
    __shared__ unsigned counters[tuning::sort_block];
    counters[threadIdx.x] = 0;
    __syncthreads();
    grid_dependency_sync();
    pass.count(from, counters);
    __syncthreads();
    if (threadIdx.x < 1U << pass.bits) {
        pass.counts[(blockIdx.x << pass.bits) + threadIdx.x] = counters[threadIdx.x];
    }
}

// Adds up each digit's counts in the blocks before this one, and in those after it.
__device__ __forceinline__ void add_counts(const SortPass &pass, unsigned *before,
                                           unsigned *after) {
    const unsigned digit = 4 * threadIdx.x & ((1 << pass.bits) - 1);
    unsigned sums[2][4] = {};
#pragma unroll 8
    for (unsigned block = 4 * threadIdx.x >> pass.bits; block < pass.blocks;
         block += 4 * tuning::sort_block >> pass.bits) {
        const auto counts = load_pack<4>(pass.counts + (block << pass.bits) + digit);
#pragma unroll
        for (int i = 0; i < 4; i++) {
            sums[0][i] += block < blockIdx.x ? counts[i] : 0;
            sums[1][i] += block > blockIdx.x ? counts[i] : 0;
        }
    }
#pragma unroll
    for (int i = 0; i < 4; i++) {
        atomicAdd(before + digit + i, sums[0][i]);
        atomicAdd(after + digit + i, sums[1][i]);
    }
}

// If it is given `spans`, it marks every bin as empty there. Blocks past the pass's do only that.
template <class Source>
__global__ void __launch_bounds__(tuning::sort_block)
    scatter_digits(const Source *from, Entry *to, Span *spans, SortPass pass) {
    constexpr int warps = tuning::sort_block / warp_size;
    __shared__ unsigned cursors[warps][tuning::sort_block];
    __shared__ unsigned before[tuning::sort_block];
    __shared__ unsigned after[tuning::sort_block];
    before[threadIdx.x] = after[threadIdx.x] = 0;
    for (auto &of_warp : cursors) {
        of_warp[threadIdx.x] = 0;
    }
    __syncthreads();
    grid_dependency_sync();
    for (int64_t bin = thread_in_grid(); spans != nullptr && bin < pass.bins;
         bin += threads_in_grid()) {
        spans[bin] = {1, 0};
    }
    if (blockIdx.x >= pass.blocks) {
        return;
    }
    unsigned *own = cursors[threadIdx.x / warp_size];
    if (pass.blocks > 1) {
        add_counts(pass, before, after);
    }
    pass.count(from, own);
    __syncthreads();

    // Thread d turns the counts of digit d into places.
    unsigned total = before[threadIdx.x] + after[threadIdx.x];
    for (const auto &of_warp : cursors) {
        total += of_warp[threadIdx.x];
    }
    unsigned place = block_scan<Sum<unsigned>>(total).before + before[threadIdx.x];
    for (auto &of_warp : cursors) {
        const unsigned count = of_warp[threadIdx.x];
        of_warp[threadIdx.x] = place;
        place += count;
    }
    __syncthreads();

    pass.for_each_entry(from, [&](Entry entry, bool exists) {
        const unsigned digit = pass.digit(entry);
        // A ballot for each bit is quicker than __match_any_sync on many distinct values.
        unsigned peers = __ballot_sync(full_warp, exists);
#pragma unroll
        for (int bit = 1; bit < tuning::sort_block; bit *= 2) {
            const unsigned set = __ballot_sync(full_warp, (digit & bit) != 0);
            peers &= (digit & bit) != 0 ? set : ~set;
        }
        const unsigned at = own[digit] + __popc(peers & ((1U << lane_id()) - 1));
        __syncwarp();
        if (exists) {
            to[at] = entry;
            if (peers >> lane_id() == 1) {
                own[digit] = at + 1;
            }
        }
        __syncwarp();
    });
}

template <class Source>
cudaError_t launch_sort_pass(const Source *from, Entry *to, Span *spans, const SortPass &pass,
                             int blocks, cudaStream_t stream) {
    if (pass.blocks > 1) {
        if (const cudaError_t error = launch_overlapped<count_digits<Source>>(
                pass.blocks, tuning::sort_block, 0, stream, from, pass)) {
            return error;
        }
    }
    return launch_overlapped<scatter_digits<Source>>(blocks, tuning::sort_block, 0, stream, from,
                                                     to, spans, pass);
}

// Leaves the sorted entries at plan.entries[0], and every span empty.
template <class Key>
cudaError_t launch_sort(char *scratch, const Key *keys, const Keyed &shape, const GatherPlan &plan,
                        int processors, cudaStream_t stream) {
    const auto after = [&](int passes) {
        return reinterpret_cast<Entry *>(scratch + plan.entries[(plan.passes - passes) % 2]);
    };
    SortPass pass = {shape.positions,
                     plan.warp_keys,
                     static_cast<unsigned>(shape.bins),
                     0,
                     plan.digit_bits,
                     plan.sort_blocks,
                     reinterpret_cast<unsigned *>(scratch + plan.counts)};
    const int blocks =
        std::clamp(grid_for(shape.bins, tuning::sort_min_keys), plan.sort_blocks, processors);
    cudaError_t error = launch_sort_pass(
        keys, after(1), reinterpret_cast<Span *>(scratch + plan.spans), pass, blocks, stream);
    for (int done = 1; done < plan.passes && error == cudaSuccess; done++) {
        pass.shift += pass.bits;
        error = launch_sort_pass<Entry>(after(done), after(done + 1), nullptr, pass, pass.blocks,
                                        stream);
    }
    return error;
}

} // namespace rb::onepass::keyed
