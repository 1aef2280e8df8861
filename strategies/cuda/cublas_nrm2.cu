// cuBLAS's nrm2, which scales so that no square overflows or underflows.
#include <reducebench/vendor/cublas.cuh>

namespace {

template <class T, class Nrm2, class Nrm2Wide>
const char *nrm2(const rb_call *call, Nrm2 with_int, Nrm2Wide with_int64) {
    return rb::cublas::on_vector(with_int, with_int64, call->what->n,
                                 static_cast<const T *>(call->input), 1,
                                 static_cast<T *>(call->output));
}

const char *plan(const rb_case *what, rb_plan *chosen) {
    return (what->holds & RB_HOLDS_SUBNORMAL) != 0
               ? "a fault of cuBLAS: the norm of one subnormal is not that number"
               : rb::cublas::plan(what, chosen);
}

const char *run(const rb_call *call) {
    if (const char *failure = rb::cublas::bind(call)) {
        return failure;
    }
    return call->what->type == RB_F32
               ? nrm2<float>(call, RB_CUBLAS(cublasSnrm2), RB_CUBLAS(cublasSnrm2_64))
               : nrm2<double>(call, RB_CUBLAS(cublasDnrm2), RB_CUBLAS(cublasDnrm2_64));
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "cublas-nrm2",
    .summary = "cuBLAS nrm2",
    .backend = RB_CUDA,
    .flags = RB_DETERMINISTIC,
    .types = RB_BIT(RB_F32) | RB_BIT(RB_F64),
    .ops = RB_BIT(RB_NORM),
    .plan = plan,
    .prepare = rb::cublas::prepare,
    .run = run,
    .library = rb::cublas::version,
};
