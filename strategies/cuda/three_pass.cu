// Reduce, then scan, in three launches: reduce each block's tile, scan those totals in one block,
// then scan each tile from the total before it. No block waits for another, but the input is read
// twice.
#include <reducebench/adapter/sizing.cuh>
#include <reducebench/block/scan.cuh>
#include <reducebench/dispatch.cuh>

namespace {

constexpr unsigned types = RB_EVERY_OWN_SUM;
constexpr unsigned ops = RB_BIT(RB_SUM) | RB_BIT(RB_USER_OP);
constexpr int items = 4; // neighbouring elements of one thread

template <class Op>
__device__ typename Op::State fold_items(const rb::Job<Op> &job, int64_t first) {
    auto state = Op::identity();
    for (int k = 0; k < items; k++) {
        if (first + k < job.n) {
            state = Op::combine(state, Op::lift(job.input[first + k], first + k));
        }
    }
    return state;
}

template <class Op>
__global__ void __launch_bounds__(rb::max_block)
    reduce_tiles(rb::Job<Op> job, typename Op::State *totals) {
    const auto total = rb::block_reduce<Op>(fold_items(job, rb::thread_in_grid() * items));
    if (threadIdx.x == 0) {
        totals[blockIdx.x] = total;
    }
}

// Replaces each total with that of all the tiles before it.
template <class Op>
__global__ void __launch_bounds__(rb::max_block)
    scan_totals(typename Op::State *totals, int count) {
    auto carry = Op::identity();
    for (int64_t done = 0; done < count; done += blockDim.x) {
        const int64_t i = done + threadIdx.x;
        const auto scanned = rb::block_scan<Op>(i < count ? totals[i] : Op::identity());
        if (i < count) {
            totals[i] = Op::combine(carry, scanned.before);
        }
        carry = Op::combine(carry, scanned.total);
        __syncthreads();
    }
}

template <class Op>
__global__ void __launch_bounds__(rb::max_block)
    scan_tiles(rb::Job<Op> job, const typename Op::State *before) {
    const int64_t first = rb::thread_in_grid() * items;
    const auto carry = before[blockIdx.x];
    auto state = rb::block_scan<Op>(fold_items(job, first)).before;
    for (int64_t i = first; i < min(first + items, job.n); i++) {
        state = Op::combine(state, Op::lift(job.input[i], i));
        rb::store_result<Op>(job.results, i, Op::combine(carry, state));
    }
}

const char *plan(const rb_case *what, rb_plan *chosen) {
    if (const char *declined = rb::choose_whole_warps(chosen)) {
        return declined;
    }
    return rb::dispatch<types, ops>(what, [&](auto op) {
        const char *declined = rb::cover_input(what, chosen, chosen->launch.block * items);
        chosen->scratch_bytes = chosen->launch.grid * sizeof(typename decltype(op)::State);
        return declined;
    });
}

const char *run(const rb_call *call) {
    const rb_launch launch = call->plan->launch;
    return rb::dispatch<types, ops>(call, [&](auto job) {
        using Op = typename decltype(job)::Op;
        auto *totals = static_cast<typename Op::State *>(job.scratch);
        reduce_tiles<<<launch.grid, launch.block, 0, job.stream>>>(job, totals);
        scan_totals<Op><<<1, rb::max_block, 0, job.stream>>>(totals, launch.grid);
        scan_tiles<<<launch.grid, launch.block, 0, job.stream>>>(job, totals);
        return cudaGetLastError();
    });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "three-pass",
    .summary = "total the blocks, scan the totals, scan the blocks",
    .backend = RB_CUDA,
    .flags = RB_DETERMINISTIC | RB_KEEPS_ORDER | RB_TAKES_BLOCK | RB_FINISHES,
    .types = types,
    .ops = ops,
    .shapes = RB_BIT(RB_SCAN),
    .plan = plan,
    .run = run,
};
