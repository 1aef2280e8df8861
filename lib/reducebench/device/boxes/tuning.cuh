// Tuned numbers for boxes, from Hopper. An SM is a multiprocessor. params.cuh describes boxes.
#pragma once

#include <cstdint>

namespace rb::onepass::boxes::tuning {

constexpr int block = 256; // threads, at most

// Blocks an SM. More would leave too few registers.
constexpr int resident_blocks(int state_bytes) {
    return state_bytes <= 4 ? 4 : state_bytes <= 32 ? 3 : 2;
}

// Large boxes spread the cost of a step over more elements. Short rows spend their time on results
// instead, and gain more from a fourth block on each SM.
constexpr int large_box_bytes = 32 << 10;
constexpr int small_box_bytes = 16 << 10;
constexpr int small_box_length = 32; // elements of a row, at most
constexpr int min_box_bytes = 2 << 10;
constexpr int shrink_eighths = 7;     // of a box that doesn't fit, for the next try
constexpr int max_overlap_parts = 32; // rounding a box up may repeat this fraction of an axis
constexpr int slice_states_bytes = 16 << 10; // of a block, at most

// DRAM needs long chunks. A small input gets short ones, to reach every SM.
constexpr int long_chunk_bytes = 2 << 10;
constexpr int short_chunk_bytes = 256;
constexpr int small_input_bytes = 128 << 10; // an SM, at most
constexpr int tolerated_conflicts = 2;       // ways of a bank conflict that is not worth padding

constexpr int min_fiber = 16;      // elements of a fiber for each slice that shares it
constexpr int slices_per_lane = 4; // at least, when a result's slices are combined
// With a larger State, code for each short length would be too long.
constexpr int unrolled_state_bytes = 32;

// For each SM. Less leaves DRAM idle, and more scatters its reads.
constexpr int64_t bytes_in_flight = 80 << 10;
constexpr int max_waves = 8;
constexpr int min_block_steps = 4; // for a further wave
constexpr int min_block_jobs = 2;  // for a further wave

// Rows are not split if the kept boxes are this many for each 100 resident blocks, or, in rows of
// few boxes, for each 100 SMs.
constexpr int unsplit_percent = 60;
constexpr int few_steps = 2; // boxes of a row
constexpr int few_steps_unsplit_percent = 25;
constexpr int max_idle_percent = 25; // of the resident blocks; with more, splits fill two waves

} // namespace rb::onepass::boxes::tuning
