// Softmax, the norms and cross-entropy: a block takes a row, and then a weight's gradient.
#include <reducebench/dispatch.cuh>
#include <reducebench/textbook/block_team.cuh>
#include <reducebench/textbook/norms.h>

namespace {

__global__ void __launch_bounds__(rb::max_block)
    block_norms(const __grid_constant__ rb_norm_job job) {
    for (int64_t row = blockIdx.x; row < job.read.rows; row += gridDim.x) {
        rb_do_norm_row(&job, row);
    }
}

__global__ void __launch_bounds__(rb::max_block)
    block_weights(const __grid_constant__ rb_norm_job job, int64_t weights) {
    for (int64_t weight = blockIdx.x; weight < weights; weight += gridDim.x) {
        rb_do_weight(&job, weight);
    }
}

const char *run(const rb_call *call) {
    const rb_launch launch = call->plan->launch;
    auto *const stream = static_cast<cudaStream_t>(call->stream);
    const rb_norm_job job = rb_norm_job_of(call);
    if (call->what->n > 0) {
        block_norms<<<launch.grid, launch.block, 0, stream>>>(job);
    }
    const int64_t weights = job.dweight ? call->what->output_counts[1] : 0;
    if (weights > 0) {
        block_weights<<<rb::grid_for(weights, 1), launch.block, 0, stream>>>(job, weights);
    }
    return rb::reason(cudaGetLastError());
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "block-norms",
    .summary = "a block reads each row once for each of its sums, in doubles",
    .backend = RB_CUDA,
    .flags = RB_DETERMINISTIC | RB_TAKES_BLOCK | RB_OPTIONAL_OUTPUTS,
    .types = RB_FLOATS,
    .shapes = RB_ALL_SCANS | RB_ALL_REDUCTIONS,
    .plan = rb::plan_block_for_each_row,
    .run = run,
    .operations = RB_NORM_OPERATIONS,
};
