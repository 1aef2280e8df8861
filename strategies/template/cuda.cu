// A CUDA strategy to copy and change:  reducebench run --plugin cuda.cu
#include <cuda_runtime.h>
#include <reducebench/strategy.h>

static __global__ void sum(const float *input, int64_t n, float *total) {
    float mine = 0;
    const int64_t stride = int64_t{gridDim.x} * blockDim.x;
    for (int64_t i = int64_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) {
        mine += input[i];
    }
    for (int distance = 16; distance > 0; distance /= 2) {
        mine += __shfl_down_sync(0xffffffff, mine, distance);
    }
    if (threadIdx.x % 32 == 0) {
        atomicAdd(total, mine);
    }
}

// Returns NULL to accept the case, or the reason to decline it.
static const char *plan(const rb_case *what, rb_plan *chosen) {
    chosen->launch = {.block = 256, .grid = 4 * what->processors};
    return what->holds & RB_HOLDS_SUBNORMAL ? "atomicAdd flushes subnormals" : nullptr;
}

// Enqueues one reduction. The output starts as garbage.
static const char *run(const rb_call *call) {
    auto *stream = static_cast<cudaStream_t>(call->stream);
    auto *total = static_cast<float *>(call->output);
    cudaMemsetAsync(total, 0, sizeof *total, stream);
    sum<<<call->plan->launch.grid, call->plan->launch.block, 0, stream>>>(
        static_cast<const float *>(call->input), call->what->n, total);
    const cudaError_t error = cudaGetLastError(); // of either call
    return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}

RB_STRATEGY = {RB_STRATEGY_HEADER,
               .name = "my-cuda-sum",
               .summary = "one atomic for each warp",
               .backend = RB_CUDA,
               .types = RB_BIT(RB_F32),
               .ops = RB_BIT(RB_SUM),
               .plan = plan,
               .run = run};
