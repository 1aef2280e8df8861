// Kernels whose code depends on the flags that a program is compiled with.
#include <reducebench/exact.cuh>
#include <reducebench/onepass.cuh>

template <class Op>
__global__ void one_vector(const typename Op::Input *input, rb::Results<typename Op::Output> to) {
    rb::Accumulator<Op> accumulator;
    accumulator.add(rb::load_vector(input), 0);
    rb::store_result<Op>(to, 0, accumulator.state());
}

const void *kernels[] = {
    reinterpret_cast<const void *>(one_vector<rb::Sum<__half>>),
    reinterpret_cast<const void *>(one_vector<rb::ArgMax<__half>>),
    reinterpret_cast<const void *>(one_vector<rb::Min<__nv_bfloat16>>),
    reinterpret_cast<const void *>(rb::exact::kernel<rb::Asum<float>>),
    reinterpret_cast<const void *>(rb::exact::kernel<rb::Sum<__nv_bfloat16>>),
    reinterpret_cast<const void *>(rb::exact::kernel<rb::Sum<__half>>),
};
