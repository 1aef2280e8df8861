// Tuned numbers for exact sums of whole arrays, from Hopper. The rest are those of
// whole/tuning.cuh.
#pragma once

namespace rb::exact::tuning {

constexpr int block = 512;          // threads, at most
constexpr int small_block = 256;    // threads, where the windows of those don't fit, as on sm_75
constexpr int waves_from = 1 << 18; // vectors a multiprocessor; a block costs more than in onepass

} // namespace rb::exact::tuning
