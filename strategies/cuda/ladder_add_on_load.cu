// Harris's step 4: each thread adds two elements as it loads them, which halves the blocks.
#include <reducebench/textbook/ladder.cuh>

namespace {

template <class Op>
__global__ void add_on_load(rb::Pass<Op> pass) {
    auto *tree = rb::ladder::shared_tree<Op>();
    const unsigned t = threadIdx.x;
    tree[t] = rb::ladder::load_pair(pass, int64_t{2} * blockIdx.x * blockDim.x + t, blockDim.x);
    for (unsigned stride = blockDim.x / 2; stride > 0; stride /= 2) {
        __syncthreads();
        if (t < stride) {
            tree[t] = Op::combine(tree[t], tree[t + stride]);
        }
    }
    if (t == 0) {
        pass.write(blockIdx.x, tree[0]);
    }
}

const char *run(const rb_call *call) {
    return rb::ladder::run(call, 2, [](auto op) { return &add_on_load<decltype(op)>; });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "ladder-add-on-load",
    .summary = "Harris's step 4: the first addition is done while loading",
    .backend = RB_CUDA,
    .flags = rb::ladder::flags,
    .types = rb::ladder::types,
    .ops = rb::ladder::ops,
    .plan = rb::ladder::plan<2>,
    .run = run,
};
