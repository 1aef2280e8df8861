// Tuned numbers for whole arrays, from Hopper. A vector is 16 bytes, and an SM a multiprocessor.
#pragma once

#include <cstdint>

namespace rb::onepass::whole::tuning {

constexpr int min_block = 256;         // threads; also those of the single-block kernel
constexpr int multi_wave_block = 512;  // threads, at most, in a grid of several waves
constexpr int arg_extreme_block = 512; // threads, at most, for argmin and argmax of a short input
constexpr int two_step_block = 512;    // threads, for an input of two steps an SM
constexpr int multi_input_block = 512; // threads, for an operator over several inputs
constexpr int two_step_min_percent = 150; // blocks for each 100 SMs, for a two-step grid to pay
constexpr int long_step_loads = 8;        // vectors in flight for each thread, on a large input
constexpr int even_grid_from = 1024;      // vectors an SM; above, the grid is a multiple of the SMs
constexpr int long_steps_from = 24 << 10; // vectors an SM; above, steps are long
constexpr int waves_from = 1 << 16;       // vectors an SM; above, the grid has several waves
constexpr int max_prefetch_bytes = 9 << 20;    // of a grid; more only competes with the loads
constexpr int max_prefetch_vectors = 1024;     // of a block
constexpr int64_t max_cached_bytes = 34 << 20; // of a just-written input that L2 keeps whole

} // namespace rb::onepass::whole::tuning
