// Tuned numbers for rows of one length, from Hopper. An SM is a multiprocessor.
#pragma once

#include <cstdint>

namespace rb::onepass::rows::tuning {

constexpr int max_tiny_row = 3;             // elements; one thread takes such a row, without a loop
constexpr int64_t long_row_bytes = 8 << 10; // from here, a row is not staged in shared memory
constexpr int split_multiple = 128;         // elements, that a split's length is a multiple of
constexpr int blocks_per_sm = 4;            // that a small input is spread over

// Bytes of input for each block.
struct Range {
    int64_t least, most;
};
constexpr Range short_rows_bytes = {2 << 10, 8 << 10};
constexpr Range long_rows_bytes = {16 << 10, 64 << 10};

// From here, a row may have a block of 1024 to itself.
constexpr int64_t unsplit_row_bytes = 128 << 10;
constexpr int unsplit_waves = 8; // from here, a partial last wave doesn't matter

// A row of under `row_bytes` has a block of this many threads.
struct Block {
    int64_t row_bytes;
    int threads;
};
constexpr Block blocks[] = {{12 << 10, 128}, {INT64_MAX, 256}};
constexpr Block compute_bound_blocks[] = {
    {256, 64}, {12 << 10, 32}, {32 << 10, 128}, {INT64_MAX, 256}};
constexpr int64_t compute_bound_from = 128 << 10; // bytes an SM, which fill it with such blocks

} // namespace rb::onepass::rows::tuning
