// Adds 0 to 99 with both header-only calls.
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <reducebench/exact.cuh>
#include <reducebench/onepass.cuh>

namespace {

void check(cudaError_t error) {
    if (error != cudaSuccess) {
        fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(error));
        exit(1);
    }
}

template <class Sum>
float total_with(Sum sum) {
    constexpr int n = 100;
    float host[n];
    std::iota(host, host + n, 0.0F);
    float *device = nullptr;
    check(cudaMalloc(&device, sizeof host + sizeof(float)));
    check(cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice));

    size_t bytes = 0;
    void *scratch = nullptr;
    check(sum(nullptr, bytes, device, device + n, n, nullptr));
    check(cudaMalloc(&scratch, bytes));
    check(cudaMemset(scratch, 0, bytes));
    check(sum(scratch, bytes, device, device + n, n, nullptr));

    float total = 0;
    check(cudaMemcpy(&total, device + n, sizeof total, cudaMemcpyDeviceToHost));
    check(cudaFree(scratch));
    check(cudaFree(device));
    return total;
}

} // namespace

int main() {
    printf("%g %g\n", total_with(rb::onepass::sum<float>), total_with(rb::exact::sum<float>));
}
