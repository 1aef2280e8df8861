// Split reductions, as in a split-K GEMM. Each of the blocks that share a result writes a partial
// State to scratch, and a second launch combines them in a fixed order. That costs less than a
// fence and a ticket at the end of every block, and needs no zeros.
#pragma once

#include <reducebench/block/reduce.cuh>
#include <reducebench/device/launch.cuh>
#include <reducebench/device/launch_shape.cuh>

namespace rb::onepass {

constexpr int combine_block = 256;

// A result has a team of 2^team_log lanes, or the whole block.
template <class Op>
__global__ void __launch_bounds__(combine_block)
    combine_partials(const typename Op::State *partials, int64_t outputs, int64_t splits,
                     int team_log, Results<typename Op::Output> results) {
    const int team = 1 << team_log;
    const int64_t result = thread_in_grid() >> team_log;
    const int member = static_cast<int>(threadIdx.x) & (team - 1);
    grid_dependency_sync();
    auto state = Op::identity();
    if (result < outputs) {
#pragma unroll(sizeof state <= 32 ? 4 : 1)
        for (int64_t split = member; split < splits; split += team) {
            state = Op::combine(state, partials[split * outputs + result]);
        }
    }
    state = team > warp_size ? block_reduce<Op>(state) : team_reduce<Op>(state, team);
    if (member == 0 && result < outputs) {
        store_result<Op>(results, result, state);
    }
}

// The most splits whose partials stay under 1 MiB, or under 1% of the input.
inline int64_t max_splits(int64_t input_bytes, int64_t outputs, int64_t state_bytes) {
    return std::max<int64_t>(1,
                             std::max<int64_t>(1 << 20, input_bytes / 101) / outputs / state_bytes);
}

// The partials are in order of split, and then of result. With no splits, each result is that of no
// elements.
template <class Op>
cudaError_t launch_combine(const void *partials, int64_t outputs, int64_t splits,
                           Results<typename Op::Output> results, cudaStream_t stream) {
    constexpr int loads = 4;
    int team_log = 0;
    while (loads << team_log < splits && 1 << team_log < combine_block) {
        team_log++;
    }
    const int block = 1 << team_log > warp_size ? 1 << team_log : combine_block;
    const int64_t grid = divide_up(outputs, block >> team_log);
    return grid > INT32_MAX ? cudaErrorInvalidValue
                            : launch_overlapped<combine_partials<Op>>(
                                  static_cast<int>(grid), block, 0, stream,
                                  static_cast<const typename Op::State *>(partials), outputs,
                                  splits, team_log, results);
}

// Sizes the scratch for the partials, or calls launch() and then combines them, if there are
// several.
template <class Op, class Launch>
cudaError_t launch_and_combine(void *scratch, size_t &bytes, int64_t outputs, int64_t splits,
                               Results<typename Op::Output> results, cudaStream_t stream,
                               Launch launch) {
    const size_t needed = splits > 1 ? splits * outputs * sizeof(typename Op::State) : 0;
    return size_or_launch(scratch, bytes, needed, [&] {
        const cudaError_t error = launch();
        return error != cudaSuccess || splits <= 1
                   ? error
                   : launch_combine<Op>(scratch, outputs, splits, results, stream);
    });
}

} // namespace rb::onepass
