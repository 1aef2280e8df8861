// The tuned numbers of reductions by key. They are from an H100.
#pragma once

namespace rb::onepass::keyed::tuning {

// Bins in shared memory.
constexpr int table_block = 1024;     // threads
constexpr int min_table_block = 256;  // the same for a small input
constexpr int cells_per_thread = 4;   // that are worth more threads than that
constexpr int table_batches = 2;      // batches that a thread loads at once
constexpr int histogram_keys = 16;    // keys that a thread loads at once, at least
constexpr int prefetch_steps = 1;     // steps that a block's prefetch runs ahead
constexpr int max_tile = 256;         // columns that a block takes
constexpr int elements_per_word = 8;  // for each word of a table past the least that it needs
constexpr int free_words = 4096;      // words that a table may have for any input
constexpr int elements_per_cell = 1;  // that a block must have to be worth a table of its own
constexpr int min_range_cells = 1024; // cells that are worth a block of their own
constexpr int hot_steps = 3;          // steps that are worth the search for a hot key
constexpr int hot_copies = 8;         // copies of a bin that make that search needless
constexpr int joining_lanes = 16;     // lanes that must see equal keys before a warp joins them

// Partitioning.
constexpr int partition_block = 512; // threads, and the most partitions
constexpr int min_partitions = 32;   // fewer would queue for their counters
constexpr int prefetch_tiles = 1;
constexpr int table_quads = 4096;  // that take as long as a table's barriers and first loads
constexpr int quads_in_flight = 2; // groups of four records that a thread loads at once

// Sorting and gathering.
constexpr int sort_block = 512;     // threads, and the most values of a digit
constexpr int sort_min_keys = 2048; // keys that are worth a block of their own
constexpr int sort_loads = 8;       // keys that a thread loads at once
constexpr int gather_block = 256;   // threads
constexpr int gather_blocks = 4;    // on a multiprocessor
constexpr int finish_blocks = 4;    // the same, for the kernel after it
constexpr int gather_loads = 4;     // rows that a thread loads at once
constexpr int min_chunk = 8;        // rows that a thread takes
constexpr int max_chunk = 128;      // the same, which bounds the rounding error of its sum

// Combining the terms that blocks leave.
constexpr int combine_threads = 256; // threads of a block
constexpr int combine_blocks = 8;    // on a multiprocessor
constexpr int combine_loads = 8;     // terms that a thread loads at once

// The estimates that choose between the methods, in ns. All but the first two are of the time of
// one multiprocessor.
constexpr double launch_ns = 1800; // a dependent launch
constexpr double table_ns = 1000;  // a table's barriers and first loads
constexpr double byte_ns = 0.046;  // a byte of device memory
constexpr double load_ns = 0.016;  // a byte that one multiprocessor loads, if others leave it room
constexpr double result_ns = 0.2;  // a result of a table, written
constexpr double add_ns = 0.19;    // an element that is offered to a table
constexpr double count_ns = 0.04;  // the same for a histogram
constexpr double word_ns = 0.04;   // a word of a table, cleared and read
constexpr double partition_ns = 0.9; // an element, partitioned and added
constexpr double digit_ns = 1.2;     // a key, in one pass of the sort
constexpr double gather_bytes = 64;  // the least that a row costs to gather, in bytes

} // namespace rb::onepass::keyed::tuning
