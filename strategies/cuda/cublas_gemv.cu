// Row sums as a matrix times a vector of ones. To cuBLAS each row is a column, so it multiplies by
// the transpose. A shorter last row takes a second call.
#include <reducebench/dispatch.cuh>
#include <reducebench/textbook/rows.cuh>
#include <reducebench/vendor/cublas.cuh>

namespace {

using rb::cublas::handle;

constexpr unsigned types = RB_BIT(RB_F32) | RB_BIT(RB_F64);
constexpr unsigned ops = RB_BIT(RB_SUM);

// After the workspace, scratch holds a row of ones and then a zero, which are alpha and beta too.
template <class T>
T *ones_of(const rb_call *call) {
    return reinterpret_cast<T *>(static_cast<char *>(call->scratch) +
                                 rb::cublas::workspace_bytes(call->what));
}

template <class T>
__global__ void fill_ones(T *ones, int64_t length) {
    for (int64_t i = rb::thread_in_grid(); i <= length; i += rb::threads_in_grid()) {
        ones[i] = i < length ? 1 : 0;
    }
}

const char *plan(const rb_case *what, rb_plan *chosen) {
    if (what->n > INT32_MAX) {
        return "called with int dimensions";
    }
    chosen->scratch_bytes =
        rb::cublas::workspace_bytes(what) + (rb::full_row(what) + 1) * rb_type_size(what->type);
    return rb::cublas::load();
}

const char *prepare(const rb_call *call) {
    if (const char *failure = rb::cublas::prepare(call)) {
        return failure;
    }
    const int64_t length = rb::full_row(call->what);
    return rb::dispatch<types, ops>(call, [&](auto job) {
        constexpr int block = 256;
        fill_ones<<<rb::grid_for(length, block), block, 0, job.stream>>>(
            ones_of<typename decltype(job)::Op::Input>(call), length);
        return cudaGetLastError();
    });
}

template <class T, class Gemv>
const char *sum_rows(const rb_call *call, Gemv gemv) {
    const int n = static_cast<int>(call->what->n);
    const int length = static_cast<int>(rb::full_row(call->what));
    const T *ones = ones_of<T>(call);
    const auto some_rows = [&](int first, int count, int each) {
        return rb::cublas::reason(gemv(handle, CUBLAS_OP_T, each, count, ones,
                                       static_cast<const T *>(call->input) + first * length, each,
                                       ones, 1, ones + length,
                                       static_cast<T *>(call->output) + first, 1));
    };
    const char *failure = some_rows(0, n / length, length);
    return failure != nullptr || n % length == 0 ? failure : some_rows(n / length, 1, n % length);
}

const char *run(const rb_call *call) {
    if (const char *failure = rb::cublas::bind(call)) {
        return failure;
    }
    return call->what->type == RB_F32 ? sum_rows<float>(call, RB_CUBLAS(cublasSgemv))
                                      : sum_rows<double>(call, RB_CUBLAS(cublasDgemv));
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "cublas-gemv",
    .summary = "cuBLAS gemv against a vector of ones",
    .backend = RB_CUDA,
    .flags = RB_DETERMINISTIC,
    .types = types,
    .ops = ops,
    .shapes = RB_BIT(RB_ROWS),
    .plan = plan,
    .prepare = prepare,
    .run = run,
    .library = rb::cublas::version,
};
