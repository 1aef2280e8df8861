// The tuned numbers of reductions by key. They are from an H100.
#pragma once

namespace rb::onepass::keyed::tuning {

// Bins in shared memory.
constexpr int table_block = 1024;    // threads
constexpr int min_table_block = 256; // threads, for a small input
constexpr int cells_per_thread = 4;  // that are worth more threads than that
constexpr int table_batches = 2;     // batches that a thread loads at once
constexpr int histogram_keys = 16;   // keys that a thread loads at once, at least
constexpr int max_tile = 256;        // columns that a block takes
constexpr int elements_per_word = 8; // for each word of a table past the least that it needs
constexpr int elements_per_cell = 1; // that a block must have to be worth a table of its own
constexpr int min_range_cells = 128; // cells that are worth a block of their own
constexpr int hot_steps = 3;         // steps that are worth the search for a hot key
constexpr int hot_copies = 8;        // copies of a bin that make that search needless
constexpr int joining_lanes = 16;    // lanes that must see equal keys before a warp joins them

// Partitioning.
constexpr int partition_block = 512; // threads, and the most partitions
constexpr int min_partitions = 128;  // about one for each multiprocessor
constexpr int list_block = 512;      // threads that add a partition
constexpr int tile_group = 4;        // tiles whose segments one of them lists
constexpr int record_bytes = 32;     // of records that it loads at once
constexpr int table_quads = 4096;    // quads that take as long as starting a table

// Sorting and gathering.
constexpr int sort_block = 512;     // threads, and the most values of a digit
constexpr int sort_min_keys = 2048; // keys that are worth a block of their own
constexpr int sort_loads = 8;       // keys that a thread loads at once
constexpr int count_loads = 17;     // vectors of the blocks' counts that it loads at once
constexpr int gather_block = 256;   // threads
constexpr int gather_blocks = 4;    // on a multiprocessor
constexpr int gather_loads = 4;     // rows that a thread loads at once
constexpr int min_chunk = 8;        // rows that a thread takes
constexpr int max_chunk = 128;      // the same, which bounds the rounding error of its sum

// Scattering.
constexpr int scatter_block = 1024;             // threads
constexpr int min_scatter_block = 256;          // threads, for a small input
constexpr int zero_blocks = 4;                  // on a multiprocessor, that clear the results
constexpr unsigned max_scatter_bytes = 1 << 26; // of scratch
constexpr int cached_bytes = 1 << 24;           // of results that stay in L2

// Combining the terms that blocks leave.
constexpr int combine_threads = 256; // threads of a block
constexpr int combine_blocks = 8;    // on a multiprocessor
constexpr int combine_loads = 8;     // terms that a thread loads at once

// The estimates that choose between the methods, fitted to timed cases. These are fixed costs.
constexpr double direct_ns = 3000;     // a launch, and a table's barriers and first loads
constexpr double combine_ns = 650;     // the launch that combines tables
constexpr double partition_ns = 16000; // the four launches of a pass
constexpr double sort_ns = 2800;       // a launch of the sort
constexpr double gather_ns = 2800;     // the two launches after it
constexpr double launch_ns = 1000;     // a launch of a scatter
constexpr double turn_ns = 2.2;        // each of its atomics that waits for the same line

// These are the time of one multiprocessor, while all of them work.
constexpr double memory_ns = 0.042; // a byte of device memory
constexpr double cache_ns = 0.014;  // a byte that another block has brought into L2
constexpr double count_ns = 0.036;  // a key that is offered to a histogram's table
constexpr double add_ns = 0.085;    // an element that is offered to another, for each word it needs
constexpr double word_ns = 0.2;     // a word of a table, cleared and read
constexpr double result_ns = 0.25;  // a result of a table, written
constexpr double record_ns = 0.2;   // an element, partitioned and added, beside its bytes
constexpr double digit_ns = 0.4;    // a key, in one pass of the sort
constexpr double row_ns = 5.6;      // a row that is gathered, beside its bytes
constexpr double scatter_ns = 0.5;  // an element, in one pass of a scatter
constexpr double sector_ns = 0.8;   // a sector of its atomics, in L2
constexpr double far_sector_ns = 2.7; // the same in device memory, which reads and writes it
constexpr double clear_ns = 0.05;     // a byte of its results, cleared or read

} // namespace rb::onepass::keyed::tuning
