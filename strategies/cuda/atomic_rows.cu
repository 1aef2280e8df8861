// One thread for each element, and one atomic into its row's result. Long rows contend for a few
// addresses, and with ragged rows each thread must first search for its row.
#include <reducebench/textbook/atomic_total.cuh>
#include <reducebench/textbook/rows.cuh>

namespace {

// The last row that starts at or before element i, which passes over empty rows.
__device__ int64_t row_of(const rb::Rows &rows, int64_t i) {
    if (rows.offsets == nullptr) {
        return i / rows.length;
    }
    int64_t low = 0;
    for (int64_t high = rows.count; high - low > 1;) {
        const int64_t middle = (low + high) / 2;
        (rows.offsets[middle] <= i ? low : high) = middle;
    }
    return low;
}

template <class Op>
__global__ void reset_rows(typename Op::State *totals, int64_t count) {
    for (int64_t row = rb::thread_in_grid(); row < count; row += rb::threads_in_grid()) {
        totals[row] = Op::identity();
    }
}

template <class Op>
__global__ void atomic_per_element(rb::Job<Op> job, rb::Rows rows) {
    const int64_t i = rb::thread_in_grid();
    if (i < job.n) {
        rb::combine_into_total<Op>(job.results.value + row_of(rows, i), Op::lift(job.input[i], i));
    }
}

constexpr const char *too_narrow = "there are no atomic min and max on results this narrow";

const char *plan(const rb_case *what, rb_plan *chosen) {
    if (rb_type_size(rb_result_type(what->type, what->op)) < sizeof(int32_t)) {
        return too_narrow;
    }
    rb::choose_block(chosen);
    const char *declined = rb::cover_input(what, chosen, chosen->launch.block);
    return declined != nullptr ? declined : rb::plan_atomic_total(what, chosen);
}

const char *run(const rb_call *call) {
    const rb_launch launch = call->plan->launch;
    const rb::Rows rows = rb::rows_of(call);
    return rb::dispatch<RB_EVERY_TYPE, rb::atomic_total_ops>(call, [&](auto job) {
        using Op = typename decltype(job)::Op;
        if constexpr (std::is_same_v<typename Op::State, typename Op::Output>) {
            constexpr int block = 256;
            reset_rows<Op><<<rb::grid_for(rows.count, 4 * block), block, 0, job.stream>>>(
                job.results.value, rows.count);
            atomic_per_element<<<launch.grid, launch.block, 0, job.stream>>>(job, rows);
            return cudaGetLastError();
        } else {
            return too_narrow;
        }
    });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "atomic",
    .summary = "one atomic for each element, into its row's result",
    .backend = RB_CUDA,
    .flags = RB_TAKES_BLOCK,
    .types = RB_EVERY_TYPE,
    .ops = rb::atomic_total_ops,
    .shapes = RB_ALL_ROWS,
    .plan = plan,
    .run = run,
};
