// Rows of one length: rb::onepass::reduce_rows, or reduce_axes for several inputs.
#include <reducebench/adapter/tensor.cuh>
#include <reducebench/device/axes.cuh>
#include <reducebench/dispatch.cuh>

namespace {

constexpr unsigned types = RB_EVERY_TYPE;
constexpr unsigned ops = RB_EVERY_OP | RB_BIT(RB_USER_OP);

// With null scratch, this only sets `bytes`.
const char *reduce(const rb_call *call, size_t &bytes) {
    return rb::dispatch<types, ops>(call, [&](auto job) {
        using Op = typename decltype(job)::Op;
        if constexpr (rb::input_count<Op> > 1) {
            return rb::onepass::reduce_axes<Op>(job.scratch, bytes, job.inputs, job.results,
                                                rb::tensor_of(call->what), job.stream);
        } else {
            return rb::onepass::reduce_rows<Op>(job.scratch, bytes, job.input, job.results, job.n,
                                                call->what->row_length, job.stream,
                                                call->plan->launch);
        }
    });
}

const char *plan(const rb_case *what, rb_plan *plan) {
    namespace rows = rb::onepass::rows;
    const char *declined = rb::dispatch<types, ops>(what, [&](auto op) -> const char * {
        if (rb::input_count<decltype(op)> == 1) {
            const rows::Layout layout(what->n, what->row_length,
                                      sizeof(typename decltype(op)::Input));
            return rows::choose_launch<decltype(op)>(layout, what->processors, plan->launch);
        }
        if (plan->launch.block != 0 || plan->launch.items != 0) {
            return "it chooses its own launch shape for several inputs";
        }
        return rb::is_tensor(what) ? nullptr
                                   : "with several inputs, its rows must be of one length";
    });
    const rb_call sizing = {what, plan};
    return declined != nullptr ? declined : reduce(&sizing, plan->scratch_bytes);
}

const char *run(const rb_call *call) {
    size_t bytes = call->plan->scratch_bytes;
    return reduce(call, bytes);
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "onepass",
    .summary = "many short rows to a block, or many blocks to a long row",
    .backend = RB_CUDA,
    .flags = RB_DETERMINISTIC | RB_TAKES_BLOCK | RB_TAKES_ITEMS | RB_FINISHES | RB_TAKES_PAIRS,
    .types = types,
    .ops = ops,
    .shapes = RB_BIT(RB_ROWS),
    .plan = plan,
    .run = run,
};
