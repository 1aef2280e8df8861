// Tuned numbers for softmax, the norms and cross-entropy, from Hopper. An SM is a multiprocessor.
#pragma once

#ifndef TUNED
#define TUNED constexpr
#endif

namespace rb::onepass::normalizing::tuning {

constexpr int max_threads = 512;
constexpr int max_lanes = 256; // vectors across a tile of columns
constexpr int summed_items = 4; // vectors whose weights' gradients a thread can keep in registers

TUNED int items = 6;
TUNED int long_items = 12;
TUNED int staged_items = 4;
TUNED int min_lanes = 8;
TUNED int block = 128;
TUNED int fill_threads = 256;
TUNED int piece_bytes = 32 << 10;
TUNED int max_piece_bytes = 108 << 10;
TUNED int min_piece_bytes = 16 << 10;
TUNED int max_cluster = 16;
TUNED int force_split = 0;
TUNED int split_bytes = 48 << 10;
TUNED int max_turn_bytes = 24 << 20;
TUNED int lag_bytes = 9 << 20;
TUNED int fold_items = 8;
TUNED int emit_items = 8;
TUNED int emit_threads = 128;
TUNED int narrow = 1;
TUNED int summed_block = 256;
TUNED int summed_waves = 1;
TUNED int summed_bytes = 64 << 10;
TUNED int stages = 2;
TUNED int stage_weights = 0;
TUNED int streaming = 1;
TUNED int early = 1;
TUNED int peel = 2;
TUNED int column_threads = 256;
TUNED int column_items = 16;
TUNED int column_bytes = 64 << 10;
TUNED int min_width = 128;
TUNED int max_width = 512;
TUNED int split_width = 512;
TUNED int fold_blocks = 3;
TUNED int short_run_bytes = 512;

} // namespace rb::onepass::normalizing::tuning
