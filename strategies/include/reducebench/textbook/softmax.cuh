// What the textbook softmaxes share: a block takes a row, wherever its elements lie, finds its
// largest element and its sum of exponentials by some Method, and reads it again for the quotients.
#pragma once

#include <reducebench/dispatch.cuh>
#include <reducebench/indexing.h>
#include <reducebench/textbook/block_team.cuh>

namespace rb {

template <class Real>
struct Exponentials {
    Real largest;
    double sum; // a thread's share of a long row would round too often in a float
};

template <class Method, class T>
__global__ void __launch_bounds__(max_block)
    block_softmax(const T *input, T *output, const __grid_constant__ rb_indexing read,
                  const __grid_constant__ rb_indexing written) {
    using Real = Total<T>;
    for (int64_t row = blockIdx.x; row < read.rows; row += gridDim.x) {
        const T *start = input + rb_start_of_row(&read, row);
        const int64_t length = rb_length_of_row(&read, row);
        const auto element = [&](int64_t j) {
            return static_cast<Real>(Element<T>::widen(start[rb_offset_along(&read.reduced, j)]));
        };
        const Exponentials<Real> all = Method::template add_up<Real>(element, length);
        const auto inverse = static_cast<Real>(1 / all.sum);
        T *first = output + rb_start_of_row(&written, row);
        for (int64_t j = threadIdx.x; j < length; j += blockDim.x) {
            first[rb_offset_along(&written.reduced, j)] =
                static_cast<T>(exp(element(j) - all.largest) * inverse);
        }
    }
}

template <class Method>
const char *run_block_softmax(const rb_call *call) {
    const rb_launch launch = call->plan->launch;
    return dispatch<RB_FLOATS, RB_BIT(RB_LOGSUMEXP)>(call, [&](auto job) {
        using T = typename decltype(job)::Op::Input;
        if (job.n > 0) {
            block_softmax<Method><<<launch.grid, launch.block, 0, job.stream>>>(
                job.input, static_cast<T *>(call->output), rb_indexing_of(call),
                rb_indexing_in(call, call->what->written));
        }
        return cudaGetLastError();
    });
}

} // namespace rb
