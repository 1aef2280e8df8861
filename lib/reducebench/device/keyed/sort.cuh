// A stable radix sort of the positions by their bins, least digit first. Each block takes a stretch
// of the keys, so a pass is two short launches and needs no zeros.
#pragma once

#include <reducebench/device/keyed/offsets.cuh>
#include <reducebench/device/keyed/pack.cuh>
#include <reducebench/device/keyed/partials.cuh>
#include <reducebench/device/keyed/plan.cuh>
#include <reducebench/device/launch.cuh>

namespace rb::onepass::keyed {

struct alignas(8) Entry {
    unsigned bin, position;
};

struct SortPass {
    int64_t positions, block_keys;
    unsigned bins;
    int shift, bits, blocks;
    unsigned *counts; // [blocks][digits]

    __device__ __forceinline__ unsigned digit(Entry entry) const {
        return entry.bin >> shift & ((1 << bits) - 1);
    }
    __device__ __forceinline__ int64_t begin() const { return blockIdx.x * block_keys; }
    __device__ __forceinline__ int64_t end() const { return min(positions, begin() + block_keys); }
};

// A thread's entries of a tile. Each warp has a stretch of the tile, in rows of one entry a lane.
struct TileEntries {
    Entry entries[tuning::sort_loads];
    int count, rows, first;

    // The first pass reads the keys.
    template <class Source>
    __device__ __forceinline__ TileEntries(const Source *from, int64_t start, const SortPass &pass)
        : count(static_cast<int>(min(pass.end() - start, int64_t{sort_tile}))),
          rows((count + tuning::sort_block - 1) / tuning::sort_block),
          first(static_cast<int>(threadIdx.x - lane_id()) * rows + lane_id()) {
        Source loaded[tuning::sort_loads];
#pragma unroll
        for (int k = 0; k < tuning::sort_loads; k++) {
            loaded[k] = from[start + min(first + min(k, rows - 1) * warp_size, count - 1)];
        }
#pragma unroll
        for (int k = 0; k < tuning::sort_loads; k++) {
            if constexpr (std::is_same_v<Source, Entry>) {
                entries[k] = loaded[k];
            } else {
                entries[k] = {bin_of(loaded[k], 0, pass.bins),
                              static_cast<unsigned>(start) + first + k * warp_size};
            }
        }
    }

    __device__ __forceinline__ bool has(int k) const {
        return k < rows && first + k * warp_size < count;
    }
};

template <class Source>
__global__ void __launch_bounds__(tuning::sort_block)
    count_digits(const Source *from, SortPass pass) {
    __shared__ unsigned counters[tuning::sort_block];
    counters[threadIdx.x] = 0;
    __syncthreads();
    grid_dependency_sync();
    for (int64_t start = pass.begin(); start < pass.end(); start += sort_tile) {
        const TileEntries own(from, start, pass);
#pragma unroll
        for (int k = 0; k < tuning::sort_loads; k++) {
            if (own.has(k)) {
                atomicAdd(counters + pass.digit(own.entries[k]), 1);
            }
        }
    }
    __syncthreads();
    if (threadIdx.x < 1U << pass.bits) {
        pass.counts[(blockIdx.x << pass.bits) + threadIdx.x] = counters[threadIdx.x];
    }
}

// Every thread calls this, and thread d gets the place of the block's first entry with digit d.
// `sums` has room for 8 numbers a thread.
__device__ __forceinline__ unsigned first_place(const SortPass &pass, uint4 *sums) {
    unsigned before[4] = {};
    unsigned all[4] = {};
    const unsigned digits = 1 << pass.bits;
    constexpr unsigned stride = 4 * tuning::sort_block;
    const unsigned end = pass.blocks * digits;
    for (unsigned first = 4 * threadIdx.x; first < end; first += tuning::count_loads * stride) {
        Pack<unsigned, 4> counts[tuning::count_loads];
#pragma unroll
        for (int k = 0; k < tuning::count_loads; k++) {
            const unsigned at = first + k * stride;
            counts[k] = at < end ? load_pack<4>(pass.counts + at) : Pack<unsigned, 4>{};
        }
#pragma unroll
        for (int k = 0; k < tuning::count_loads; k++) {
#pragma unroll
            for (int i = 0; i < 4; i++) {
                before[i] += first + k * stride < blockIdx.x * digits ? counts[k][i] : 0;
                all[i] += counts[k][i];
            }
        }
    }
    sums[threadIdx.x] = {before[0], before[1], before[2], before[3]};
    sums[tuning::sort_block + threadIdx.x] = {all[0], all[1], all[2], all[3]};
    __syncthreads();
    const auto *words = reinterpret_cast<const unsigned *>(sums);
    unsigned earlier = 0;
    unsigned total = 0;
    for (unsigned at = threadIdx.x; threadIdx.x < digits && at < 4 * tuning::sort_block;
         at += digits) {
        earlier += words[at];
        total += words[4 * tuning::sort_block + at];
    }
    return scan_counts(total).before + earlier;
}

// What a warp knows of one digit: its entries so far, and the lanes that have it in this row.
struct alignas(8) Tally {
    unsigned count, lanes;
};

// Counts the warp's entries by digit, and gives each the count before it. Lanes find their peers
// through shared memory, which is quicker than __match_any_sync or a ballot for each bit.
__device__ __forceinline__ void rank_in_warp(const TileEntries &own, const SortPass &pass,
                                             Tally *tallies,
                                             unsigned (&ranks)[tuning::sort_loads]) {
    for (unsigned i = lane_id(); i < 1U << pass.bits >> 1; i += warp_size) {
        reinterpret_cast<uint4 *>(tallies)[i] = {};
    }
#pragma unroll
    for (int k = 0; k < tuning::sort_loads && k < own.rows; k++) {
        Tally *tally = tallies + pass.digit(own.entries[k]);
        __syncwarp();
        atomicOr(&tally->lanes, own.has(k) ? 1U << lane_id() : 0);
        __syncwarp();
        const Tally seen = *tally;
        ranks[k] = seen.count + __popc(seen.lanes & ((1U << lane_id()) - 1));
        __syncwarp();
        if (seen.lanes >> lane_id() == 1) {
            *tally = {ranks[k] + 1, 0};
        }
    }
}

constexpr int sort_warps = tuning::sort_block / warp_size;

// A tile is sorted in shared memory first, so that a warp's stores lie together. If the kernel
// is given `spans`, it marks every bin as empty there. Blocks past the pass's do only that.
template <class Source>
__global__ void __launch_bounds__(tuning::sort_block, 1)
    scatter_digits(const Source *from, Entry *to, Span *spans, SortPass pass) {
    // Shared memory holds sums, then tallies, then the sorted tile.
    __shared__ unsigned offsets[tuning::sort_block]; // from a place in the tile to one in `to`
    const auto tallies = [&](unsigned warp) {
        return reinterpret_cast<Tally *>(keyed_shared) + (warp << pass.bits);
    };
    auto *sorted = reinterpret_cast<Entry *>(keyed_shared);
    grid_dependency_sync();
    for (int64_t bin = thread_in_grid(); spans != nullptr && bin < pass.bins;
         bin += threads_in_grid()) {
        spans[bin] = {1, 0};
    }
    unsigned next = 0;
    for (int64_t start = pass.begin(); start < pass.end(); start += sort_tile) {
        const TileEntries own(from, start, pass);
        if (pass.positions > sort_tile && start == pass.begin()) {
            next = first_place(pass, keyed_shared);
        }
        unsigned ranks[tuning::sort_loads];
        rank_in_warp(own, pass, tallies(threadIdx.x / warp_size), ranks);
        __syncthreads();

        // Thread d turns the counts of digit d into places.
        const bool has_digit = threadIdx.x < 1U << pass.bits;
        unsigned before[sort_warps];
        unsigned total = 0;
#pragma unroll
        for (int warp = 0; warp < sort_warps && has_digit; warp++) {
            before[warp] = total;
            total += tallies(warp)[threadIdx.x].count;
        }
        const unsigned place = scan_counts(total).before;
        offsets[threadIdx.x] = pass.positions > sort_tile ? next - place : 0;
        next += total;
#pragma unroll
        for (int warp = 0; warp < sort_warps && has_digit; warp++) {
            tallies(warp)[threadIdx.x].count = place + before[warp];
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < tuning::sort_loads && k < own.rows; k++) {
            ranks[k] += tallies(threadIdx.x / warp_size)[pass.digit(own.entries[k])].count;
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < tuning::sort_loads; k++) {
            if (own.has(k)) {
                sorted[ranks[k]] = own.entries[k];
            }
        }
        __syncthreads();
#pragma unroll 4
        for (unsigned i = threadIdx.x; i < own.count; i += tuning::sort_block) {
            const Entry entry = sorted[i];
            to[offsets[pass.digit(entry)] + i] = entry;
        }
        __syncthreads();
    }
}

template <class Source>
cudaError_t launch_sort_pass(const Source *from, Entry *to, Span *spans, const SortPass &pass,
                             int blocks, cudaStream_t stream) {
    if (pass.positions > sort_tile) {
        if (const cudaError_t error = launch_overlapped<count_digits<Source>>(
                pass.blocks, tuning::sort_block, 0, stream, from, pass)) {
            return error;
        }
    }
    const size_t bytes =
        std::max(sort_tile * sizeof(Entry), sort_warps * sizeof(Tally) << pass.bits);
    return launch_overlapped<scatter_digits<Source>>(blocks, tuning::sort_block, bytes, stream,
                                                     from, to, spans, pass);
}

// Leaves the sorted entries at plan.entries[0], and every span empty.
template <class Key>
cudaError_t launch_sort(char *scratch, const Key *keys, const Keyed &shape, const GatherPlan &plan,
                        int processors, cudaStream_t stream) {
    const auto after = [&](int passes) {
        return reinterpret_cast<Entry *>(scratch + plan.entries[(plan.passes - passes) % 2]);
    };
    SortPass pass = {shape.positions,
                     plan.block_keys,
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
