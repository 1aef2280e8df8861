// thrust::sort_by_key on a copy, unless the keys are known to be in order, then reduce_by_key. It
// has par_nosync and its scratch ready, but still waits to tell the host how many keys it found.
#include <reducebench/vendor/cccl_keyed.cuh>
#include <reducebench/vendor/thrust_scratch.cuh>
#include <thrust/reduce.h>
#include <thrust/sort.h>

namespace {

template <class Op, class Key>
struct Steps {
    rb::KeyedJob<Op, Key> job;
    rb::cccl::SortedRuns<Op, Key> runs;
    bool sorts;

    Steps(const rb::KeyedJob<Op, Key> &of, const rb_case *what)
        : job(of), runs(of, rb::cccl::max_runs(what)),
          sorts((what->holds & RB_HOLDS_UNSORTED_KEYS) != 0) {
        job.scratch = runs.rest;
    }

    template <class T>
    cudaError_t copy(T *to, const T *from, int64_t n) const {
        return cudaMemcpyAsync(to, from, n * sizeof(T), cudaMemcpyDeviceToDevice, job.stream);
    }

    void sort() const {
        const auto policy = rb::cccl::ready_policy(job);
        if constexpr (std::is_same_v<Op, rb::Histogram>) {
            thrust::sort(policy, runs.keys, runs.keys + job.n);
        } else {
            thrust::sort_by_key(policy, runs.keys, runs.keys + job.n, runs.values);
        }
    }

    int64_t reduce() const {
        const Key *keys = sorts ? runs.keys : job.keys;
        const auto ends = thrust::reduce_by_key(
            rb::cccl::ready_policy(job), keys, keys + job.n,
            rb::cccl::states_of<Op>(sorts ? runs.values : job.input), runs.unique_keys, runs.totals,
            cuda::std::equal_to<Key>{}, rb::cccl::state_operator<Op>());
        return ends.first - runs.unique_keys;
    }
};

// Thrust allocates before any launch.
template <class Step>
size_t bytes_for(Step step) {
    try {
        step();
    } catch (const rb::cccl::ReadyAllocator::Lacks &lack) {
        return lack.bytes;
    }
    return 0;
}

const char *size(const rb_call *call, size_t &bytes) {
    return rb::dispatch_keyed<RB_EVERY_TYPE, rb::keyed_ops>(call, [&](auto job) {
        const Steps steps(job, call->what);
        bytes = steps.runs.bytes +
                std::max(bytes_for([&] { steps.sort(); }), bytes_for([&] { steps.reduce(); }));
        return cudaSuccess;
    });
}

const char *plan(const rb_case *what, rb_plan *chosen) {
    const rb_call sizing = {what};
    const char *declined = rb::cccl::differs_by_key(what);
    return declined != nullptr ? declined : size(&sizing, chosen->scratch_bytes);
}

const char *run(const rb_call *call) {
    return rb::dispatch_keyed<RB_EVERY_TYPE, rb::keyed_ops>(call, [&](auto job) {
        const Steps steps(job, call->what);
        if (steps.sorts) {
            if (const cudaError_t error = steps.copy(steps.runs.keys, job.keys, job.n)) {
                return error;
            }
            if (const cudaError_t error =
                    steps.copy(steps.runs.values, job.input, job.is_histogram ? 0 : job.n)) {
                return error;
            }
            steps.sort();
        }
        return rb::cccl::spread_runs(job, steps.runs, steps.reduce(), true);
    });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "thrust-cached",
    .summary = "thrust::sort_by_key, then reduce_by_key, with a caching allocator",
    .backend = RB_CUDA,
    .flags = RB_SYNCHRONOUS,
    .types = RB_EVERY_TYPE,
    .ops = rb::keyed_ops,
    .shapes = RB_BIT(RB_KEYED),
    .plan = plan,
    .run = rb::cccl::catching<run>,
    .library = rb::cccl::thrust_version,
    .operations = "histogram",
};
