// What the programs that call the library share.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#include <vector>

#define EXPECT(holds) expect((holds), #holds, __LINE__)
#define CHECK(call) expect((call) == cudaSuccess, #call, __LINE__)

using std::vector;

inline void expect(bool holds, const char *what, int line) {
    if (!holds) {
        fprintf(stderr, "line %d: %s (%s)\n", line, what, cudaGetErrorString(cudaGetLastError()));
        exit(1);
    }
}

// Device memory, which starts as garbage.
template <class T>
struct Array {
    T *data = nullptr;
    size_t count;

    explicit Array(size_t length) : count(length) {
        CHECK(cudaMalloc(&data, count * sizeof(T)));
        CHECK(cudaMemset(data, 0xa5, count * sizeof(T)));
    }
    explicit Array(const vector<T> &values) : Array(values.size()) {
        CHECK(cudaMemcpy(data, values.data(), count * sizeof(T), cudaMemcpyHostToDevice));
    }
    Array(const Array &) = delete;
    ~Array() { CHECK(cudaFree(data)); }

    vector<T> read() const {
        vector<T> values(count);
        CHECK(cudaMemcpy(values.data(), data, count * sizeof(T), cudaMemcpyDeviceToHost));
        return values;
    }
};

// CUB's two calls. Words of 1, 1 look like published States to a reduction and to a scan alike. A
// call whose size covers either of two kernels may get by with less.
template <class Call>
void on_garbage(Call call, bool needs_all = true) {
    size_t bytes = 0;
    CHECK(call(nullptr, bytes));
    const Array<unsigned> scratch(vector<unsigned>(bytes / 4 + 1, 1));
    CHECK(call(scratch.data, bytes));
    CHECK(cudaDeviceSynchronize());
    size_t too_few = bytes - 1;
    EXPECT(!needs_all || bytes == 1 || call(scratch.data, too_few) == cudaErrorInvalidValue);
}

inline vector<int> residues(int64_t n) {
    vector<int> values(n);
    for (int64_t i = 0; i < n; i++) {
        values[i] = static_cast<int>(i * i % 101);
    }
    return values;
}
