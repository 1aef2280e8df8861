// The form of cub::DeviceSegmentedReduce that is told the rows' length, and so can give a short row
// a thread or a warp. A shorter last row takes a second call.
#include <reducebench/vendor/cccl.cuh>

#if CUB_VERSION >= 300200
#include <cub/device/device_segmented_reduce.cuh>
#include <reducebench/textbook/rows.cuh>
#include <reducebench/vendor/cccl_input.cuh>
#endif

namespace {

constexpr unsigned types = RB_EVERY_TYPE;
constexpr unsigned ops = RB_BIT(RB_SUM) | RB_EXTREMES;

#if CUB_VERSION >= 300200
struct FixedRows {
    // With null scratch, this only sets `bytes`.
    static const char *reduce(const rb_call *call, size_t &bytes) {
        const int64_t length = rb::full_row(call->what);
        return rb::dispatch<types, ops>(call, [&](auto job) {
            using Op = typename decltype(job)::Op;
            const auto some_rows = [&](int64_t first, int64_t count, int64_t each) {
                return cub::DeviceSegmentedReduce::Reduce(
                    job.scratch, bytes, rb::cccl::lifted_input(job) + first * length,
                    job.results.value + first, count, static_cast<int>(each),
                    rb::cccl::stock_operator<Op>(), rb::cccl::initial_value<Op>(), job.stream);
            };
            const int64_t full = job.n / length;
            const cudaError_t error = some_rows(0, full, length);
            if (error != cudaSuccess || job.n % length == 0 || job.scratch == nullptr) {
                return error;
            }
            return some_rows(full, 1, job.n % length);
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
using FixedRows = rb::cccl::Needs<3, 2>;
#endif

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "cub-fixed-rows",
    .summary = "cub::DeviceSegmentedReduce for rows of one length",
    .backend = RB_CUDA,
    .flags = RB_DETERMINISTIC,
    .types = types,
    .ops = ops,
    .shapes = RB_BIT(RB_ROWS),
    .plan = FixedRows::plan,
    .run = FixedRows::run,
    .library = rb::cccl::cub_version,
};
