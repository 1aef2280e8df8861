// A thread's vectors: their copies in shared memory, their terms and their stores. No thread reads
// another's copies, so they need no barrier.
#pragma once

#include <reducebench/block/staging.cuh>
#include <reducebench/device/launch.cuh>
#include <reducebench/device/normalize/params.cuh>

namespace rb::onepass::normalizing {

using normalization::Term;

template <class Op>
using InputOf = typename Op::Traits::Input;
template <class Op>
constexpr int width_of = Vector<InputOf<Op>>::width;
template <class Op>
constexpr bool sums_positions =
    Op::Traits::weight_sums > 0 && Op::Traits::weights == Weights::position;
template <class Op>
constexpr bool sums_channels =
    Op::Traits::weight_sums > 0 && Op::Traits::weights == Weights::channel;

// Threads of a kernel for rows that an SM has the registers for.
template <class Op>
constexpr int resident_row_threads = sums_positions<Op> || sizeof(InputOf<Op>) == 8 ? 512 : 1024;

RB_INLINE bool is_vector(const void *address) {
    return reinterpret_cast<uintptr_t>(address) % vector_bytes == 0;
}

template <class T>
__device__ __forceinline__ Real<T> widened(const uint4 &vector, int k) {
    if constexpr (std::is_same_v<T, __nv_bfloat16>) {
        const unsigned words[] = {vector.x, vector.y, vector.z, vector.w};
        return __uint_as_float(k % 2 == 0 ? words[k / 2] << 16 : words[k / 2] & 0xffff0000);
    } else {
        T elements[Vector<T>::width];
        memcpy(static_cast<void *>(elements), &vector, vector_bytes);
        return Element<T>::widen(elements[k]);
    }
}

// The first `valid` elements of a vector, one by one. The others repeat the first.
template <class T>
__device__ __forceinline__ uint4 gather(const T *from, int64_t stride, int valid) {
    T elements[Vector<T>::width];
#pragma unroll
    for (int k = 0; k < Vector<T>::width; k++, from += stride) {
        elements[k] = k == 0 || k < valid ? *from : elements[0];
    }
    uint4 vector;
    memcpy(&vector, static_cast<const void *>(elements), vector_bytes);
    return vector;
}

// Its lines are the first to be evicted, so that inputs that are still to be read stay in L2.
template <class T>
__device__ __forceinline__ void store_vector(T *to, const Real<T> (&values)[Vector<T>::width]) {
    unsigned words[4];
    if constexpr (is_half<T>) {
#pragma unroll
        for (int k = 0; k < 4; k++) {
            if constexpr (std::is_same_v<T, __half>) {
                const __half2 pair = __floats2half2_rn(values[2 * k], values[2 * k + 1]);
                memcpy(&words[k], static_cast<const void *>(&pair), sizeof pair);
            } else {
                const __nv_bfloat162 pair = __floats2bfloat162_rn(values[2 * k], values[2 * k + 1]);
                memcpy(&words[k], static_cast<const void *>(&pair), sizeof pair);
            }
        }
    } else {
        memcpy(words, values, vector_bytes);
    }
    asm volatile("st.global.cs.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(__cvta_generic_to_global(to)),
                 "r"(words[0]), "r"(words[1]), "r"(words[2]), "r"(words[3]));
}

// How a thread's vectors lie in an array, in elements.
struct Walk {
    int64_t step;   // between vectors
    int64_t stride; // within one
    int count;
    int valid; // elements of each
};

// A thread's slots are a block apart, so that a warp's are neighbours.
__device__ __forceinline__ uint4 *own_slots(int first) {
    return reinterpret_cast<uint4 *>(tile_memory()) + first * blockDim.x + threadIdx.x;
}

template <class T>
__device__ __forceinline__ void copy_aligned(uint4 *to, const T *from, const Walk &walk) {
#pragma unroll 4
    for (int i = 0; i < walk.count; i++, to += blockDim.x, from += walk.step) {
        __pipeline_memcpy_async(to, from, vector_bytes);
    }
}

template <class T>
__device__ __forceinline__ void copy_vectors(uint4 *to, const T *from, const Walk &walk) {
    constexpr int width = Vector<T>::width;
    if (walk.stride == 1 && walk.valid == width && walk.step % width == 0 && is_vector(from)) {
        copy_aligned(to, from, walk);
        return;
    }
    grid_dependency_sync(); // these loads go through L1, so they can't be early
    if constexpr (sizeof(T) >= 4) {
#pragma unroll 1
        for (int i = 0; i < walk.count; i++, to += blockDim.x, from += walk.step) {
            for (int k = 0; k < width; k++) {
                __pipeline_memcpy_async(reinterpret_cast<T *>(to) + k,
                                        from + (k < walk.valid ? k * walk.stride : 0), sizeof(T));
            }
        }
    } else {
        constexpr int batch = 2;
#pragma unroll 1
        for (int first = 0; first < walk.count; first += batch) {
            uint4 vectors[batch];
#pragma unroll
            for (int i = 0; i < batch; i++) {
                vectors[i] = gather(from, walk.stride, walk.valid);
                from += first + i + 1 < walk.count ? walk.step : 0;
            }
#pragma unroll
            for (int i = 0; i < batch; i++, to += blockDim.x) {
                if (first + i < walk.count) {
                    *to = vectors[i];
                }
            }
        }
    }
}

// A thread's copies of the inputs.
template <class Op>
class Copies {
    using T = InputOf<Op>;
    static constexpr int inputs = Op::Traits::inputs, width = width_of<Op>;

  public:
    __device__ __forceinline__ Copies(int items, int stage)
        : slots(own_slots(stage * items * inputs)), pitch(items * blockDim.x) {}

    // Starts one group of asynchronous copies.
    template <bool IsAligned>
    __device__ __forceinline__ void fetch(const Op &op, int64_t first, const Walk &walk) const {
        if constexpr (IsAligned) {
            for (int k = 0; k < inputs; k++) {
                copy_aligned(slots + k * pitch, op.input(k) + first, walk);
            }
        } else {
#pragma unroll 1
            for (int k = 0; k < inputs; k++) {
                copy_vectors(slots + k * pitch, op.input(k) + first, walk);
            }
        }
        __pipeline_commit();
    }

    // With a weight of 1, and no target.
    __device__ __forceinline__ void read(int item, Term<Real<T>> (&terms)[width]) const {
        const uint4 x = slots[item * blockDim.x];
        const uint4 dy = inputs == 2 ? slots[item * blockDim.x + pitch] : uint4{};
#pragma unroll
        for (int k = 0; k < width; k++) {
            terms[k] = {widened<T>(x, k), widened<T>(dy, k), 1, 0, false};
        }
    }

  private:
    uint4 *slots;
    unsigned pitch;
};

template <class Op, class R>
__device__ __forceinline__ void set_weight([[maybe_unused]] const Op &op,
                                           [[maybe_unused]] int64_t position,
                                           [[maybe_unused]] Term<R> &term) {
    using Widen = Element<InputOf<Op>>;
    if constexpr (Op::Traits::weights == Weights::position) {
        term.weight = op.weight != nullptr ? Widen::widen(op.weight[position]) : 1;
        if constexpr (Op::Traits::has_bias) {
            term.bias = op.bias != nullptr ? Widen::widen(op.bias[position]) : 0;
        }
    }
}

} // namespace rb::onepass::normalizing
