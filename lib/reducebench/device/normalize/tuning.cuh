// Tuned numbers for softmax, the norms and cross-entropy, from Hopper. An SM is a multiprocessor,
// and an item is a vector of 16 bytes of each input.
#pragma once

namespace rb::onepass::normalizing::tuning {

constexpr int max_threads = 512;  // of a block of rows
constexpr int max_lanes = 256;    // threads of a block of columns, and so vectors across a tile
constexpr int block = 128;        // threads, where several teams share a block
constexpr int fill_threads = 256; // for each SM, that a small input is spread over

// Bytes of input.
constexpr int min_piece_bytes = 16 << 10;  // for a block, where few units are spread over the SMs
constexpr int max_piece_bytes = 108 << 10; // of shared memory, so that an SM has two blocks

// Bytes of input for each SM, as L2 grows with the GPU.
constexpr int cached_bytes = 500 << 10;   // up to here, much of a second read comes from L2
constexpr int max_turn_bytes = 180 << 10; // of a row that L2 keeps from its fold to its emit
constexpr int lag_bytes = 40 << 10;       // that are folded between the two

// Rows.
constexpr int items = 6;              // for a thread
constexpr int long_items = 12;        // in a row of several blocks
constexpr int staged_items = 4;       // where it copies its weights too
constexpr int register_items = 4;     // that it can hold without shared memory
constexpr int summed_items = 4;       // whose weights' gradients it can keep in registers
constexpr int few_lanes = 4;          // threads of a row, at least
constexpr int summed_block = 256;     // threads, whose weights' gradients make one partial sum
constexpr int max_summed_rows = 512;  // of one team, which bounds the chain of roundings
constexpr int piece_bytes = 32 << 10; // of input, for a block
constexpr int large_piece_bytes = 64 << 10; // where a team writes nothing, or stays for many rows
constexpr int split_piece_bytes = 48 << 10;
constexpr int max_pieces = 8; // for each SM, of a row whose every block combines all their states

// Columns.
constexpr int short_run_bytes = 256; // a run under this is taken as a group of columns
constexpr int min_width = 128;       // bytes of a tile
constexpr int max_width = 512;
constexpr int column_vectors = 16; // for a thread, of all inputs
constexpr int emit_vectors = 8;    // the same in a block that only emits
constexpr int column_piece_bytes = 64 << 10;
constexpr int fold_blocks = 2;  // for each SM, of split tiles
constexpr int max_passes = 256; // of one block, which bounds the chain of roundings

} // namespace rb::onepass::normalizing::tuning
