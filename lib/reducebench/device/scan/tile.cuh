// Where a scan's tile lies, and the three ways in which it gets to shared memory: as one contiguous
// copy, as a pitched copy of a strip, or element by element from a strided view.
#pragma once

#include <reducebench/device/scan/params.cuh>

namespace rb::onepass::scans {

struct Tile {
    unsigned position;    // in its chain
    int64_t first;        // element, in C order
    int64_t first_column; // the number of its first column among those of all bands
    int height;
    int columns;
    int halo; // its first columns, which belong to the strip before
};

// Every chain's first tile comes before any second one, so with many chains no tile has to wait.
template <bool OneColumn>
__device__ __forceinline__ Tile tile_at(unsigned number, const Tiling &tiling) {
    const unsigned position = tiling.chains.quotient(number);
    const unsigned chain = number - position * tiling.chains.value;
    const unsigned band = OneColumn ? chain : tiling.strips.quotient(chain);
    const int64_t skipped = int64_t{position} * tiling.tile_height;
    const int64_t y = band * tiling.band_height + skipped;
    const int64_t left = min(tiling.band_height - skipped, tiling.matrix.height - y);
    const int height = static_cast<int>(max(int64_t{0}, min(left, int64_t{tiling.tile_height})));
    if constexpr (OneColumn) {
        return {position, y, band, height, 1, 0};
    } else {
        const int64_t width = tiling.matrix.width;
        const unsigned strip = chain - band * tiling.strips.value;
        const int halo = strip == 0 ? 0 : tiling.halo;
        const int64_t column = int64_t{strip} * tiling.strip_width - halo;
        const auto columns =
            static_cast<int>(min(width - column, int64_t{halo + tiling.strip_width}));
        return {position, y * width + column, band * width + column, height, columns, halo};
    }
}

// Copies every vector that holds part of the strip. Only the two at the input's ends go byte by
// byte.
template <class T>
__device__ __forceinline__ unsigned char *copy_strip_async(unsigned char *memory, const T *input,
                                                           const Tile &tile, const Tiling &tiling) {
    const int64_t stride = tiling.matrix.width * int64_t{sizeof(T)};
    const auto *lowest = reinterpret_cast<const unsigned char *>(input);
    const auto *highest = lowest + tiling.matrix.height * stride;
    const auto *source = reinterpret_cast<const unsigned char *>(input + tile.first);
    const int skew = static_cast<int>(reinterpret_cast<uintptr_t>(source) % vector_bytes);
    const int bytes = tile.columns * static_cast<int>(sizeof(T));
    const bool is_inside = source - lowest >= vector_bytes &&
                           highest - source >= (tile.height - 1) * stride + bytes + vector_bytes;
    const unsigned count = tile.height * tiling.vectors.value;
#pragma unroll 2
    for (unsigned i = threadIdx.x; i < count; i += blockDim.x) {
        const unsigned y = tiling.vectors.quotient(i);
        const int start = skew + static_cast<int>(y) * tiling.pitch;
        const int at = static_cast<int>(i - y * tiling.vectors.value) * vector_bytes -
                       (start & (vector_bytes - 1));
        const unsigned char *from = source + y * stride + at;
        if (at >= bytes) {
            continue;
        }
        if (is_inside || (from >= lowest && from + vector_bytes <= highest)) {
            __pipeline_memcpy_async(memory + start + at, from, vector_bytes);
        } else {
#pragma unroll 1
            for (int k = max(0, -at); k < min(vector_bytes, bytes - at); k++) {
                memory[start + at + k] = from[k];
            }
        }
    }
    return memory + skew;
}

// cp.async needs at least 4 aligned bytes. Other elements go through registers, a few at a time.
template <class T>
__device__ __forceinline__ void gather(unsigned char *memory, const T *input, const View &view,
                                       const Tile &tile, const Tiling &tiling) {
    constexpr bool is_words = fills_vectors<T> && sizeof(T) >= 4;
    constexpr int batch = is_words ? 1 : 4;
    const unsigned count = tile.height * tiling.columns.value;
#pragma unroll 1
    for (unsigned base = threadIdx.x; base < count; base += batch * blockDim.x) {
        T loaded[batch] = {};
        int offset[batch];
#pragma unroll
        for (int k = 0; k < batch; k++) {
            const unsigned i = base + k * blockDim.x;
            const unsigned y = tiling.columns.quotient(i);
            const int column = static_cast<int>(i - y * tiling.columns.value);
            offset[k] = -1;
            if (i < count && column < tile.columns) {
                const T *from = input + view.offset(tile.first + y * tiling.matrix.width + column);
                const int at = static_cast<int>(y * tiling.pitch + column * sizeof(T));
                if constexpr (is_words) {
                    __pipeline_memcpy_async(memory + at, from, sizeof(T));
                } else {
                    loaded[k] = *reinterpret_cast<const Stored<T> *>(from);
                    offset[k] = at;
                }
            }
        }
#pragma unroll
        for (int k = 0; k < batch; k++) {
            if (offset[k] >= 0) {
                *reinterpret_cast<T *>(memory + offset[k]) = loaded[k];
            }
        }
    }
}

// Returns where the tile's first element will be after wait_for_tiles().
template <bool OneColumn, class T>
__device__ __forceinline__ unsigned char *load_tile(const T *input, const View &view,
                                                    const Tile &tile, const Tiling &tiling) {
    unsigned char *memory = tile_memory() + tiling.elements_offset;
    if (view.rank != 0) {
        gather(memory, input, view, tile, tiling);
        return memory;
    }
    if (!OneColumn && tiling.strips.value != 1) {
        return copy_strip_async(memory, input, tile, tiling);
    }
    return reinterpret_cast<unsigned char *>(
        copy_tile_async(memory, input + tile.first, tile.height * tile.columns));
}

} // namespace rb::onepass::scans
