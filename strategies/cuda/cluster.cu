// The blocks of a cluster (Hopper and later) can read each other's shared memory, which adds a
// level to the tree without touching global memory. One cluster finishes in a second launch.
#include <cooperative_groups.h>
#include <reducebench/textbook/passes.cuh>

namespace {

constexpr int cluster_blocks = 8; // the most that every GPU with clusters allows

template <class Op>
__global__ void __launch_bounds__(rb::max_block) cluster_tree([[maybe_unused]] rb::Pass<Op> pass) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    __shared__ typename Op::State of_block;
    const auto cluster = cooperative_groups::this_cluster();
    auto state = rb::block_reduce<Op>(pass.fold());
    if (threadIdx.x == 0) {
        of_block = state;
    }
    cluster.sync();
    if (cluster.block_rank() == 0 && threadIdx.x == 0) {
        for (int rank = 1; rank < cluster_blocks; rank++) {
            state = Op::combine(state, *cluster.map_shared_rank(&of_block, rank));
        }
        pass.write(blockIdx.x / cluster_blocks, state);
    }
    cluster.sync(); // a block's shared memory goes when it ends, so none may end before this
#endif
}

cudaLaunchConfig_t in_clusters(int clusters, int block, void *stream = nullptr) {
    static cudaLaunchAttribute dimensions = [] {
        cudaLaunchAttribute attribute{};
        attribute.id = cudaLaunchAttributeClusterDimension;
        attribute.val.clusterDim = {cluster_blocks, 1, 1};
        return attribute;
    }();
    return {dim3(clusters * cluster_blocks),   dim3(block), 0,
            static_cast<cudaStream_t>(stream), &dimensions, 1};
}

const char *choose_grid(const void *kernel, const rb_case *what, rb_launch &launch) {
    cudaFuncAttributes code{};
    if (const cudaError_t error = cudaFuncGetAttributes(&code, kernel)) {
        return rb::reason(error);
    }
    if (code.ptxVersion < 90) {
        return "clusters need a GPU, and a build, for compute capability 9.0 or later";
    }
    if (launch.grid != 0) {
        return launch.grid % cluster_blocks == 0 ? nullptr : "the grid must be a multiple of 8";
    }
    const cudaLaunchConfig_t one = in_clusters(1, launch.block);
    int resident = 0;
    if (const cudaError_t error = cudaOccupancyMaxActiveClusters(&resident, kernel, &one)) {
        return rb::reason(error);
    }
    const int64_t needed = rb::blocks_to_cover(what->n, launch.block * cluster_blocks);
    launch.grid = cluster_blocks * static_cast<int>(std::min<int64_t>(resident, needed));
    return resident > 0 ? nullptr : "no cluster of these blocks fits on this GPU";
}

const char *plan(const rb_case *what, rb_plan *chosen) {
    rb::choose_block(chosen);
    return rb::dispatch<RB_EVERY_TYPE, RB_ALL_OPS>(what, [&](auto op) {
        using Op = decltype(op);
        const char *declined =
            choose_grid(reinterpret_cast<const void *>(cluster_tree<Op>), what, chosen->launch);
        chosen->scratch_bytes = chosen->launch.grid / cluster_blocks * sizeof(typename Op::State);
        return declined;
    });
}

const char *run(const rb_call *call) {
    const int clusters = call->plan->launch.grid / cluster_blocks;
    const cudaLaunchConfig_t first = in_clusters(clusters, call->plan->launch.block, call->stream);
    const cudaLaunchConfig_t last = in_clusters(1, call->plan->launch.block, call->stream);
    return rb::dispatch<RB_EVERY_TYPE, RB_ALL_OPS>(call->what, [&](auto op) {
        using Op = decltype(op);
        const auto pass = rb::Pass<Op>::first(call, clusters);
        const cudaError_t error = cudaLaunchKernelEx(&first, cluster_tree<Op>, pass);
        return error != cudaSuccess || clusters == 1
                   ? error
                   : cudaLaunchKernelEx(&last, cluster_tree<Op>, pass.next(clusters, 1));
    });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "cluster",
    .summary = "clusters of 8 blocks that combine in distributed shared memory",
    .backend = RB_CUDA,
    .flags = RB_DETERMINISTIC | RB_TAKES_BLOCK | RB_TAKES_GRID | RB_FINISHES,
    .types = RB_EVERY_TYPE,
    .ops = RB_ALL_OPS | RB_BIT(RB_USER_OP),
    .plan = plan,
    .run = run,
};
