// Tuned numbers for columns, from Hopper. An SM is a multiprocessor, and a position is one along
// the reduced axis.
#pragma once

namespace rb::onepass::columns::tuning {

constexpr int block = 256;          // threads
constexpr int bytes_in_flight = 64; // of each thread
constexpr int max_state_bytes = 32; // of an operator that this kernel takes
constexpr int blocks_per_sm = 3;
constexpr int light_blocks_per_sm = 4; // where a thread's States are at most
constexpr int light_states_bytes = 32; // this many bytes in all

// Columns of a thread, at most, so that their States fit in registers.
constexpr int max_width(int state_bytes) {
    return state_bytes <= 4 ? 16 : state_bytes <= 8 ? 8 : 4;
}

// Where this kernel beats boxes. A narrow innermost axis is one of less than a cache line.
constexpr int min_length = 16;          // positions
constexpr int narrow_min_length = 2048; // positions
constexpr int narrow_state_bytes = 4;   // at most

constexpr int min_slice_length = 32;     // positions of a thread; with fewer, strips are widened
constexpr int min_strips_per_sm = 3;     // that widening must leave
constexpr int small_fill_percent = 90;   // of the SMs, that a small input's strips should reach
constexpr int small_thread_bytes = 256;  // that a thread loads, at most, in a small input
constexpr int split_below_percent = 180; // strips for each 100 SMs; with fewer, the axis is split
constexpr int even_waves_below = 4; // waves; with fewer, blocks loop over equal numbers of jobs

} // namespace rb::onepass::columns::tuning
