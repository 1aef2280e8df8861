// One thread for each result, as for the columns of a matrix that is summed over axis 0.
// Neighbouring threads then read neighbouring elements, so loads coalesce, but it takes many
// columns to fill the GPU. In any shape, a thread takes the row of elements behind one result.
#include <reducebench/dispatch.cuh>
#include <reducebench/indexing.h>
#include <reducebench/textbook/rows.cuh>

namespace {

constexpr unsigned types = RB_EVERY_TYPE;
constexpr unsigned ops = RB_EVERY_OP | RB_BIT(RB_USER_OP);
constexpr unsigned scan_ops = RB_BIT(RB_SUM) | RB_BIT(RB_USER_OP);
constexpr int batch = 8; // loads that wait for memory together
constexpr int max_row_length = 1 << 21;

template <bool Scans, class Op>
__global__ void __launch_bounds__(rb::max_block)
    thread_per_column(rb::Results<typename Op::Output> results, rb::Inputs<Op> inputs,
                      const __grid_constant__ rb_indexing indexing) {
    // A row's elements have one stride along the last reduced axis, which is the inner loop.
    const int last = indexing.reduced.rank - 1;
    const int inner_extent = last < 0 ? 1 : static_cast<int>(indexing.reduced.extents[last]);
    const int64_t stride = last < 0 ? 0 : indexing.reduced.strides[last];
    for (int64_t row = rb::thread_in_grid(); row < indexing.rows; row += rb::threads_in_grid()) {
        const int64_t row_start = rb_start_of_row(&indexing, row);
        const int64_t first_result = Scans ? rb_first_result_of_row(&indexing, row) : row;
        const auto length = static_cast<int>(rb_length_of_row(&indexing, row));
        auto state = Op::identity();
        for (int done = 0; done < length; done += inner_extent) {
            const int64_t start = row_start + rb_offset_along(&indexing.reduced, done);
            const int count = min(inner_extent, length - done);
            for (int i = 0; i < count; i += batch) {
                typename Op::State loaded[batch];
#pragma unroll
                for (int k = 0; k < batch; k++) {
                    loaded[k] = inputs.lift(start + min(i + k, count - 1) * stride, done + i + k);
                }
#pragma unroll
                for (int k = 0; k < batch; k++) {
                    if (i + k < count) {
                        state = Op::combine(state, loaded[k]);
                        if constexpr (Scans) {
                            const int64_t at =
                                first_result + (done + i + k) * indexing.result_stride;
                            rb::store_result<Op>(results, at, state);
                        }
                    }
                }
            }
        }
        if constexpr (!Scans) {
            rb::store_result<Op>(results, row, state);
        }
    }
}

const char *plan(const rb_case *what, rb_plan *plan) {
    if (what->n > 0 &&
        (what->n / what->rows > max_row_length || what->row_length > max_row_length)) {
        return "a thread would walk over 2^21 elements alone, which takes seconds";
    }
    rb::choose_block(plan);
    plan->launch.grid = rb::grid_for(what->rows, plan->launch.block);
    return nullptr;
}

template <bool Scans>
const char *launch_kernel(const rb_call *call) {
    const rb_launch launch = call->plan->launch;
    return rb::dispatch<types, Scans ? scan_ops : ops>(call, [&](auto job) {
        thread_per_column<Scans><<<launch.grid, launch.block, 0, job.stream>>>(
            job.results, job.inputs, rb_indexing_of(call));
        return cudaGetLastError();
    });
}

const char *run(const rb_call *call) {
    return rb_scans(call->what) ? launch_kernel<true>(call) : launch_kernel<false>(call);
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "thread-per-column",
    .summary = "each thread walks down one column",
    .backend = RB_CUDA,
    .flags = RB_DETERMINISTIC | RB_KEEPS_ORDER | RB_TAKES_BLOCK | RB_FINISHES | RB_TAKES_PAIRS,
    .types = types,
    .ops = ops,
    .shapes = RB_BIT(RB_ROWS) | RB_BIT(RB_ROW_SCAN) | RB_BIT(RB_AXES) | RB_BIT(RB_AXIS_SCAN),
    .plan = plan,
    .run = run,
};
