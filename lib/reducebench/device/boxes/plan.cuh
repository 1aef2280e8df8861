// A reduction along any axes, cut into boxes that each fit in shared memory.
//
//   box     some results (its kept axes) and a part of the elements of each (its reduced axes)
//   run     a stretch of a box that is one stretch of the input
//   line    elements of one result along the box's longest reduced axis, which a thread walks
//   slice   one of the threads that share a result
//   job     the boxes that add up to some results, or to one piece of them
//   step    one box of a job
//
// Summing 8192 x 8192 floats over axis 0, a box is 32 runs of 256 floats. Thread t walks a line of
// 32 down column t, and keeps its State from one step to the next.
#pragma once

#include <reducebench/thread/coordinates.cuh>

namespace rb::onepass::boxes {

using Count = Divisor<uint32_t>;

constexpr int largest_block = 256;
constexpr int longest_batch = 8;
constexpr int max_stages = 5;

// Each of a block's first threads works out one Step, for a ring of those to come.
constexpr uint32_t ring_steps = 64;

// The boxes along the kept axes, or along the reduced ones. At most one axis of each kind is cut
// through. The last box along it is moved back to lie inside the tensor, so that every copy is the
// same, and the threads skip what it repeats.
struct Boxes {
    Count along_cut;
    Offsets moved_back = {}; // bytes of input, and of shared memory
    Coordinates start;       // bytes of input, and results or indices

    __device__ __forceinline__ bool is_last(uint32_t box) const {
        return along_cut.remainder(box) == along_cut.value - 1;
    }
};

struct Plan {
    int block, grid;
    int stages;           // boxes that a block holds at once
    int stage_bytes;      // of each, with both inputs if there are two
    int second_at;        // where the second input lies in a stage
    bool by_vectors;      // a line's elements are whole vectors along the innermost axis
    uint32_t prefetchers; // blocks that prefetch their first box

    Count job_boxes; // kept boxes; a job is one of them, and then a piece
    Count job_steps; // the pieces take turns through the reduced boxes
    uint32_t jobs, pieces;
    int64_t outputs, first_result;

    int64_t input_begin, input_end; // bytes from the first box's start
    int run_bytes;
    uint32_t run_count;
    int copiers_log;       // of the threads that share a run
    uint32_t bulk_copiers; // threads that hand whole runs to the copy engine, or 0

    // Of a reduction so short that a thread takes it as one batch, or else 0.
    int short_length;
    int short_places[longest_batch]; // bytes of shared memory, in order of index

    // Threads count through `inner_outputs` results, then the slices, then the other results.
    Count inner_outputs, slices;
    Count slices_along;      // slices that take turns along one line
    Count slices_across;     // slices that take lines in turn
    bool splits_lines_first; // or else a result's neighbouring slices take different lines
    int team_log;            // of the lanes that join a result's slices
    Offsets walk;            // from one element of a line to the next: bytes, and indices
    Offsets stride;          // the same, from one of a slice's to its next
    int box_outputs[2];      // each of these is for a whole box, and for the last along the cut
    int box_lines[2];
    int line_length[2];

    Coordinates runs;    // bytes of input, and of shared memory
    Coordinates results; // bytes of shared memory, and results
    Coordinates lines;   // bytes of shared memory, and indices
    Boxes kept, reduced;
};

// What all the threads need to know of one step.
struct alignas(16) Step {
    uintptr_t source; // 0 for a step past the end of the reduction
    int64_t result, index;
    uint16_t start; // the first new element, in bytes from the stage's start
    uint16_t outputs, lines, line_length;
};

} // namespace rb::onepass::boxes
