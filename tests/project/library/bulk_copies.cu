// The kernels that copy or prefetch in bulk.
#include <reducebench/onepass.cuh>

cudaError_t sum(void *scratch, size_t &bytes, const float *x, float *sums, rb::Tensor shape) {
    return rb::onepass::reduce_axes<rb::Sum<float>>(scratch, bytes, x, {sums}, shape);
}
