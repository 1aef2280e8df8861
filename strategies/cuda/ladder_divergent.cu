// Harris's step 1: at each level, every other remaining thread adds its neighbour. The working
// threads are scattered, so every warp diverges, and choosing them takes a slow remainder.
#include <reducebench/textbook/ladder.cuh>

namespace {

template <class Op>
__global__ void divergent(rb::Pass<Op> pass) {
    auto *tree = rb::ladder::shared_tree<Op>();
    const unsigned t = threadIdx.x;
    tree[t] = pass.load_or_identity(rb::thread_in_grid());
    for (unsigned stride = 1; stride < blockDim.x; stride *= 2) {
        __syncthreads();
        if (t % (2 * stride) == 0) {
            tree[t] = Op::combine(tree[t], tree[t + stride]);
        }
    }
    if (t == 0) {
        pass.write(blockIdx.x, tree[0]);
    }
}

const char *run(const rb_call *call) {
    return rb::ladder::run(call, 1, [](auto op) { return &divergent<decltype(op)>; });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "ladder-divergent",
    .summary = "Harris's step 1: an interleaved tree, with divergent warps",
    .backend = RB_CUDA,
    .flags = rb::ladder::flags,
    .types = rb::ladder::types,
    .ops = rb::ladder::ops,
    .plan = rb::ladder::plan<1>,
    .run = run,
};
