// Each thread walks down one column alone, as it would to sum a matrix over axis 0. Neighbouring
// threads read neighbouring elements, so loads coalesce, but it takes many columns to fill the GPU.
// In any other shape, a "column" is likewise the elements of one reduction or one scan.
#include <reducebench/dispatch.cuh>
#include <reducebench/indexing.h>
#include <reducebench/textbook/rows.cuh>

namespace {

constexpr unsigned types = RB_EVERY_TYPE;
constexpr unsigned ops = RB_EVERY_OP | RB_BIT(RB_USER_OP);
constexpr unsigned scan_ops = RB_BIT(RB_SUM) | RB_BIT(RB_USER_OP);
constexpr int batch = 8; // loads that wait for memory together
constexpr int longest_column = 1 << 21;

template <bool Scans, class Op>
__global__ void __launch_bounds__(rb::max_block)
    thread_per_column(rb::Results<typename Op::Output> results, rb::Inputs<Op> inputs,
                      const __grid_constant__ rb_indexing where) {
    // A column is evenly spaced along the last reduced axis. NCHW has a run of that for each image.
    const int last = where.reduced.rank - 1;
    const int run = last < 0 ? 1 : static_cast<int>(where.reduced.extents[last]);
    const int64_t stride = last < 0 ? 0 : where.reduced.strides[last];
    for (int64_t column = rb::thread_in_grid(); column < where.rows;
         column += rb::threads_in_grid()) {
        const int64_t top = rb_start_of_row(&where, column);
        const int64_t first_result = Scans ? rb_first_result_of_row(&where, column) : column;
        const auto length = static_cast<int>(rb_length_of_row(&where, column));
        auto state = Op::identity();
        for (int done = 0; done < length; done += run) {
            const int64_t start = top + rb_offset_along(&where.reduced, done);
            const int count = min(run, length - done);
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
                            const int64_t at = first_result + (done + i + k) * where.result_stride;
                            rb::store_result<Op>(results, at, state);
                        }
                    }
                }
            }
        }
        if constexpr (!Scans) {
            rb::store_result<Op>(results, column, state);
        }
    }
}

const char *plan(const rb_case *what, rb_plan *plan) {
    if (what->n > 0 &&
        (what->n / what->rows > longest_column || what->row_length > longest_column)) {
        return "a thread would walk over 2^21 elements alone, which takes seconds";
    }
    rb::choose_block(plan);
    plan->launch.grid = rb::grid_for(what->rows, plan->launch.block);
    return nullptr;
}

template <bool Scans>
const char *walk(const rb_call *call) {
    const rb_launch launch = call->plan->launch;
    return rb::dispatch<types, Scans ? scan_ops : ops>(call, [&](auto job) {
        thread_per_column<Scans><<<launch.grid, launch.block, 0, job.stream>>>(
            job.results, job.inputs, rb_indexing_of(call));
        return cudaGetLastError();
    });
}

const char *run(const rb_call *call) {
    return rb_scans(call->what) ? walk<true>(call) : walk<false>(call);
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
