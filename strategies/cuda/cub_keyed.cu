// cub::DeviceRadixSort on only the bits that the keys use, or no sort if they are known to be in
// order, and then cub::DeviceReduce::ReduceByKey.
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <reducebench/vendor/cccl_keyed.cuh>

namespace {

template <class Key>
int bits_to_sort(const rb_case *what) {
    const bool has_any = (what->holds & RB_HOLDS_OUTSIDE_KEY) != 0;
    int bits = 1;
    while (bits < 8 * static_cast<int>(sizeof(Key)) && (has_any || (what->bins - 1) >> bits > 0)) {
        bits++;
    }
    return bits;
}

// With null scratch, this only sets `bytes`.
template <class Op, class Key>
cudaError_t reduce(const rb::KeyedJob<Op, Key> &job, const rb_case *what, size_t &bytes) {
    const int64_t max_runs = rb::cccl::max_runs(what);
    const rb::cccl::SortedRuns<Op, Key> runs(job, max_runs);
    const auto n = static_cast<int>(job.n);
    const bool sorts = (what->holds & RB_HOLDS_UNSORTED_KEYS) != 0;
    size_t sort_bytes = job.scratch == nullptr ? 0 : bytes - runs.bytes;
    size_t reduce_bytes = sort_bytes;
    cudaError_t error = cudaSuccess;
    if (sorts) {
        const int bits = bits_to_sort<Key>(what);
        if constexpr (std::is_same_v<Op, rb::Histogram>) {
            error = cub::DeviceRadixSort::SortKeys(runs.rest, sort_bytes, job.keys, runs.keys, n, 0,
                                                   bits, job.stream);
        } else {
            error = cub::DeviceRadixSort::SortPairs(runs.rest, sort_bytes, job.keys, runs.keys,
                                                    job.input, runs.values, n, 0, bits, job.stream);
        }
    }
    if (error == cudaSuccess) {
        error = cub::DeviceReduce::ReduceByKey(
            runs.rest, reduce_bytes, sorts ? runs.keys : job.keys, runs.unique_keys,
            rb::cccl::states_of<Op>(sorts ? runs.values : job.input), runs.totals, runs.count,
            rb::cccl::state_operator<Op>(), n, job.stream);
    }
    if (error != cudaSuccess || job.scratch == nullptr) {
        bytes = runs.bytes + std::max(sort_bytes, reduce_bytes);
        return error;
    }
    return rb::cccl::spread_runs(job, runs, max_runs, false);
}

const char *reduce(const rb_call *call, size_t &bytes) {
    return rb::dispatch_keyed<RB_EVERY_TYPE, rb::keyed_ops>(
        call, [&](auto job) { return reduce(job, call->what, bytes); });
}

const char *plan(const rb_case *what, rb_plan *chosen) {
    const rb_call sizing = {what};
    const char *declined = rb::cccl::differs_by_key(what);
    return declined != nullptr ? declined : reduce(&sizing, chosen->scratch_bytes);
}

const char *run(const rb_call *call) {
    size_t bytes = call->plan->scratch_bytes;
    return reduce(call, bytes);
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "cub",
    .summary = "cub::DeviceRadixSort, then ReduceByKey",
    .backend = RB_CUDA,
    .types = RB_EVERY_TYPE,
    .ops = rb::keyed_ops,
    .shapes = RB_BIT(RB_KEYED),
    .plan = plan,
    .run = run,
    .library = rb::cccl::cub_version,
    .operations = "histogram",
};
