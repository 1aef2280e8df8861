// Privatization: each block has all the bins in shared memory, and adds them to the global ones at
// its end. A float addition there is a compare-and-swap loop, so lanes with one key retry in turn.
#include <reducebench/device/launch.cuh>
#include <reducebench/textbook/keyed.cuh>

namespace {

constexpr int block = 1024;
constexpr int items = 4; // loads that a thread has in flight

// Shared memory has native additions only of 32 bits, which are enough for a block's counts.
template <class Sum>
struct PrivateMean {
    Sum sum;
    unsigned count;
};

template <class Op>
__host__ __device__ auto private_bin(typename Op::State state) {
    if constexpr (rb::is_mean<Op>) {
        return PrivateMean<typename Op::Sum>{state.sum, static_cast<unsigned>(state.count)};
    } else if constexpr (rb::is_addition<Op> || rb::is_extreme<Op>) {
        return state;
    } else {
        return static_cast<unsigned>(state);
    }
}

template <class Op>
using PrivateBin = decltype(private_bin<Op>({}));

template <class Op, class Key>
__global__ void __launch_bounds__(block)
    shared_atomics(rb::KeyedElements<Op, Key> elements, typename Op::State *bins) {
    extern __shared__ uint4 private_bins[];
    auto *own = reinterpret_cast<PrivateBin<Op> *>(private_bins);
    const int64_t n = elements.job.n;
    for (unsigned bin = threadIdx.x; bin < elements.job.outputs; bin += block) {
        own[bin] = private_bin<Op>(Op::identity());
    }
    __syncthreads();
    for (int64_t first = int64_t{blockIdx.x} * block * items + threadIdx.x; first < n;
         first += rb::threads_in_grid() * items) {
        int results[items];
        PrivateBin<Op> states[items];
        for (int k = 0; k < items; k++) {
            const int64_t i = min(first + k * block, n - 1);
            results[k] = static_cast<int>(elements.result_of(i));
            states[k] = private_bin<Op>(elements.state_of(i));
        }
        for (int k = 0; k < items; k++) {
            if (first + k * block < n && results[k] >= 0) {
                rb::combine_into_bin<Op>(own + results[k], states[k]);
            }
        }
    }
    __syncthreads();
    for (unsigned bin = threadIdx.x; bin < elements.job.outputs; bin += block) {
        rb::combine_into_bin<Op>(bins + bin, own[bin]);
    }
}

template <class Op, class Key>
const char *fit(const rb::KeyedJob<Op, Key> &job, int processors, rb_launch &launch) {
    const size_t bytes = job.outputs * sizeof(PrivateBin<Op>);
    rb::Gpu gpu{};
    int resident = 0;
    if (const cudaError_t error = rb::find_gpu<shared_atomics<Op, Key>>(gpu)) {
        return rb::reason(error);
    }
    if (bytes > gpu.max_shared_bytes) {
        return "the bins do not fit in shared memory";
    }
    if (const cudaError_t error = cudaFuncSetAttribute(shared_atomics<Op, Key>,
                                                       cudaFuncAttributeMaxDynamicSharedMemorySize,
                                                       static_cast<int>(gpu.max_shared_bytes))) {
        return rb::reason(error);
    }
    const cudaError_t error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(
        &resident, shared_atomics<Op, Key>, block, bytes);
    launch = {block, std::min(resident * processors, rb::grid_for(job.n, block * items)), items};
    return rb::reason(error);
}

const char *plan(const rb_case *what, rb_plan *chosen) {
    if (const char *declined = rb::plan_atomic_bins(what, chosen)) {
        return declined;
    }
    const rb_call sizing = {what};
    return rb::dispatch_keyed<RB_EVERY_TYPE, rb::keyed_ops>(
        &sizing, [&](auto job) { return fit(job, what->processors, chosen->launch); });
}

const char *run(const rb_call *call) {
    return rb::run_atomic_bins(call, [&](auto elements, auto *bins) {
        using Op = typename decltype(elements.job)::Op;
        shared_atomics<<<call->plan->launch.grid, block,
                         elements.job.outputs * sizeof(PrivateBin<Op>), elements.job.stream>>>(
            elements, bins);
    });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "shared-atomic",
    .summary = "atomics into a block's own bins in shared memory",
    .backend = RB_CUDA,
    .types = RB_EVERY_TYPE,
    .ops = rb::keyed_ops,
    .shapes = RB_BIT(RB_KEYED),
    .plan = plan,
    .run = run,
    .operations = "histogram",
};
