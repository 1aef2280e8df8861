// A block takes a row, wherever its elements lie, and reads it three times: for the largest
// element, for the sum of the exponentials, and to write the quotients.
#include <reducebench/adapter/sizing.cuh>
#include <reducebench/block/reduce.cuh>
#include <reducebench/dispatch.cuh>
#include <reducebench/indexing.h>

namespace {

constexpr unsigned types = RB_FLOATS;
constexpr unsigned ops = RB_BIT(RB_LOGSUMEXP);

// Every thread gets the result.
template <class Op>
__device__ typename Op::State reduce_for_all(typename Op::State state) {
    __shared__ typename Op::State shared;
    state = rb::block_reduce<Op>(state);
    if (threadIdx.x == 0) {
        shared = state;
    }
    __syncthreads();
    state = shared;
    __syncthreads();
    return state;
}

template <class T>
__global__ void __launch_bounds__(rb::max_block)
    block_softmax(const T *input, T *output, const __grid_constant__ rb_indexing indexing) {
    using Real = rb::Total<T>;
    for (int64_t row = blockIdx.x; row < indexing.rows; row += gridDim.x) {
        const T *start = input + rb_start_of_row(&indexing, row);
        const int64_t length = rb_length_of_row(&indexing, row);
        const auto element = [&](int64_t j) {
            return static_cast<Real>(
                rb::Element<T>::widen(start[rb_offset_along(&indexing.reduced, j)]));
        };
        Real largest = rb::Max<Real>::identity();
        for (int64_t j = threadIdx.x; j < length; j += blockDim.x) {
            largest = rb::Max<Real>::combine(largest, element(j));
        }
        largest = reduce_for_all<rb::Max<Real>>(largest);
        double sum = 0; // a thread's share of a long row would round too often in a float
        for (int64_t j = threadIdx.x; j < length; j += blockDim.x) {
            sum += exp(element(j) - largest);
        }
        const auto inverse = static_cast<Real>(1 / reduce_for_all<rb::Sum<double>>(sum));
        T *first = output + rb_first_result_of_row(&indexing, row);
        for (int64_t j = threadIdx.x; j < length; j += blockDim.x) {
            first[j * indexing.result_stride] = static_cast<T>(exp(element(j) - largest) * inverse);
        }
    }
}

const char *plan(const rb_case *what, rb_plan *plan) {
    rb::choose_block(plan);
    plan->launch.grid = rb::grid_for(what->rows, 1);
    return nullptr;
}

const char *run(const rb_call *call) {
    const rb_launch launch = call->plan->launch;
    return rb::dispatch<types, ops>(call, [&](auto job) {
        using T = typename decltype(job)::Op::Input;
        if (job.n > 0) {
            block_softmax<<<launch.grid, launch.block, 0, job.stream>>>(
                job.input, static_cast<T *>(call->output), rb_indexing_of(call));
        }
        return cudaGetLastError();
    });
}

} // namespace

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "block-softmax",
    .summary = "a block reads each row three times",
    .backend = RB_CUDA,
    .flags = RB_DETERMINISTIC | RB_TAKES_BLOCK,
    .types = types,
    .shapes = RB_ALL_SCANS,
    .plan = plan,
    .run = run,
    .operations = "softmax",
};
