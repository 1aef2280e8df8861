// cub::DeviceSegmentedReduce with offsets, which gives each row one block whatever its length.
#include <cub/device/device_segmented_reduce.cuh>
#include <reducebench/textbook/rows.cuh>
#include <reducebench/vendor/cccl_input.cuh>
#include <reducebench/vendor/cccl_output.cuh>

namespace {

constexpr unsigned types = RB_EVERY_TYPE;
constexpr unsigned ops = RB_EVERY_OP | RB_BIT(RB_USER_OP);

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

// With null scratch, this only sets `bytes`.
template <class Op>
cudaError_t reduce(const rb::Job<Op> &job, const rb_call *call, size_t &bytes) {
    using Segmented = cub::DeviceSegmentedReduce;
    const int64_t rows = call->what->outputs;
    [[maybe_unused]] const auto output = rb::cccl::output_for(job);
    const auto *starts = static_cast<const int32_t *>(job.scratch);
    const auto *ends = starts == nullptr ? nullptr : starts + 1;
    void *own = starts == nullptr ? nullptr : static_cast<char *>(job.scratch) + offset_bytes(rows);
    if constexpr (!rb::is_arg_extreme<Op>) {
        return Segmented::Reduce(own, bytes, rb::cccl::lifted_input<int32_t>(job), output, rows,
                                 starts, ends, rb::cccl::stock_operator<Op>(),
                                 rb::cccl::initial_value<Op>(), job.stream);
    } else if constexpr (rb::cccl::lacks_comparison<Op>) {
        return cudaErrorNotSupported;
    } else if constexpr (Op::largest) {
        return Segmented::ArgMax(own, bytes, job.input, output, rows, starts, ends, job.stream);
    } else {
        return Segmented::ArgMin(own, bytes, job.input, output, rows, starts, ends, job.stream);
    }
}

const char *plan(const rb_case *what, rb_plan *chosen) {
    if (const char *declined = rb::cccl::differs_on(what)) {
        return declined;
    }
    if ((RB_BIT(what->op) & RB_ARG_EXTREMES) != 0 && (what->holds & RB_HOLDS_EMPTY_ROW) != 0) {
        return "it gives an empty row the index 1";
    }
    if (CUB_VERSION < 300100 && (RB_BIT(what->op) & RB_ARG_EXTREMES) != 0 &&
        (what->holds & RB_HOLDS_INFINITY) != 0) {
        return "a fault of CUB before 3.1: a row of infinities gives the finite limit, at index 1";
    }
    if (std::max(what->n, what->outputs) >= INT32_MAX) {
        return "built with 32-bit offsets";
    }
    const rb_call sizing = {what};
    size_t bytes = 0;
    const char *failure =
        rb::dispatch<types, ops>(&sizing, [&](auto job) { return reduce(job, &sizing, bytes); });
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
    size_t bytes = call->plan->scratch_bytes - offset_bytes(call->what->outputs);
    return rb::dispatch<types, ops>(call, [&](auto job) { return reduce(job, call, bytes); });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "cub",
    .summary = "cub::DeviceSegmentedReduce with offsets",
    .backend = RB_CUDA,
    .flags = RB_DETERMINISTIC | RB_FINISHES | RB_TAKES_PAIRS,
    .types = types,
    .ops = ops,
    .shapes = RB_ALL_ROWS,
    .plan = plan,
    .prepare = prepare,
    .run = run,
    .library = rb::cccl::cub_version,
};
