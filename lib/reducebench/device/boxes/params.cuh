// A reduction along any axes, tiled into boxes that each fit in shared memory, as for TMA. This
// file has what the host tells the kernel.
//
//   box     some results (its kept axes) and a part of the row of each (its reduced axes)
//   chunk   a part of a box that is contiguous in the input
//   fiber   one result's elements along the box's longest reduced axis
//   slice   one of the threads that share a result
//   job     the boxes that add up to some results, or to one split of them
//   step    one box of a job
//
// Summing 8192 x 8192 floats over axis 0, a box is 32 chunks of 256 floats. Thread t folds a fiber
// of 32 down column t, and keeps its State from one step to the next.
#pragma once

#include <reducebench/device/boxes/tuning.cuh>
#include <reducebench/thread/coordinates.cuh>
#include <reducebench/thread/vector.cuh>

namespace rb::onepass::boxes {

using Count = Divisor<uint32_t>;

constexpr int max_batch = 8;
constexpr int max_stages = 5;

template <class Op>
constexpr int resident_blocks = tuning::resident_blocks(sizeof(typename Op::State));
template <class Op>
constexpr bool loads_vectors = fills_vectors<typename Op::Input> && input_count<Op> == 1;

// Each of a block's first threads works out one Step, for a ring of those to come.
constexpr uint32_t ring_steps = 64;

// The boxes along the kept axes, or along the reduced ones. At most one axis of each kind is tiled.
// The last box along it is moved back to lie inside the tensor, so that every copy is the same, and
// the threads skip what it repeats.
struct Boxes {
    Count along_tiled;
    Offsets moved_back = {}; // bytes of input, and of shared memory
    Coordinates start;       // bytes of input, and results or indices

    __device__ __forceinline__ bool is_last(uint32_t box) const {
        return along_tiled.remainder(box) == along_tiled.value - 1;
    }
};

struct Plan {
    int block, grid;
    int stages;               // boxes that a block holds at once
    int stage_bytes;          // of each, with all its inputs
    int input_bytes;          // of each input in a stage
    bool by_vectors;          // a fiber's elements are whole vectors along the innermost axis
    uint32_t prefetch_blocks; // blocks that prefetch their first box

    Count job_boxes; // kept boxes; a job is one of them, and then a split
    Count job_steps; // the splits interleave along the reduced boxes
    uint32_t jobs, splits;
    int64_t outputs, first_result;

    int64_t input_begin, input_end; // bytes from the first box's start
    int chunk_bytes;
    uint32_t chunk_count;
    int copiers_log;       // of the threads that share a chunk
    uint32_t bulk_copiers; // threads that copy whole chunks by TMA, or 0

    // Of a row so short that a thread takes it as one batch, or else 0.
    int short_length;
    int short_offsets[max_batch]; // bytes of shared memory, in order of index

    // Threads count through `inner_outputs` results, then the slices, then the other results.
    Count inner_outputs, slices;
    Count slices_along;      // slices that interleave along one fiber
    Count slices_across;     // slices that take different fibers
    bool along_fibers_first; // or else a result's neighbouring slices take different fibers
    int team_log;            // of the lanes that combine a result's slices
    Offsets fiber_stride;    // from one element of a fiber to the next: bytes, and indices
    Offsets slice_stride;    // the same, from one of a slice's to its next
    int box_outputs[2]; // each of these is for a whole box, and for the last along the tiled axis
    int box_fibers[2];
    int fiber_length[2];

    Coordinates chunks;  // bytes of input, and of shared memory
    Coordinates results; // bytes of shared memory, and results
    Coordinates fibers;  // bytes of shared memory, and indices
    Boxes kept, reduced;
};

// Bytes from the first input to each. Its own are 0, and the kernel does not read them.
template <int N>
struct InputOffsets {
    uintptr_t global[N];
    int shared[N]; // within a stage
};

// What all the threads need to know of one step.
struct alignas(16) Step {
    uintptr_t source; // 0 for a step past the end of the row
    int64_t result, index;
    uint16_t start; // the first new element, in bytes from the stage's start
    uint16_t outputs, fibers, fiber_length;
};

} // namespace rb::onepass::boxes
