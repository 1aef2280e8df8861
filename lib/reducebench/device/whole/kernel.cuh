// A whole array in one launch: each thread keeps several 16-byte loads in flight and accumulates in
// registers, and the last block combines the blocks' results (grid.cuh).
#pragma once

#include <reducebench/device/grid.cuh>
#include <reducebench/device/launch.cuh>
#include <reducebench/device/whole/tiles.cuh>
#include <reducebench/thread/accumulator.cuh>

namespace rb::onepass::whole {

// A small input is bound by instruction latency, so each kernel has only the code that its sizes
// need. This one is a single block of a fixed size.
template <class Op>
__global__ void __launch_bounds__(tuning::min_block, 1)
    single_block_kernel(Tiles<typename Op::Input> tiles, Results<typename Op::Output> results) {
    constexpr int warps = tuning::min_block / warp_size;
    __shared__ typename Op::State warp_states[warps];
    __builtin_assume(blockIdx.x == 0 && blockDim.x == tuning::min_block &&
                     threadIdx.x < tuning::min_block);
    Accumulator<Op> accumulator;
    tiles.read_once(accumulator);
    typename Op::State state = whole_warp_reduce<Op>(accumulator.state());
    if (lane_id() == 0) {
        warp_states[threadIdx.x / warp_size] = state;
    }
    __syncthreads();
    if (threadIdx.x == 0) {
        store_result<Op>(results, 0, combine_all<Op, warps>(warp_states));
    }
}

// If Loads > 0, a thread takes one step of that many loads, and one warp combines the blocks'
// results. Otherwise it loops over any number of steps.
template <class Op, int Loads = 0, Order Direction = Order::ascending>
__global__ void __launch_bounds__(max_block, 1)
    kernel(Tiles<typename Op::Input> tiles, Results<typename Op::Output> results, void *scratch) {
    tiles.template prefetch<Direction>();
    grid_dependency_sync();
    GridReduction<Op> grid(scratch);
    Accumulator<Op, Direction> accumulator;
    if constexpr (Loads > 0) {
        tiles.template read_once<Loads>(accumulator);
    } else {
        tiles.template read<tuning::long_step_loads, Direction>(accumulator);
    }
    typename Op::State state = accumulator.state();
    const bool one_warp_finishes = Loads > 0 || grid.one_warp_can_finish(gridDim.x, blockDim.x);
    if (one_warp_finishes ? grid.finish_in_one_warp(state) : grid.finish(state)) {
        store_result<Op>(results, 0, state);
    }
}

// Whether a vector of each input holds the same indices.
template <class Op, class Types = Inputs<Op>>
constexpr bool widths_match = false;
template <class Op, class... T>
inline constexpr bool widths_match<Op, Inputs<Op, Several<T...>>> =
    ((Vector<T>::width == Vector<typename Op::Input>::width) && ...);

// For several inputs: a grid-stride loop over their first `vectors` vectors, and then one over
// single elements.
template <class Op>
__global__ void __launch_bounds__(tuning::multi_input_block)
    multi_input_kernel(Inputs<Op> inputs, int64_t vectors, int64_t n,
                       Results<typename Op::Output> results, void *scratch) {
    constexpr int width = Vector<typename Op::Input>::width;
    grid_dependency_sync();
    GridReduction<Op> grid(scratch);
    auto state = Op::identity();
    if constexpr (widths_match<Op>) {
        for (int64_t i = thread_in_grid() * width; i < vectors * width;
             i += threads_in_grid() * width) {
            state = load_and_fold<Op>(state, inputs, i);
        }
    }
    for (int64_t i = vectors * width + thread_in_grid(); i < n; i += threads_in_grid()) {
        state = Op::combine(state, inputs.lift(i, i));
    }
    if (grid.finish(state)) {
        store_result<Op>(results, 0, state);
    }
}

} // namespace rb::onepass::whole
