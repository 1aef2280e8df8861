// Uses the installed headers in the ways that the benchmark doesn't: on two streams at once, with
// one scratch for different calls, and straight after the kernel that writes the input.
#include <cstdio>
#include <cstdlib>
#include <reducebench/exact.cuh>
#include <reducebench/onepass.cuh>
#include <vector>

namespace {

constexpr int calls = 200;
constexpr int64_t longest = 1 << 22;
constexpr size_t scratch_bytes = 1 << 20;

void expect(bool holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "%s\n", what);
        exit(1);
    }
}

void check(cudaError_t error) {
    expect(error == cudaSuccess, cudaGetErrorString(error));
}

// Lets the next kernel start before anything is written, which is the worst that it can meet.
__global__ void fill(float *to, int64_t n, float value) {
    rb::follow_stream();
    for (int64_t i = rb::thread_in_grid(); i < n; i += rb::threads_in_grid()) {
        to[i] = value;
    }
}

struct Lane {
    cudaStream_t stream = nullptr;
    float *input = nullptr;
    float *sums = nullptr;
    void *scratch = nullptr;
    std::vector<float> expected;

    Lane() {
        check(cudaStreamCreate(&stream));
        check(cudaMalloc(&input, longest * sizeof(float)));
        check(cudaMalloc(&sums, calls * sizeof(float)));
        check(cudaMalloc(&scratch, scratch_bytes));
        check(cudaMemset(scratch, 0, scratch_bytes));
    }

    void enqueue(int seed) {
        const int64_t n = (longest >> seed % 23) - seed % 2;
        const auto value = static_cast<float>(1 + seed % 3);
        check(rb::launch_overlapped<fill>(16, 256, 0, stream, input, n, value));
        size_t bytes = scratch_bytes;
        float *sum = sums + expected.size();
        check(seed % 5 < 3 ? rb::onepass::sum(scratch, bytes, input, sum, n, stream)
                           : rb::exact::sum(scratch, bytes, input, sum, n, stream));
        expected.push_back(value * static_cast<float>(n));
    }

    void check_results() const {
        std::vector<float> got(calls);
        check(cudaMemcpy(got.data(), sums, calls * sizeof(float), cudaMemcpyDeviceToHost));
        expect(got == expected, "a sum is wrong");
        std::vector<char> left(scratch_bytes);
        check(cudaMemcpy(left.data(), scratch, scratch_bytes, cudaMemcpyDeviceToHost));
        expect(left == std::vector<char>(scratch_bytes), "scratch was not left zeroed");
    }
};

} // namespace

int main() {
    Lane first;
    Lane second;
    for (int call = 0; call < calls; call++) {
        first.enqueue(call);
        second.enqueue(call + 1);
    }
    first.check_results();
    second.check_results();
    size_t too_few = 1;
    expect(rb::onepass::sum(first.scratch, too_few, first.input, first.sums, longest) ==
               cudaErrorInvalidValue,
           "too little scratch was accepted");
}
