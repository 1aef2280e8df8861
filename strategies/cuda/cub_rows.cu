// cub::DeviceSegmentedReduce with offsets, which gives each row one block whatever its length.
// CCCL 3.2 deprecates tabulate_output_iterator, and 3.0 lacks what replaces it.
#define CCCL_IGNORE_DEPRECATED_API
#include <cub/device/device_segmented_reduce.cuh>
#include <reducebench/cccl_input.cuh>
#include <reducebench/rows.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/tabulate_output_iterator.h>

namespace {

constexpr unsigned types = RB_ALL_TYPES;
constexpr unsigned ops = RB_ALL_OPS | RB_BIT(RB_USER_OP);

// Fixed rows need no offsets in memory. The offsets' type sets the width of CUB's arithmetic.
struct RowStart {
    rb::Rows rows;
    RB_INLINE int32_t operator()(int64_t row) const {
        return static_cast<int32_t>(rows.start(row));
    }
};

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
cudaError_t reduce(const rb::Job<Op> &job, const rb::Rows &rows, size_t &bytes) {
    using Segmented = cub::DeviceSegmentedReduce;
    using Output = typename Op::Output;
    const auto starts =
        thrust::make_transform_iterator(thrust::counting_iterator<int64_t>(0), RowStart{rows});
    if constexpr (!rb::is_arg_extreme<Op>) {
        return Segmented::Reduce(job.scratch, bytes, rb::cccl::lifted_input(job), job.results.value,
                                 rows.count, starts, starts + 1, rb::cccl::stock_operator<Op>(),
                                 static_cast<Output>(Op::identity()), job.stream);
    } else {
        const auto pairs = thrust::make_tabulate_output_iterator(StorePair<Output>{job.results});
        if constexpr (Op::largest) {
            return Segmented::ArgMax(job.scratch, bytes, job.input, pairs, rows.count, starts,
                                     starts + 1, job.stream);
        } else {
            return Segmented::ArgMin(job.scratch, bytes, job.input, pairs, rows.count, starts,
                                     starts + 1, job.stream);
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
    return rb::dispatch<types, ops>(&sizing, [&](auto job) {
        return reduce(job, rb::rows_of(&sizing), chosen->scratch_bytes);
    });
}

const char *run(const rb_call *call) {
    size_t bytes = call->plan->scratch_bytes;
    return rb::dispatch<types, ops>(
        call, [&](auto job) { return reduce(job, rb::rows_of(call), bytes); });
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
    .run = run,
    .library = rb::cccl::cub_version,
};
