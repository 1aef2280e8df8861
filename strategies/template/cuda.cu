// A CUDA strategy to copy and change:  reducebench run --plugin cuda.cu
#include <reducebench/strategy.h>

static __global__ void sum(const float *input, int64_t n, float *total) {
    float mine = 0;
    for (int64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        mine += input[i];
    }
    for (int distance = 16; distance > 0; distance /= 2) {
        mine += __shfl_down_sync(0xffffffff, mine, distance);
    }
    if (threadIdx.x % 32 == 0) {
        atomicAdd(total, mine);
    }
}

static const char *plan(const rb_case *what, rb_plan * /*chosen*/) {
    return what->holds & RB_HOLDS_SUBNORMAL ? "atomicAdd flushes subnormals" : nullptr;
}

static const char *run(const rb_call *call) {
    auto *stream = static_cast<cudaStream_t>(call->stream);
    cudaMemsetAsync(call->output, 0, sizeof(float), stream); // it starts as garbage
    sum<<<4 * call->what->processors, 256, 0, stream>>>(
        static_cast<const float *>(call->input), call->what->n, static_cast<float *>(call->output));
    const cudaError_t error = cudaGetLastError(); // of either call
    return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER,    .name = "my-cuda-sum", .backend = RB_CUDA, .types = RB_BIT(RB_F32),
    .ops = RB_BIT(RB_SUM), .plan = plan,          .run = run};
