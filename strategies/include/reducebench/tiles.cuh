// Reads an array of any length and alignment as tiles of 16-byte vectors, and a few loose elements
// at its two ends. Block b takes tiles b, b + grid, b + 2 * grid, and so on.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <reducebench/block.cuh>
#include <reducebench/launch.cuh>
#include <reducebench/strategy.h>

namespace rb {

constexpr int vector_bytes = 16;
constexpr int line_bytes = 128;
constexpr int loads_in_flight = 4;
// Past this size a prefetch only competes with the loads.
constexpr int max_prefetched_bytes = 8 << 20;

// A struct that may lie at any multiple of less than its size might never reach a vector boundary.
template <class T>
constexpr bool fills_vectors = sizeof(T) == alignof(T) && sizeof(T) <= vector_bytes;

template <class T>
struct Vector {
    static constexpr int width = fills_vectors<T> ? vector_bytes / sizeof(T) : 1;
    static constexpr int word_count = (width * sizeof(T) + 3) / 4;
    unsigned words[word_count];

    __device__ __forceinline__ T operator[](int i) const {
        T element;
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

inline int64_t divide_up(int64_t count, int64_t each) {
    return count / each + (count % each != 0 ? 1 : 0);
}

template <class T>
struct Tiles {
    static constexpr int width = Vector<T>::width;

    const T *body; // the first vector
    int64_t vectors;
    int head;  // loose elements before the first vector
    int loose; // those, and the ones after the last vector
    int tile;  // vectors
    bool prefetches;

    Tiles(const T *input, int64_t n, const rb_launch &shape)
        : tile(shape.block * (shape.items / width)) {
        // Vectors start on a cache line, so that a warp's load touches four lines and not five.
        const auto to_line = (0 - reinterpret_cast<uintptr_t>(input)) % line_bytes / sizeof(T);
        head = fills_vectors<T> ? static_cast<int>(std::min<int64_t>(n, to_line)) : 0;
        body = input + head;
        vectors = (n - head) / width;
        loose = static_cast<int>(n - vectors * width);
        prefetches = fills_vectors<T> && vectors <= max_prefetched_bytes / vector_bytes;
    }

    // Calls reader.take(vector, index of its first element) in rising order of index, and then
    // reader.take(element, index). The whole block calls reader.end_step() together, each time that
    // its threads have taken up to `loads_in_flight` vectors each.
    template <class Reader>
    __device__ __forceinline__ void read(Reader &reader) const {
        const int thread = static_cast<int>(threadIdx.x);
        const int threads = static_cast<int>(blockDim.x);
        // Loaded first and used last, so that it costs no second trip to memory.
        const bool has_loose = blockIdx.x == 0 && thread < loose;
        T element{};
        if (has_loose) {
            element = body[loose_place(thread)];
        }
#pragma unroll 1
        for (int64_t first = tiles_long(blockIdx.x); first < vectors;
             first += tiles_long(gridDim.x)) {
            const T *from = body + (first + thread) * width;
#pragma unroll 1
            for (int left = tile_length(first); left > 0; left -= loads_in_flight * threads) {
                if (left >= loads_in_flight * threads) {
                    step(reader, from, [](int) { return true; });
                } else {
                    step(reader, from, [&](int k) { return k * threads + thread < left; });
                }
                reader.end_step();
                from += loads_in_flight * threads * width;
            }
        }
        if (has_loose) {
            reader.take(element, head + loose_place(thread));
#pragma unroll 1
            for (int i = thread + threads; i < loose; i += threads) {
                reader.take(body[loose_place(i)], head + loose_place(i));
            }
        }
    }

    // A hint, so it may come before follow_stream(): L2 stays coherent with whatever is written.
    __device__ __forceinline__ void prefetch() const {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
        const int64_t first = tiles_long(blockIdx.x);
        if (prefetches && threadIdx.x == 0 && first < vectors) {
            asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(
                             __cvta_generic_to_global(body + first * width)),
                         "r"(tile_length(first) * vector_bytes));
        }
#endif
    }

    // Where loose element i lies, counted from `body`.
    __device__ __forceinline__ int64_t loose_place(int i) const {
        return i - head + (i < head ? 0 : vectors * width);
    }

  private:
    __device__ __forceinline__ int64_t tiles_long(unsigned count) const {
        return static_cast<int64_t>(static_cast<uint64_t>(count) * static_cast<unsigned>(tile));
    }

    __device__ __forceinline__ int tile_length(int64_t first) const {
        return static_cast<int>(min(vectors - first, static_cast<int64_t>(tile)));
    }

    template <class Reader, class Exists>
    __device__ __forceinline__ void step(Reader &reader, const T *from, Exists exists) const {
        const unsigned stride = blockDim.x * width;
        Vector<T> loaded[loads_in_flight] = {};
#pragma unroll
        for (int k = 0; k < loads_in_flight; k++) {
            if (exists(k)) {
                loaded[k] = load_vector(from + k * stride);
            }
        }
#pragma unroll
        for (int k = 0; k < loads_in_flight; k++) {
            if (exists(k)) {
                reader.take(loaded[k], head + (from - body) + k * stride);
            }
        }
    }
};

constexpr int max_loads = 4096;

// Why Tiles<T> can't take a launch shape, or null. Zeros are left for choose_shape().
template <class T>
const char *check_shape(const rb_launch &shape) {
    constexpr int width = Vector<T>::width;
    if (shape.block < 0 || shape.block > max_block || shape.grid < 0) {
        return "a block has 1 to 1024 threads, and a grid at least one block";
    }
    if (shape.items < 0 || shape.items % width != 0 || shape.items / width > max_loads) {
        return "items must fill 1 to 4096 whole 16-byte vectors";
    }
    return nullptr;
}

// Fills in what `shape` leaves at zero.
template <class T>
rb_launch choose_shape(int64_t n, int processors, rb_launch shape) {
    constexpr int width = Vector<T>::width;
    const int64_t vectors = std::max<int64_t>(1, n / width);
    if (shape.block == 0) {
        shape.block = vectors <= processors * 1024 ? 256 : 512;
    }
    if (shape.items == 0) {
        shape.items = width * (vectors <= processors * 8192 ? 4 : 8);
    }
    if (shape.grid == 0) {
        const int64_t tiles = divide_up(vectors, shape.block * (shape.items / width));
        shape.grid = static_cast<int>(std::min<int64_t>(tiles, 1 << 18));
    }
    return shape;
}

} // namespace rb
