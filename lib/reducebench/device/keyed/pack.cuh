// Neighbouring elements that a thread moves together.
#pragma once

#include <reducebench/thread/vector.cuh>

namespace rb::onepass::keyed {

extern __shared__ uint4 keyed_shared[];

// N is a power of two. Whole words keep the compiler from moving narrow elements one by one.
template <class T, int N>
struct alignas(N * sizeof(T) < vector_bytes ? N * sizeof(T) : vector_bytes) Pack {
    unsigned words[N * sizeof(T) / 4];

    __device__ __forceinline__ T operator[](int i) const {
        Stored<T> element;
        memcpy(&element, reinterpret_cast<const char *>(words) + i * sizeof(T), sizeof(T));
        return element;
    }
    __device__ __forceinline__ void set(int i, T element) {
        memcpy(reinterpret_cast<char *>(words) + i * sizeof(T), &element, sizeof(T));
    }
};

template <class T>
struct Pack<T, 1> {
    Stored<T> only;

    __device__ __forceinline__ T operator[](int /*i*/) const { return only; }
    __device__ __forceinline__ void set(int /*i*/, T element) { only = element; }
};

template <int N, class T>
__host__ __device__ __forceinline__ bool is_packed(const T *elements) {
    return reinterpret_cast<uintptr_t>(elements) % alignof(Pack<T, N>) == 0;
}

template <int N, class T>
__device__ __forceinline__ Pack<T, N> load_pack(const T *elements) {
    return *reinterpret_cast<const Pack<T, N> *>(elements);
}

// For what is read once. Its lines are the first to leave L2, so what was there before stays.
template <int N, class T>
__device__ __forceinline__ Pack<T, N> stream_pack(const T *elements) {
    constexpr int words = N * sizeof(T) / 4;
    if constexpr (N == 1 || words == 1) {
        return load_pack<N>(elements);
    } else {
        Pack<T, N> pack;
        const size_t address = __cvta_generic_to_global(elements);
        if constexpr (words == 2) {
            asm volatile("ld.global.cs.v2.u32 {%0, %1}, [%2];"
                         : "=r"(pack.words[0]), "=r"(pack.words[1])
                         : "l"(address));
        }
#pragma unroll
        for (int i = 0; i + 4 <= words; i += 4) {
            asm volatile("ld.global.cs.v4.u32 {%0, %1, %2, %3}, [%4];"
                         : "=r"(pack.words[i]), "=r"(pack.words[i + 1]), "=r"(pack.words[i + 2]),
                           "=r"(pack.words[i + 3])
                         : "l"(address + 4 * i));
        }
        return pack;
    }
}

// A key's bin, counted from `first`, or `count` for one that is not among that many.
template <class Key>
__device__ __forceinline__ unsigned bin_of(Key key, unsigned first, unsigned count) {
    if constexpr (sizeof(Key) == 8) {
        return key >> 32 != 0 ? count : bin_of(static_cast<unsigned>(key), first, count);
    } else {
        // NOLINTNEXTLINE(bugprone-signed-char-misuse): an i8 is a number
        return min(static_cast<unsigned>(key) - first, count);
    }
}

} // namespace rb::onepass::keyed
