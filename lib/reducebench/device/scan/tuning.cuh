// Tuned numbers for scans, from Hopper. An SM is a multiprocessor. plan.cuh describes the tiles.
#pragma once

namespace rb::onepass::scans::tuning {

constexpr int sm_shared_bytes = 228 << 10; // of which each block costs 1 KiB
constexpr int bytes_per_cycle = 14;        // about what DRAM gives an SM
constexpr int stagger_sleep_ns = 100;

// Blocks an SM.
constexpr int blocks = 4;
constexpr int fewest_blocks = 2; // to fit tiles of the full width
constexpr int column_blocks = 5; // for several waves along one column
// Strips of bytes are so tall that padding would leave no width.
constexpr int byte_strip_blocks = 3;

// Threads a block.
constexpr int threads(int blocks_per_sm) {
    return blocks_per_sm >= 4 ? 256 : blocks_per_sm == 3 ? 384 : 512;
}

constexpr int batch = 4;        // elements that a thread loads from shared memory at once
constexpr int column_batch = 8; // the same in one column, with a State of a word
constexpr int min_items = 7;    // elements of a thread

// Of shared memory an SM, that the whole input would need.
constexpr int waves_from_bytes = 216 << 10;
constexpr int small_input_bytes = 108 << 10; // likewise, at most
constexpr int small_input_tiles = 2;         // an SM
constexpr int input_tiles = 4;               // an SM, otherwise
constexpr int prefetch_bytes = 16 << 20;
constexpr int waves_prefetch_bytes = 4 << 20; // more would undo the first wave's staggering

constexpr int segment_tile_bytes = 16 << 10; // of prefixes, in a tile of whole segments
constexpr int segment_fill_eighths = 7;      // of that, before rounding up to whole segments

constexpr int max_full_width = 288;       // columns of a chained tile that is not a strip
constexpr int wide_strip_bytes = 512;     // of States
constexpr int narrow_strip = 8;           // columns
constexpr int min_strip_height = 128;     // elements, that a strip wider than a warp must keep
constexpr int aligned_height_from = 1024; // elements; a narrow tile is then a multiple of 32 high
constexpr int min_halo_sectors = 3;       // of a strip's width
constexpr int min_halo_length = 6;        // elements of a segment
// Of input, at least, to stage prefixes of another type.
constexpr int staged_bytes_per_node_byte = 110;

constexpr int max_scratch_percent = 1;      // of the input,
constexpr int free_scratch_bytes = 1 << 20; // or this if it is more

// Bits of a digit of the tree. With more, too many threads poll each node.
constexpr int min_digit_bits = 3;
constexpr int max_digit_bits = 7;
constexpr int short_chain = 288; // tiles
constexpr int short_chain_digit_bits = 9;

} // namespace rb::onepass::scans::tuning
