// The kernels for a whole array. Each reduces it in one launch.
#pragma once

#include <reducebench/device/grid.cuh>
#include <reducebench/device/launch.cuh>
#include <reducebench/device/whole/tiles.cuh>
#include <reducebench/thread/running.cuh>

namespace rb::onepass::whole {

// A small input's time is mostly instructions waiting for each other, so each kernel has no more of
// them than its inputs need. This one is a single block of a fixed size.
template <class Op>
__global__ void __launch_bounds__(tuning::min_block, 1)
    single_block_kernel(Tiles<typename Op::Input> tiles, Results<typename Op::Output> results) {
    constexpr int warps = tuning::min_block / warp_size;
    __shared__ typename Op::State warp_states[warps];
    __builtin_assume(blockIdx.x == 0 && blockDim.x == tuning::min_block &&
                     threadIdx.x < tuning::min_block);
    Running<Op> running;
    tiles.read_once(running);
    typename Op::State state = whole_warp_reduce<Op>(running.state());
    if (lane_id() == 0) {
        warp_states[threadIdx.x / warp_size] = state;
    }
    __syncthreads();
    if (threadIdx.x == 0) {
        store_result<Op>(results, 0, combine_all<Op, warps>(warp_states));
    }
}

// With `Loads`, a thread takes one step of that many, and one warp combines the blocks' results.
// Without, it takes any number of steps.
template <class Op, int Loads = 0, Order Direction = Order::rising>
__global__ void __launch_bounds__(max_block, 1)
    kernel(Tiles<typename Op::Input> tiles, Results<typename Op::Output> results, void *scratch) {
    tiles.template prefetch<Direction>();
    grid_dependency_sync();
    GridReduction<Op> grid(scratch);
    Running<Op, Direction> running;
    if constexpr (Loads > 0) {
        tiles.template read_once<Loads>(running);
    } else {
        tiles.template read<tuning::long_step_loads, Direction>(running);
    }
    typename Op::State state = running.state();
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
