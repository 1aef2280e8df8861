// The parameters of a scan's kernel. plan.cuh describes the tiles.
#pragma once

#include <reducebench/device/arrays.cuh>
#include <reducebench/device/scan/layout.cuh>
#include <reducebench/device/scan/tree.cuh>
#include <reducebench/device/scan/tuning.cuh>
#include <reducebench/thread/divisor.cuh>

namespace rb::onepass::scans {

// Chained tiles of one column have a kernel of their own, in which every stride is a constant.
enum class Kind : uint8_t { segments, chained, chained_column };

struct Tiling {
    Matrix matrix;
    int64_t band_height; // a band is the full width of one long segment, or of a tile's short ones
    int64_t total_columns; // of all bands
    int tile_height;
    int chain_length;
    int strip_width;
    int halo;                         // columns that a tile repeats from the strip before
    Divisor<uint32_t> columns;        // of a tile, with those
    Divisor<uint32_t> strips;         // tiles across the matrix
    Divisor<uint32_t> chains;         // strips of all bands
    Divisor<uint32_t> segment_height; // within a tile
    Divisor<uint32_t> items;          // elements of a thread
    Divisor<uint32_t> vectors;        // that a strip's width may touch
    int groups;                       // threads down a column
    int digit_bits;
    int pitch;                            // bytes from one y to the next in shared memory
    bool stages_prefixes;                 // in shared memory; otherwise each thread stores its own
    int prefixes_offset, elements_offset; // bytes into shared memory
    unsigned prefetch_tiles;              // which are prefetched, and not staggered
    unsigned first_wave; // tiles; 0 unless there are several waves of chained tiles
    int cycles_per_tile;
};

// Prefixes overwrite the elements when both have one type, and otherwise go in front of them.
template <class Op>
constexpr int prefix_bytes =
    std::is_same_v<typename Op::Input, typename Op::State> ? 0 : sizeof(typename Op::State);

} // namespace rb::onepass::scans
