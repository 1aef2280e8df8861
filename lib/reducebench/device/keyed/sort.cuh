// A stable radix sort of the positions by their bins, least digit first. Each block takes a stretch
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
#pragma unroll 8
    for (unsigned at = 4 * threadIdx.x; at < pass.blocks * digits; at += 4 * tuning::sort_block) {
        const auto counts = load_pack<4>(pass.counts + at);
#pragma unroll
        for (int i = 0; i < 4; i++) {
            before[i] += at < blockIdx.x * digits ? counts[i] : 0;
            all[i] += counts[i];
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
    return block_scan<Sum<unsigned>>(total).before + earlier;
}

// Counts the warp's entries by digit in `counters`, and gives each the count before it.
__device__ __forceinline__ void rank_in_warp(const TileEntries &own, const SortPass &pass,
                                             unsigned *counters,
                                             unsigned (&ranks)[tuning::sort_loads]) {
#pragma unroll
    for (int i = 0; i < tuning::sort_block / 4; i += warp_size) {
        reinterpret_cast<uint4 *>(counters)[i + lane_id()] = {};
    }
#pragma unroll
    for (int k = 0; k < tuning::sort_loads && k < own.rows; k++) {
        const unsigned digit = pass.digit(own.entries[k]);
        // A ballot for each bit is quicker than __match_any_sync on many distinct values.
        unsigned peers = __ballot_sync(full_warp, own.has(k));
#pragma unroll
        for (int bit = 1; bit < tuning::sort_block; bit *= 2) {
            const unsigned set = __ballot_sync(full_warp, (digit & bit) != 0);
            peers &= (digit & bit) != 0 ? set : ~set;
        }
        __syncwarp();
        ranks[k] = counters[digit] + __popc(peers & ((1U << lane_id()) - 1));
        __syncwarp();
        if (peers >> lane_id() == 1) {
            counters[digit] = ranks[k] + 1;
        }
    }
}

// A tile is sorted in shared memory first, since L2 is slow to take parts of sectors. If the kernel
// is given `spans`, it marks every bin as empty there. Blocks past the pass's do only that.
template <class Source>
__global__ void __launch_bounds__(tuning::sort_block)
    scatter_digits(const Source *from, Entry *to, Span *spans, SortPass pass) {
    __shared__ union {
        uint4 sums[2 * tuning::sort_block];
        unsigned counters[tuning::sort_block / warp_size][tuning::sort_block];
        Entry sorted[sort_tile];
    } memory;
    __shared__ unsigned offsets[tuning::sort_block]; // from a place in the tile to one in `to`
    unsigned *counters = memory.counters[threadIdx.x / warp_size];
    grid_dependency_sync();
    for (int64_t bin = thread_in_grid(); spans != nullptr && bin < pass.bins;
         bin += threads_in_grid()) {
        spans[bin] = {1, 0};
    }
    unsigned next = 0;
    for (int64_t start = pass.begin(); start < pass.end(); start += sort_tile) {
        const TileEntries own(from, start, pass);
        if (pass.positions > sort_tile && start == pass.begin()) {
            next = first_place(pass, memory.sums);
        }
        unsigned ranks[tuning::sort_loads];
        rank_in_warp(own, pass, counters, ranks);
        __syncthreads();

        // Thread d turns the counts of digit d into places.
        unsigned total = 0;
        for (const auto &of_warp : memory.counters) {
            total += of_warp[threadIdx.x];
        }
        unsigned place = block_scan<Sum<unsigned>>(total).before;
        offsets[threadIdx.x] = pass.positions > sort_tile ? next - place : 0;
        next += total;
        for (auto &of_warp : memory.counters) {
            const unsigned count = of_warp[threadIdx.x];
            of_warp[threadIdx.x] = place;
            place += count;
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < tuning::sort_loads && k < own.rows; k++) {
            ranks[k] += counters[pass.digit(own.entries[k])];
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < tuning::sort_loads; k++) {
            if (own.has(k)) {
                memory.sorted[ranks[k]] = own.entries[k];
            }
        }
        __syncthreads();
#pragma unroll 4
        for (unsigned i = threadIdx.x; i < own.count; i += tuning::sort_block) {
            const Entry entry = memory.sorted[i];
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
