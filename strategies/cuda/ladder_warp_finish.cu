// Harris's step 5: once one warp is left, it needs no block-wide barriers. The original trusts the
// warp to run in lockstep over volatile memory, which is a race since Volta; shuffles are not.
#include <reducebench/textbook/ladder.cuh>

namespace {

template <class Op>
__global__ void warp_finish(rb::Pass<Op> pass) {
    auto *tree = rb::ladder::shared_tree<Op>();
    const unsigned t = threadIdx.x;
    tree[t] = rb::ladder::load_pair(pass, int64_t{2} * blockIdx.x * blockDim.x + t, blockDim.x);
    __syncthreads();
    for (unsigned stride = blockDim.x / 2; stride > rb::warp_size; stride /= 2) {
        if (t < stride) {
            tree[t] = Op::combine(tree[t], tree[t + stride]);
        }
        __syncthreads();
    }
    if (t < rb::warp_size) {
        const auto total = rb::warp_reduce<Op>(Op::combine(tree[t], tree[t + rb::warp_size]));
        if (t == 0) {
            pass.write(blockIdx.x, total);
        }
    }
}

const char *run(const rb_call *call) {
    return rb::ladder::run(call, 2, [](auto op) { return &warp_finish<decltype(op)>; });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "ladder-warp-finish",
    .summary = "Harris's step 5: the last warp finishes without barriers",
    .backend = RB_CUDA,
    .flags = rb::ladder::flags,
    .types = rb::ladder::types,
    .ops = rb::ladder::ops,
    .plan = rb::ladder::plan<2, 64>,
    .run = run,
};
