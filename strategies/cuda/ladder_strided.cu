// Harris's step 2: the same additions, done by the first threads, so that no warp diverges.
// A warp's addresses are now a power of two apart, which causes bank conflicts.
#include <reducebench/textbook/ladder.cuh>

namespace {

template <class Op>
__global__ void strided(rb::Pass<Op> pass) {
    auto *tree = rb::ladder::shared_tree<Op>();
    const unsigned t = threadIdx.x;
    tree[t] = pass.load_or_identity(rb::thread_in_grid());
    for (unsigned stride = 1; stride < blockDim.x; stride *= 2) {
        __syncthreads();
        const unsigned i = 2 * stride * t;
        if (i < blockDim.x) {
            tree[i] = Op::combine(tree[i], tree[i + stride]);
        }
    }
    if (t == 0) {
        pass.write(blockIdx.x, tree[0]);
    }
}

const char *run(const rb_call *call) {
    return rb::ladder::run(call, 1, [](auto op) { return &strided<decltype(op)>; });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "ladder-strided",
    .summary = "Harris's step 2: the first threads do the work, with bank conflicts",
    .backend = RB_CUDA,
    .flags = rb::ladder::flags,
    .types = rb::ladder::types,
    .ops = rb::ladder::ops,
    .plan = rb::ladder::plan<1>,
    .run = run,
};
