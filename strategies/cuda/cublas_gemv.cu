// Sums along one axis, as a matrix times a vector of ones. cuBLAS's matrices are in Fortran order,
// so rows of C order take the transpose, and a middle axis takes a batch of matrices. A shorter
// last row takes a second call.
#include <reducebench/dispatch.cuh>
#include <reducebench/indexing.h>
#include <reducebench/textbook/rows.cuh>
#include <reducebench/vendor/cublas.cuh>

namespace {

using rb::cublas::handle;

constexpr unsigned types = RB_FLOATS;
constexpr unsigned ops = RB_BIT(RB_SUM);

// `batch` matrices, each of which gives `sums` sums of `length` elements.
struct Product {
    int sums, length, batch;
    bool is_transposed; // the elements of one sum are neighbours, and otherwise the sums are
    int leading;        // the other stride
    int64_t batch_stride;
};

// False if the shape is no such product.
bool find_product(const rb_case *what, Product &product) {
    const auto as_int = [](int64_t x) { return static_cast<int>(x); };
    if (what->shape == RB_ROWS) {
        const int length = as_int(rb::full_row(what));
        product = {as_int(what->n / length), length, 1, true, length, 0};
        return true;
    }
    const rb_call sizing = {what};
    const rb_indexing indexing = rb_indexing_of(&sizing);
    const int last = indexing.kept.rank - 1;
    if (what->n == 0 || indexing.reduced.rank != 1 || last < 0 || last > 1) {
        return false;
    }
    const bool is_transposed = indexing.reduced.strides[0] == 1;
    const int64_t leading =
        is_transposed ? indexing.kept.strides[last] : indexing.reduced.strides[0];
    product = {as_int(indexing.kept.extents[last]),
               as_int(indexing.length),
               as_int(indexing.rows / indexing.kept.extents[last]),
               is_transposed,
               as_int(leading),
               indexing.kept.strides[0]};
    // BLAS has no matrix whose lines overlap or have a negative stride.
    const int64_t line = is_transposed ? indexing.length : indexing.kept.extents[last];
    return leading >= line && leading <= INT32_MAX && indexing.kept.strides[0] > 0 &&
           (is_transposed || indexing.kept.strides[last] == 1);
}

// What follows the workspace in the scratch.
template <class Op>
struct Constants {
    static constexpr size_t scalar_bytes = 256;
    typename Op::Output *alpha, *beta;
    typename Op::Input *ones;

    explicit Constants(const rb_call *call) {
        char *start = static_cast<char *>(call->scratch) + rb::cublas::workspace_bytes(call->what);
        alpha = reinterpret_cast<typename Op::Output *>(start);
        beta = alpha + 1;
        ones = reinterpret_cast<typename Op::Input *>(start + scalar_bytes);
    }
};

template <class Op>
__global__ void fill(Constants<Op> constants, int length) {
    for (int64_t i = rb::thread_in_grid(); i < length; i += rb::threads_in_grid()) {
        constants.ones[i] = rb::Element<typename Op::Input>::narrow(1);
    }
    if (rb::thread_in_grid() == 0) {
        *constants.alpha = 1;
        *constants.beta = 0;
    }
}

const char *plan(const rb_case *what, rb_plan *chosen) {
    if (what->n > INT32_MAX) {
        return "called with int dimensions";
    }
    Product product = {};
    if (!find_product(what, product)) {
        return "this shape is no batch of matrices";
    }
    chosen->scratch_bytes = rb::cublas::workspace_bytes(what) +
                            Constants<rb::Sum<float>>::scalar_bytes +
                            product.length * rb_type_size(what->type);
    return rb::cublas::load();
}

const char *prepare(const rb_call *call) {
    if (const char *failure = rb::cublas::prepare(call)) {
        return failure;
    }
    Product product = {};
    find_product(call->what, product);
    return rb::dispatch<types, ops>(call, [&](auto job) {
        constexpr int block = 256;
        fill<<<rb::grid_for(product.length, block), block, 0, job.stream>>>(
            Constants<typename decltype(job)::Op>(call), product.length);
        return cudaGetLastError();
    });
}

// Only the batched routines take 16-bit floats and give f32.
template <class Op>
const char *multiply(const Product &of, const Constants<Op> &given, const typename Op::Input *input,
                     typename Op::Output *output) {
    using T = typename Op::Input;
    const cublasOperation_t form = of.is_transposed ? CUBLAS_OP_T : CUBLAS_OP_N;
    const int m = of.is_transposed ? of.length : of.sums;
    const int n = of.is_transposed ? of.sums : of.length;
    [[maybe_unused]] const auto single = [&](auto gemv) {
        return gemv(handle, form, m, n, given.alpha, input, of.leading, given.ones, 1, given.beta,
                    output, 1);
    };
    const auto batched = [&](auto gemv) {
        return gemv(handle, form, m, n, given.alpha, input, of.leading, of.batch_stride, given.ones,
                    1, 0, given.beta, output, 1, of.sums, of.batch);
    };
    if constexpr (std::is_same_v<T, __half>) {
        return rb::cublas::reason(batched(RB_CUBLAS(cublasHSSgemvStridedBatched)));
    } else if constexpr (std::is_same_v<T, __nv_bfloat16>) {
        return rb::cublas::reason(batched(RB_CUBLAS(cublasTSSgemvStridedBatched)));
    } else if constexpr (std::is_same_v<T, float>) {
        return rb::cublas::reason(of.batch == 1 ? single(RB_CUBLAS(cublasSgemv))
                                                : batched(RB_CUBLAS(cublasSgemvStridedBatched)));
    } else {
        return rb::cublas::reason(of.batch == 1 ? single(RB_CUBLAS(cublasDgemv))
                                                : batched(RB_CUBLAS(cublasDgemvStridedBatched)));
    }
}

const char *run(const rb_call *call) {
    if (const char *failure = rb::cublas::bind(call)) {
        return failure;
    }
    Product product = {};
    find_product(call->what, product);
    return rb::dispatch<types, ops>(call, [&](auto job) {
        const Constants<typename decltype(job)::Op> constants(call);
        const char *failure = multiply(product, constants, job.input, job.results.value);
        const auto rest =
            static_cast<int>(job.n - int64_t{product.batch} * product.sums * product.length);
        if (failure != nullptr || rest == 0) {
            return failure;
        }
        return multiply({1, rest, 1, true, rest, 0}, constants, job.input + (job.n - rest),
                        job.results.value + product.sums);
    });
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
    .shapes = RB_BIT(RB_ROWS) | RB_BIT(RB_AXES),
    .plan = plan,
    .prepare = prepare,
    .run = run,
    .library = rb::cublas::version,
};
