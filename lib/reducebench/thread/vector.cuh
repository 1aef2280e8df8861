// How a thread loads elements: one by one, or 16 bytes at once.
#pragma once

#include <cstdint>
#include <cstring>
#include <cuda_runtime.h>
#include <reducebench/operators/inputs.cuh>

namespace rb {

constexpr int vector_bytes = 16;
constexpr int sector_bytes = 32; // the granularity of accesses to global memory
constexpr int line_bytes = 128;
constexpr int loads_in_flight = 4;

// A struct that may lie at any multiple of less than its size might never reach a vector boundary.
template <class T>
constexpr bool fills_vectors = sizeof(T) == alignof(T) && sizeof(T) <= vector_bytes;

template <class T>
struct Vector {
    static constexpr int width = fills_vectors<T> ? vector_bytes / sizeof(T) : 1;
    static constexpr int word_count = (width * sizeof(T) + 3) / 4;
    unsigned words[word_count];

    __device__ __forceinline__ T operator[](int i) const {
        Stored<T> element;
        memcpy(&element, reinterpret_cast<const char *>(words) + i * sizeof(T), sizeof(T));
        return element;
    }
};

// Not the read-only path: the previous kernel may still write the input after this one has begun.
template <class T>
__device__ __forceinline__ Vector<T> load_vector(const T *from) {
    Vector<T> vector;
    if constexpr (fills_vectors<T>) {
        asm volatile("ld.global.v4.u32 {%0, %1, %2, %3}, [%4];"
                     : "=r"(vector.words[0]), "=r"(vector.words[1]), "=r"(vector.words[2]),
                       "=r"(vector.words[3])
                     : "l"(__cvta_generic_to_global(from))
                     : "memory");
    } else {
        const T element = *from;
        memcpy(vector.words, &element, sizeof(T));
    }
    return vector;
}

// A hint, so it may come before grid_dependency_sync(): L2 stays coherent with whatever is written.
__device__ __forceinline__ void prefetch_vectors([[maybe_unused]] const void *from,
                                                 [[maybe_unused]] int count) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(__cvta_generic_to_global(from)),
                 "r"(count * vector_bytes));
#endif
}

// The same for one line, on any GPU.
__device__ __forceinline__ void prefetch_line(const void *address) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(__cvta_generic_to_global(address)));
}

// The order of addresses in which a kernel reads. A kernel that has just written a long array
// leaves its end in L2, and an ascending read would evict that before reaching it.
enum class Order { ascending, descending };

} // namespace rb
