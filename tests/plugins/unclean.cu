// One fault for each of compute-sanitizer's tools, chosen by the size, to show that they are
// watching.
#include <reducebench/strategy.h>

static __global__ void misbehave(const float *input, int64_t n, const float *scratch,
                                 float *total) {
    __shared__ volatile float shared;
    if (n == 1) {
        *total = input[n];
    } else if (n == 2) {
        shared = static_cast<float>(threadIdx.x);
        *total = shared;
    } else if (n == 3) {
        *total = *scratch;
    } else {
        __syncwarp(static_cast<unsigned>(n));
    }
}

static const char *plan(const rb_case * /*what*/, rb_plan *chosen) {
    chosen->scratch_bytes = sizeof(float);
    return nullptr;
}

static const char *run(const rb_call *call) {
    misbehave<<<1, 64, 0, static_cast<cudaStream_t>(call->stream)>>>(
        static_cast<const float *>(call->input), call->what->n,
        static_cast<const float *>(call->scratch), static_cast<float *>(call->output));
    const cudaError_t error = cudaGetLastError();
    return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER,    .name = "unclean", .backend = RB_CUDA, .types = RB_BIT(RB_F32),
    .ops = RB_BIT(RB_SUM), .plan = plan,      .run = run};
