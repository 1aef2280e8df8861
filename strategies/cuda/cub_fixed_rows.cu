// The form of cub::DeviceSegmentedReduce that is told the rows' length, and so can give a short row
// a thread or a warp. A shorter last row takes a second call.
#include <reducebench/vendor/cccl.cuh>

#if CUB_VERSION >= 300100
#include <cub/device/device_segmented_reduce.cuh>
#include <reducebench/textbook/rows.cuh>
#include <reducebench/vendor/cccl_input.cuh>
#include <reducebench/vendor/cccl_output.cuh>
#endif

namespace {

constexpr unsigned types = RB_EVERY_TYPE;
constexpr unsigned ops = RB_EVERY_OP | RB_BIT(RB_USER_OP);

#if CUB_VERSION >= 300100
// `count` rows of `each` elements, from row `first` on. With null scratch, this only sets `bytes`.
template <class Op>
cudaError_t reduce_rows(const rb::Job<Op> &job, const rb_call *call, int64_t first, int64_t count,
                        int each, size_t &bytes) {
    using Segmented = cub::DeviceSegmentedReduce;
    [[maybe_unused]] const int64_t start = first * rb::full_row(call->what);
    [[maybe_unused]] const auto output = rb::cccl::output_for(job) + first;
    if constexpr (!rb::is_arg_extreme<Op>) {
        return Segmented::Reduce(job.scratch, bytes, rb::cccl::lifted_input<int64_t>(job) + start,
                                 output, count, each, rb::cccl::stock_operator<Op>(),
                                 rb::cccl::initial_value<Op>(), job.stream);
    } else if constexpr (rb::cccl::lacks_comparison<Op>) {
        return cudaErrorNotSupported;
    } else if constexpr (Op::largest) {
        return Segmented::ArgMax(job.scratch, bytes, job.input + start, output, count, each,
                                 job.stream);
    } else {
        return Segmented::ArgMin(job.scratch, bytes, job.input + start, output, count, each,
                                 job.stream);
    }
}

struct FixedRows {
    static const char *reduce(const rb_call *call, size_t &bytes) {
        const auto length = static_cast<int>(rb::full_row(call->what));
        return rb::dispatch<types, ops>(call, [&](auto job) {
            const int64_t full = job.n / length;
            const auto rest = static_cast<int>(job.n % length);
            size_t for_full_rows = bytes;
            cudaError_t error = reduce_rows(job, call, 0, full, length, for_full_rows);
            if (error == cudaSuccess && rest > 0) {
                error = reduce_rows(job, call, full, 1, rest, bytes);
            }
            bytes = std::max(bytes, for_full_rows);
            return error;
        });
    }

    static const char *plan(const rb_case *what, rb_plan *chosen) {
        if (const char *declined = rb::cccl::differs_on(what)) {
            return declined;
        }
        const rb_call sizing = {what};
        return rb::full_row(what) > INT32_MAX ? "its row length is an int"
                                              : reduce(&sizing, chosen->scratch_bytes);
    }

    static const char *run(const rb_call *call) {
        size_t bytes = call->plan->scratch_bytes;
        return reduce(call, bytes);
    }
};
#else
using FixedRows = rb::cccl::Needs<3, 1>;
#endif

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "cub-fixed-rows",
    .summary = "cub::DeviceSegmentedReduce for rows of one length",
    .backend = RB_CUDA,
    .flags = RB_DETERMINISTIC | RB_FINISHES | RB_TAKES_PAIRS,
    .types = types,
    .ops = ops,
    .shapes = RB_BIT(RB_ROWS),
    .plan = FixedRows::plan,
    .run = FixedRows::run,
    .library = rb::cccl::cub_version,
};
