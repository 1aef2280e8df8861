// cub::DeviceHistogram::HistogramEven, with a bin for each whole number. It counts in 32 bits, for
// which shared memory has a native atomic, and a small kernel widens the counts.
#include <cub/device/device_histogram.cuh>
#include <reducebench/adapter/keyed.cuh>
#include <reducebench/block/reduce.cuh>
#include <reducebench/device/launch_shape.cuh>
#include <reducebench/vendor/cccl.cuh>

namespace {

constexpr int block = 256;

__global__ void widen_counts(const unsigned *counts, int64_t *output, int64_t bins) {
    if (const int64_t bin = rb::thread_in_grid(); bin < bins) {
        output[bin] = counts[bin];
    }
}

// The counts lie at the start of the scratch.
size_t count_bytes(int64_t bins) {
    constexpr int64_t alignment = 256;
    return rb::blocks_to_cover(4 * bins, alignment) * alignment;
}

// With null scratch, this only sets `bytes`, to what CUB needs.
template <class Op, class Key>
cudaError_t count(const rb::KeyedJob<Op, Key> &job, size_t &bytes) {
    if constexpr (std::is_same_v<Op, rb::Histogram>) {
        using Level = std::conditional_t<(sizeof(Key) < 4), int, Key>;
        const int64_t bins = job.shape.bins;
        auto *counts = static_cast<unsigned *>(job.scratch);
        void *own = counts == nullptr ? nullptr : counts + count_bytes(bins) / 4;
        const cudaError_t error = cub::DeviceHistogram::HistogramEven(
            own, bytes, job.keys, counts, static_cast<int>(bins + 1), Level{0},
            static_cast<Level>(bins), static_cast<int>(job.n), job.stream);
        if (error != cudaSuccess || counts == nullptr) {
            return error;
        }
        widen_counts<<<rb::grid_for(bins, block), block, 0, job.stream>>>(counts, job.results.value,
                                                                          bins);
        return cudaGetLastError();
    } else {
        return cudaErrorNotSupported;
    }
}

const char *count(const rb_call *call, size_t &bytes) {
    return rb::dispatch_keyed<RB_EVERY_INTEGER, RB_BIT(RB_COUNT)>(
        call, [&](auto job) { return count(job, bytes); });
}

const char *plan(const rb_case *what, rb_plan *chosen) {
    if (!rb_keyed_layout_of(what).is_dense) {
        return "it takes keys with no gaps";
    }
    if (std::max(what->n, what->bins) >= INT32_MAX) {
        return "built with 32-bit offsets";
    }
    if (what->type == RB_I8 && (what->holds & RB_HOLDS_OUTSIDE_KEY) != 0) {
        return "it takes any byte for an index, even a negative one";
    }
    const rb_call sizing = {what};
    size_t bytes = 0;
    if (const char *failure = count(&sizing, bytes)) {
        return failure;
    }
    chosen->scratch_bytes = count_bytes(what->bins) + bytes;
    return bytes / 4 > INT32_MAX ? "its blocks' own bins would number over 2^31" : nullptr;
}

const char *run(const rb_call *call) {
    size_t bytes = call->plan->scratch_bytes - count_bytes(call->what->bins);
    return count(call, bytes);
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "cub-histogram",
    .summary = "cub::DeviceHistogram::HistogramEven",
    .backend = RB_CUDA,
    .flags = RB_DETERMINISTIC,
    .types = RB_EVERY_INTEGER,
    .shapes = RB_BIT(RB_KEYED),
    .plan = plan,
    .run = run,
    .library = rb::cccl::cub_version,
    .operations = "histogram",
};
