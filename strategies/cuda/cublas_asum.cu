// cuBLAS's asum. It adds absolute values, so it is a sum only of data with no negatives.
#include <climits>
#include <reducebench/vendor/cublas.cuh>

namespace {

using rb::cublas::handle;

const char *plan(const rb_case *what, rb_plan *chosen) {
    if (what->op == RB_SUM && (what->holds & RB_HOLDS_NEGATIVE) != 0) {
        return "asum adds absolute values, and this input has negatives";
    }
    chosen->scratch_bytes = rb::cublas::workspace_bytes(what);
    return rb::cublas::load();
}

// An overflowed int count gives 0 and no error, so long inputs take the 64-bit interface.
template <class T, class Asum, class Asum64>
const char *asum(const rb_call *call, Asum with_int, Asum64 with_int64) {
    const int64_t n = call->what->n;
    const auto *input = static_cast<const T *>(call->input);
    auto *output = static_cast<T *>(call->output);
    return rb::cublas::reason(n <= INT_MAX ? with_int(handle, static_cast<int>(n), input, 1, output)
                                           : with_int64(handle, n, input, 1, output));
}

const char *run(const rb_call *call) {
    if (const char *failure = rb::cublas::bind(call)) {
        return failure;
    }
    return call->what->type == RB_F32
               ? asum<float>(call, RB_CUBLAS(cublasSasum), RB_CUBLAS(cublasSasum_64))
               : asum<double>(call, RB_CUBLAS(cublasDasum), RB_CUBLAS(cublasDasum_64));
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "cublas-asum",
    .summary = "cuBLAS asum; a sum only where there are no negatives",
    .backend = RB_CUDA,
    .flags = RB_DETERMINISTIC,
    .types = RB_BIT(RB_F32) | RB_BIT(RB_F64),
    .ops = RB_BIT(RB_SUM) | RB_BIT(RB_ASUM),
    .plan = plan,
    .prepare = rb::cublas::prepare,
    .run = run,
    .library = rb::cublas::version,
};
