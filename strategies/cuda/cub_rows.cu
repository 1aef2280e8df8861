// cub::DeviceSegmentedReduce with offsets, which gives each row one block whatever its length.
// CCCL 3.2 deprecates tabulate_output_iterator, and 3.0 lacks what replaces it.
#define CCCL_IGNORE_DEPRECATED_API
#include <cub/device/device_segmented_reduce.cuh>
#include <reducebench/textbook/rows.cuh>
#include <reducebench/vendor/cccl_input.cuh>
#include <thrust/iterator/tabulate_output_iterator.h>

namespace {

constexpr unsigned types = RB_EVERY_TYPE;
// Before 3.0, ArgMin and ArgMax can't write through a tabulate_output_iterator.
constexpr unsigned ops =
    (CUB_VERSION >= 300000 ? RB_ALL_OPS : RB_SUMS | RB_EXTREMES) | RB_BIT(RB_USER_OP);

// The offsets' type sets the width of CUB's arithmetic, so it gets 32-bit ones, made beforehand.
// They lie at the start of the scratch.
__global__ void write_offsets(rb::Rows rows, int32_t *offsets) {
    const int64_t row = rb::thread_in_grid();
    if (row <= rows.count) {
        offsets[row] = static_cast<int32_t>(rows.start(row));
    }
}

size_t offset_bytes(int64_t rows) {
    constexpr int64_t alignment = 256;
    return rb::blocks_to_cover((rows + 1) * int64_t{sizeof(int32_t)}, alignment) * alignment;
}

template <class T>
struct StorePair {
    rb::Results<T> to;
    RB_INLINE void operator()(int64_t row, const cub::KeyValuePair<int, T> &pair) const {
        to.value[row] = pair.value;
        to.index[row] = pair.key;
    }
};

// With null scratch, this only sets `bytes`.
template <class Op>
cudaError_t reduce(const rb::Job<Op> &job, int64_t rows, size_t &bytes) {
    using Segmented = cub::DeviceSegmentedReduce;
    using Output = typename Op::Output;
    const auto *starts = static_cast<const int32_t *>(job.scratch);
    const auto *ends = starts == nullptr ? nullptr : starts + 1;
    void *own = starts == nullptr ? nullptr : static_cast<char *>(job.scratch) + offset_bytes(rows);
    if constexpr (!rb::is_arg_extreme<Op>) {
        return Segmented::Reduce(own, bytes, rb::cccl::lifted_input(job), job.results.value, rows,
                                 starts, ends, rb::cccl::stock_operator<Op>(),
                                 rb::cccl::initial_value<Op>(), job.stream);
    } else if constexpr (rb::cccl::lacks_comparison<Op>) {
        return cudaErrorNotSupported;
    } else {
        const auto pairs = thrust::make_tabulate_output_iterator(StorePair<Output>{job.results});
        if constexpr (Op::largest) {
            return Segmented::ArgMax(own, bytes, job.input, pairs, rows, starts, ends, job.stream);
        } else {
            return Segmented::ArgMin(own, bytes, job.input, pairs, rows, starts, ends, job.stream);
        }
    }
}

const char *plan(const rb_case *what, rb_plan *chosen) {
    if (const char *declined = rb::cccl::differs_on(what)) {
        return declined;
    }
    if ((RB_BIT(what->op) & RB_ARG_EXTREMES) != 0 && (what->holds & RB_HOLDS_EMPTY_ROW) != 0) {
        return "it gives an empty row the index 1";
    }
    if (std::max(what->n, what->outputs) >= INT32_MAX) {
        return "built with 32-bit offsets";
    }
    const rb_call sizing = {what};
    size_t bytes = 0;
    const char *failure = rb::dispatch<types, ops>(
        &sizing, [&](auto job) { return reduce(job, what->outputs, bytes); });
    chosen->scratch_bytes = offset_bytes(what->outputs) + bytes;
    return failure;
}

const char *prepare(const rb_call *call) {
    constexpr int block = 256;
    write_offsets<<<rb::grid_for(call->what->outputs + 1, block), block, 0,
                    static_cast<cudaStream_t>(call->stream)>>>(
        rb::rows_of(call), static_cast<int32_t *>(call->scratch));
    return rb::reason(cudaGetLastError());
}

const char *run(const rb_call *call) {
    const int64_t rows = call->what->outputs;
    size_t bytes = call->plan->scratch_bytes - offset_bytes(rows);
    return rb::dispatch<types, ops>(call, [&](auto job) { return reduce(job, rows, bytes); });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "cub",
    .summary = "cub::DeviceSegmentedReduce with offsets",
    .backend = RB_CUDA,
    .flags = RB_DETERMINISTIC,
    .types = types,
    .ops = ops,
    .shapes = RB_ALL_ROWS,
    .plan = plan,
    .prepare = prepare,
    .run = run,
    .library = rb::cccl::cub_version,
};
