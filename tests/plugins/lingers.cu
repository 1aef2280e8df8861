// A kernel of known duration: it sums, and ends $LINGER_US after it began, by the GPU's own clock.
#include <cstdlib>
#include <reducebench/block/reduce.cuh>
#include <reducebench/dispatch.cuh>

namespace {

__device__ uint64_t nanoseconds() {
    uint64_t now = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

__global__ void sum_and_linger(const float *input, int64_t n, float *output, uint64_t duration_ns) {
    const uint64_t start = nanoseconds();
    float mine = 0;
    for (int64_t i = threadIdx.x; i < n; i += blockDim.x) {
        mine += input[i];
    }
    mine = rb::block_reduce<rb::Sum<float>>(mine);
    if (threadIdx.x == 0) {
        *output = mine;
        while (nanoseconds() - start < duration_ns) {
        }
    }
}

uint64_t duration_ns;

const char *plan(const rb_case * /*what*/, rb_plan * /*chosen*/) {
    const char *microseconds = getenv("LINGER_US");
    duration_ns = microseconds != nullptr ? 1000 * strtoull(microseconds, nullptr, 10) : 0;
    return nullptr;
}

const char *run(const rb_call *call) {
    sum_and_linger<<<1, 256, 0, static_cast<cudaStream_t>(call->stream)>>>(
        static_cast<const float *>(call->input), call->what->n, static_cast<float *>(call->output),
        duration_ns);
    return rb::reason(cudaGetLastError());
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,    .name = "lingers", .backend = RB_CUDA, .types = RB_BIT(RB_F32),
    .ops = RB_BIT(RB_SUM), .plan = plan,      .run = run,
};
