// What the kernels are told. A team of threads takes a unit, which is a row or a tile of columns.
// It is part of a block, or has several blocks, each with a piece of the unit. The unit is cut into
// chunks, and a thread copies up to `items` vectors of one chunk to shared memory.
#pragma once

#include <reducebench/device/normalize/layout.cuh>

namespace rb::onepass::normalizing {

// A unit that a block or a cluster can hold is read once. A larger one is split: one launch folds
// its pieces into scratch, and another reads them again to emit.
// In turns, one launch does both: its blocks fold a unit, and then emit one that is still in L2.
enum class Phase : uint8_t { whole, fold, emit, in_turns };

constexpr int counter_words = 8; // so that each counter has a sector

// What every kernel reads comes first, as each line of the parameters is a miss of its own.
struct Params {
    int64_t first_unit = 0, units = 0; // of this launch
    int64_t teams = INT64_MAX;         // rows: a team takes every so manyth unit
    int64_t length = 0;
    float per_element = 0;
    int per_block = 1;         // teams
    Divisor<uint32_t> threads; // of a team in one block
    Divisor<uint32_t> pieces;
    int items = 1;
    int lanes_log = 0; // rows: a chunk has so many neighbouring threads
    int peel = 1;      // rows: a run's vectors start at a multiple of so many elements
    Phase phase = Phase::whole;
    bool stages_weights = false; // rows: they are copied to shared memory too
    bool is_aligned = false;     // columns: a thread's are a vector of the output

    // Partial sums of the weights' gradients, and then of the biases': [partials][weights].
    void *sums = nullptr;
    int64_t partials = 0, weights = 0;

    Axis run;  // the reduced axis along which a thread's vectors lie
    Axes kept; // without that of the columns

    Axes segments;           // the other reduced axes, whose every position starts a run
    Divisor<uint64_t> parts; // chunks of each run
    int64_t chunks = 0;
    int64_t channels = 0; // of a group
    int64_t cells = 0;    // channels of all rows

    void *states = nullptr; // of a split unit: [unit][row][states_of_row]
    int states_of_row = 1;
    void *finished = nullptr;     // of split units: each tile's Rows, or each row's State
    unsigned *counters = nullptr; // in turns: of tickets, and then of each unit
    int lag = 0;                  // in turns: units between a fold and its emit
    int rows = 1;                 // of a unit, at most

    // Columns only.
    int passes = 1;          // chunks that a block folds
    int table_offset = 0;    // bytes into shared memory
    Divisor<uint32_t> depth; // threads that share a column in a block
    Divisor<uint32_t> lanes; // vectors across a tile
    Divisor<uint32_t> group; // the extent of `inner`
    Divisor<uint64_t> tiles;
    Axis across; // the kept axis
    Axis inner;  // a reduced axis within that, whose columns belong to one row

    template <class R>
    __device__ __forceinline__ R reciprocal_length() const {
        return sizeof(R) == sizeof(float) ? per_element : 1 / static_cast<R>(length);
    }
};

} // namespace rb::onepass::normalizing
