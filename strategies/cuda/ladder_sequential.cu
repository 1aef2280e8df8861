// Harris's step 3: fold the upper half onto the lower. Neighbouring threads touch neighbouring
// words, so there are no bank conflicts. Half the threads still do nothing but load.
#include <reducebench/textbook/ladder.cuh>

namespace {

template <class Op>
__global__ void sequential(rb::Pass<Op> pass) {
    auto *tree = rb::ladder::shared_tree<Op>();
    const unsigned t = threadIdx.x;
    tree[t] = pass.load_or_identity(rb::thread_in_grid());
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
    return rb::ladder::run(call, 1, [](auto op) { return &sequential<decltype(op)>; });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "ladder-sequential",
    .summary = "Harris's step 3: sequential addresses, free of bank conflicts",
    .backend = RB_CUDA,
    .flags = rb::ladder::flags,
    .types = rb::ladder::types,
    .ops = rb::ladder::ops,
    .plan = rb::ladder::plan<1>,
    .run = run,
};
