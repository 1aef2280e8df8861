// Tuned numbers for ragged rows, from Hopper. An SM is a multiprocessor.
#pragma once

namespace rb::onepass::ragged::tuning {

constexpr int block = 256;                 // threads
constexpr int large_block = 384;           // threads, for a large input, which then has fewer tiles
constexpr int large_block_state_bytes = 8; // at most, or registers run short
constexpr int helper_block = 128;          // threads, of the partition and the fix-up
constexpr int blocks_per_sm = 4;           // that a small input is spread over
constexpr int thread_bytes = 108;          // of input, at most
constexpr int min_tile_bytes = 4 << 10;
constexpr int largest_tile_bytes = 41 << 10;
constexpr int slack_parts = 16;         // a tile may start this fraction of its size early
constexpr int prefetch_bytes = 8 << 20; // of input, during the partition
constexpr int search_lanes = 8;         // that look for one tile's start
constexpr float search_spread = 1.5F;   // rows between their probes, divided by sqrt(span)
constexpr int serial_tiles = 8;         // that one thread fixes up; beyond, its warp helps

} // namespace rb::onepass::ragged::tuning
