// Stages a tile, which is a contiguous part of the input, in shared memory with cp.async. The copy
// is wide and coalesced whatever the threads then do with the elements, and it holds no registers.
#pragma once

#include <cstdint>
#include <cuda_pipeline_primitives.h>
#include <reducebench/thread/vector.cuh>
#include <reducebench/warp/reduce.cuh>

namespace rb {

// A tile keeps its offset within a cache line, so it needs this many bytes beyond its own.
constexpr int tile_padding = 128;

// Every GPU can give a block 64 KiB. The rest is left for a kernel's own variables.
constexpr size_t max_tile_bytes = 60 * 1024;
constexpr const char *tile_too_large = "the tile does not fit in shared memory";

// The block's dynamic shared memory.
__device__ __forceinline__ unsigned char *tile_memory() {
    extern __shared__ __align__(tile_padding) unsigned char dynamic_shared[];
    return dynamic_shared;
}

// Prefetches into L2 the whole vectors among `count` elements.
template <class T>
__device__ __forceinline__ void prefetch_elements(const T *elements, int count) {
    constexpr size_t wide = vector_bytes;
    const size_t begin = (__cvta_generic_to_global(elements) + wide - 1) & -wide;
    const size_t end = __cvta_generic_to_global(elements + count) & -wide;
    if (begin < end) {
        prefetch_vectors(__cvta_global_to_generic(begin), static_cast<int>((end - begin) / wide));
    }
}

// Starts the copy of `count` elements and returns where they will be after wait_for_tiles().
// `memory` is 16-byte aligned, and the block is a whole number of warps.
template <class T>
__device__ __forceinline__ T *copy_tile_async(unsigned char *memory, const T *source, int count) {
    constexpr int wide = 16;
    const int thread = static_cast<int>(threadIdx.x);
    const int begin = static_cast<int>(reinterpret_cast<uintptr_t>(source) % tile_padding);
    const int end = begin + count * static_cast<int>(sizeof(T));
    const int wide_begin = min(end, (begin + wide - 1) & -wide);
    const int wide_end = max(wide_begin, end & -wide);
    const unsigned char *line = reinterpret_cast<const unsigned char *>(source) - begin;
#pragma unroll 2
    for (int at = thread * wide; at < wide_end; at += static_cast<int>(blockDim.x) * wide) {
        if (at >= wide_begin) {
            __pipeline_memcpy_async(memory + at, line + at, wide);
        }
    }
    // Half a warp copies the unaligned head, and half the tail. cp.async needs at least 4 bytes,
    // so narrower elements go through registers.
    constexpr int narrow = alignof(T) >= 4 ? 4 : 1;
    const int at = thread < wide ? begin + thread * narrow : wide_end + (thread - wide) * narrow;
    if (at < (thread < wide ? wide_begin : end)) {
        if constexpr (narrow == 1) {
            memory[at] = line[at];
        } else {
            __pipeline_memcpy_async(memory + at, line + at, narrow);
        }
    }
    return reinterpret_cast<T *>(memory + begin);
}

// Shared memory for a tile: whole cache lines, wherever in one the elements start.
template <class T>
__device__ int padded_bytes(int count) {
    return (count * static_cast<int>(sizeof(T)) + 2 * tile_padding - 1) & -tile_padding;
}

// copy_tile_async() for each input, from element `first`. Each tile takes padded_bytes() of
// `memory`.
template <class Op>
__device__ __forceinline__ Inputs<Op>
copy_tiles_async(unsigned char *memory, const Inputs<Op> &inputs, int64_t first, int count) {
    return inputs.map([&](const auto *array) {
        const auto *copied = copy_tile_async(memory, array + first, count);
        memory += padded_bytes<decltype(*array)>(count);
        return copied;
    });
}

__device__ __forceinline__ void wait_for_tiles() {
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
}

} // namespace rb
