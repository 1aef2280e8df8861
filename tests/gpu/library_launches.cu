// A launch must not lower the limit of shared memory that another thread's launch is about to need.
#include "library_support.cuh"

#include <reducebench/device/launch.cuh>

// Not in an unnamed namespace, so that what is remembered about it could be shared by libraries.
__global__ void pass_through_shared(int *output, int last) {
    extern __shared__ int words[];
    rb::grid_dependency_sync();
    static_cast<volatile int *>(words)[last] = last;
    *output = words[last];
}

int main() {
    constexpr int most = 60 << 10;
    const Array<int> output(1);
    for (const int bytes : {most, 50 << 10}) {
        const int last = bytes / int{sizeof(int)} - 1;
        CHECK(rb::launch_overlapped<pass_through_shared>(1, 1, bytes, nullptr, output.data, last));
        EXPECT(output.read()[0] == last);
    }
    cudaFuncAttributes code{};
    CHECK(cudaFuncGetAttributes(&code, pass_through_shared));
    EXPECT(code.maxDynamicSharedSizeBytes >= most);
}
