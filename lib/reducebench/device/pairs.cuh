// The calls that take two inputs as `x, y`. Each is short for the call that takes `{x, y}`.
#pragma once

#include <reducebench/device/axes.cuh>
#include <reducebench/device/ragged/reduce.cuh>
#include <reducebench/device/whole/reduce.cuh>

namespace rb::onepass {

template <class Op>
cudaError_t reduce_pairs(void *scratch, size_t &bytes, const typename Op::Input *x,
                         const typename Op::SecondInput *y, Results<typename Op::Output> results,
                         int64_t n, cudaStream_t stream = nullptr) {
    return reduce<Op>(scratch, bytes, {x, y}, results, n, stream);
}

template <class Op>
cudaError_t reduce_pairs_with(const ReduceScratch &scratch, const typename Op::Input *x,
                              const typename Op::SecondInput *y,
                              Results<typename Op::Output> results, int64_t n,
                              cudaStream_t stream = nullptr) {
    return reduce_with<Op>(scratch, {x, y}, results, n, stream);
}

template <class Op>
cudaError_t reduce_axes(void *scratch, size_t &bytes, const typename Op::Input *x,
                        const typename Op::SecondInput *y, Results<typename Op::Output> results,
                        const Tensor &shape, cudaStream_t stream = nullptr) {
    return reduce_axes<Op>(scratch, bytes, {x, y}, results, shape, stream);
}

template <class Op>
cudaError_t reduce_ragged(void *scratch, size_t &bytes, const typename Op::Input *x,
                          const typename Op::SecondInput *y, Results<typename Op::Output> results,
                          int64_t n, const int64_t *offsets, int64_t rows,
                          cudaStream_t stream = nullptr, rb_launch launch = {}) {
    return reduce_ragged<Op>(scratch, bytes, {x, y}, results, n, offsets, rows, stream, launch);
}

} // namespace rb::onepass
