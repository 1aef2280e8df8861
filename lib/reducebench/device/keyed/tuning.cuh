// The tuned numbers of reductions by key. They are from an H100.
#pragma once

namespace rb::onepass::keyed::tuning {

// Bins in shared memory.
constexpr int table_block = 1024;     // threads
constexpr int min_table_block = 256;  // threads, for a small input
constexpr int cells_per_thread = 4;   // that are worth more threads than that
constexpr int table_batches = 2;      // batches that a thread loads at once
constexpr int histogram_keys = 16;    // keys that a thread loads at once, at least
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

// Combining the terms that blocks leave.
constexpr int combine_threads = 256; // threads of a block
constexpr int combine_blocks = 8;    // on a multiprocessor
constexpr int combine_loads = 8;     // terms that a thread loads at once

// The estimates that choose between the methods, fitted to timed cases. These are fixed costs.
constexpr double direct_ns = 3000;     // a launch, and a table's barriers and first loads
constexpr double combine_ns = 800;     // the launch that combines tables
constexpr double partition_ns = 16000; // the four launches of a pass
constexpr double sort_ns = 2800;       // a launch of the sort
constexpr double gather_ns = 3300;     // the two launches after it

// These are the time of one multiprocessor, while all of them work.
constexpr double memory_ns = 0.042; // a byte of device memory
constexpr double cache_ns = 0.014;  // a byte that another block has brought into L2
constexpr double count_ns = 0.042;  // a key that is offered to a histogram's table
constexpr double add_ns = 0.085;    // an element that is offered to another, for each word it needs
constexpr double word_ns = 0.2;     // a word of a table, cleared and read
constexpr double result_ns = 0.3;   // a result of a table, written
constexpr double record_ns = 0.2;   // an element, partitioned and added, beside its bytes
constexpr double digit_ns = 0.44;   // a key, in one pass of the sort
constexpr double row_ns = 6;        // a row that is gathered, beside its bytes

} // namespace rb::onepass::keyed::tuning
