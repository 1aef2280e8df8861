// A reduction along any axes, tiled into boxes that each fit in shared memory, as for TMA. This
// file has the kernel's parameters.
//
//   box     a tile of the tensor: some results (kept axes), and a part of each one's row
//   chunk   a part of a box that is contiguous in the input
//   fiber   one result's elements along the box's longest reduced axis
//   slice   one thread's share of a result, as in a sliced-K GEMM
//   job     a block's unit of work: all the boxes of some results, or one split of them
//   step    one iteration of the main loop, which reduces one box
//
// Summing 8192 x 8192 floats over axis 0, a box is 32 chunks of 256 floats. Thread t folds a fiber
// of 32 down column t, and keeps its State from one step to the next.
#pragma once

#include <reducebench/device/boxes/tuning.cuh>
#include <reducebench/thread/coordinates.cuh>
#include <reducebench/thread/vector.cuh>

namespace rb::onepass::boxes {

using Divisor32 = Divisor<uint32_t>;

constexpr int max_batch = 8;
constexpr int max_stages = 5;

template <class Op>
constexpr int resident_blocks = tuning::resident_blocks(sizeof(typename Op::State));
template <class Op>
constexpr bool loads_vectors = fills_vectors<typename Op::Input> && input_count<Op> == 1;

// The size of a ring buffer of the Steps to come, each computed by one thread.
constexpr uint32_t ring_steps = 64;

// The boxes along the kept axes, or along the reduced ones. At most one axis of each kind is tiled.
// The last box along it overlaps the one before, so that it lies inside the tensor and every copy
// has one size. The threads skip the overlap.
struct Boxes {
    Divisor32 tiled_count;
    Offsets overlap = {}; // source and target in bytes
    Coordinates start;    // source in bytes, target in results or indices

    __device__ __forceinline__ bool is_last(uint32_t box) const {
        return tiled_count.remainder(box) == tiled_count.value - 1;
    }
};

struct Plan {
    int block, grid;
    int stages;               // boxes that a block holds at once
    int stage_bytes;          // of each, with all its inputs
    int input_bytes;          // of each input in a stage
    bool by_vectors;          // a fiber's elements are whole vectors along the innermost axis
    uint32_t prefetch_blocks; // blocks that prefetch their first box

    Divisor32 kept_boxes; // job = split * kept_boxes + box
    Divisor32 job_steps;  // the splits interleave along the reduced boxes
    uint32_t jobs, splits;
    int64_t outputs, first_result;

    int64_t input_begin, input_end; // bytes from the first box's start
    int chunk_bytes;
    uint32_t chunk_count;
    int chunk_threads_log; // of the threads that share a chunk
    uint32_t tma_threads;  // threads that copy whole chunks by TMA, or 0

    // Of a row so short that a thread takes it as one batch, or else 0.
    int short_length;
    int short_offsets[max_batch]; // bytes of shared memory, in order of index

    // Threads count through `inner_outputs` results, then the slices, then the other results.
    Divisor32 inner_outputs, slices;
    Divisor32 slices_per_fiber;   // slices that interleave along one fiber
    Divisor32 fiber_groups;       // slices that take different fibers
    bool slices_interleave_first; // or else neighbouring slices take different fibers
    int team_log;                 // of the lanes that combine a result's slices
    Offsets fiber_stride;         // between a fiber's elements, in bytes and in indices
    Offsets slice_stride;         // the same between a slice's elements
    int box_outputs[2]; // each of these is for a whole box, and for the last along the tiled axis
    int box_fibers[2];
    int fiber_length[2];

    Coordinates chunks;  // source in bytes of input, target in bytes of shared memory
    Coordinates results; // source in bytes of shared memory, target in results
    Coordinates fibers;  // source in bytes of shared memory, target in indices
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
