// Copies boxes to shared memory by TMA or cp.async, in aligned vectors of 16 bytes. So a copy may
// begin up to 15 bytes before a chunk and end as far after it, but never leaves the input.
// params.cuh describes boxes.
#pragma once

#include <reducebench/block/staging.cuh>
#include <reducebench/device/boxes/params.cuh>
#include <reducebench/thread/vector.cuh>

namespace rb::onepass::boxes {

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
constexpr bool has_tma = true;
#else
constexpr bool has_tma = false;
#endif

// On sm_120 a bulk copy to the cluster's shared memory calls into the driver, which then reserves
// gigabytes. Toolkits without shared::cta are too old for sm_120.
#if CUDART_VERSION >= 12080
#define RB_TMA_TARGET "shared::cta"
#else
#define RB_TMA_TARGET "shared::cluster"
#endif

// The addresses of an input.
struct Bounds {
    uintptr_t begin, end;
};

__device__ __forceinline__ unsigned shared_address(const void *pointer) {
    return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

// NOLINTBEGIN(performance-no-int-to-ptr)
__device__ __forceinline__ void copy_vector(unsigned to, uintptr_t from) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(from) : "memory");
#else
    *static_cast<uint4 *>(__cvta_shared_to_generic(to)) = *reinterpret_cast<const uint4 *>(from);
#endif
}

// The part of a vector that lies inside the input.
__device__ __forceinline__ void copy_edge(unsigned to, uintptr_t from, Bounds input) {
    auto *target = static_cast<unsigned char *>(__cvta_shared_to_generic(to));
    const int begin = from < input.begin ? static_cast<int>(input.begin - from) : 0;
    const int end =
        from + vector_bytes > input.end ? static_cast<int>(input.end - from) : vector_bytes;
#pragma unroll 1
    for (int i = begin; i < end; i++) {
        target[i] = reinterpret_cast<const unsigned char *>(from)[i];
    }
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); // before TMA writes here
#endif
}
// NOLINTEND(performance-no-int-to-ptr)

// Every thread of the block constructs this, and a barrier follows.
class Copier {
  public:
    __device__ __forceinline__ Copier(const Plan &kernel_plan, uint64_t *stage_barriers)
        : plan(kernel_plan), barriers(shared_address(stage_barriers)),
          first_chunk(first_chunk_of_thread()), first_offsets(plan.chunks[first_chunk]) {
        if (uses_tma() && threadIdx.x < max_stages) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
            asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(barrier(threadIdx.x)),
                         "r"(plan.tma_threads));
            asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
#endif
        }
    }

    // Starts to copy the box at `source` to the shared address `to`.
    __device__ __forceinline__ void copy_async(unsigned to, uintptr_t source, Bounds input,
                                               int stage) const {
        const uint32_t member = threadIdx.x & ((1U << plan.chunk_threads_log) - 1);
        uint32_t chunk = first_chunk;
        Offsets offsets = first_offsets;
        if (chunk >= plan.chunk_count) {
            return;
        }
        while (true) {
            const unsigned start = to + static_cast<unsigned>(offsets.target);
            const int misalignment = static_cast<int>(start % vector_bytes);
            copy_chunk(start - misalignment, source + offsets.source - misalignment,
                       plan.chunk_bytes + misalignment, input, static_cast<int>(member), stage);
            chunk += blockDim.x >> plan.chunk_threads_log;
            if (chunk >= plan.chunk_count) {
                return;
            }
            offsets = plan.chunks[chunk];
        }
    }

    // Ends a stage's copies. It must be called even if there were none.
    __device__ __forceinline__ void commit([[maybe_unused]] int stage) const {
        __pipeline_commit();
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
        if (uses_tma() && first_chunk < plan.tma_threads) {
            asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(barrier(stage)) : "memory");
        }
#endif
    }

    // Waits for the oldest stage. `parity` is the mbarrier's phase.
    __device__ __forceinline__ void wait([[maybe_unused]] int stage,
                                         [[maybe_unused]] unsigned parity) const {
        if (plan.stages <= 3) {
            plan.stages == 2 ? __pipeline_wait_prior(0) : __pipeline_wait_prior(1);
        } else {
            plan.stages == 4 ? __pipeline_wait_prior(2) : __pipeline_wait_prior(3);
        }
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
        if (uses_tma()) {
            asm volatile("{ .reg .pred done; again: mbarrier.try_wait.parity.shared.b64 done, "
                         "[%0], %1; @!done bra again; }" ::"r"(barrier(stage)),
                         "r"(parity)
                         : "memory");
        }
#endif
        __syncthreads();
    }

    // A hint, so it may come before grid_dependency_sync(). Only for chunks that TMA copies.
    __device__ __forceinline__ void prefetch(uintptr_t source) const {
        for (uint32_t chunk = first_chunk; chunk < plan.chunk_count; chunk += blockDim.x) {
            const uintptr_t start = source + plan.chunks[chunk].source;
            // NOLINTNEXTLINE(performance-no-int-to-ptr)
            prefetch_elements(reinterpret_cast<const unsigned char *>(start), plan.chunk_bytes);
        }
    }

  private:
    const Plan &plan;
    unsigned barriers;
    uint32_t first_chunk;
    Offsets first_offsets;

    // A warp issues its bulk copies one by one, so the chunks are spread over the warps.
    __device__ __forceinline__ uint32_t first_chunk_of_thread() const {
        return uses_tma() ? lane_id() * (blockDim.x / warp_size) + threadIdx.x / warp_size
                          : threadIdx.x >> plan.chunk_threads_log;
    }

    __device__ __forceinline__ bool uses_tma() const { return has_tma && plan.tma_threads > 0; }
    __device__ __forceinline__ unsigned barrier(unsigned stage) const {
        return barriers + stage * sizeof(uint64_t);
    }

    __device__ __forceinline__ void copy_chunk(unsigned to, uintptr_t from, int bytes, Bounds input,
                                               int member, [[maybe_unused]] int stage) const {
        int whole = (bytes + vector_bytes - 1) & -vector_bytes;
        if (from + whole > input.end) {
            whole -= vector_bytes;
            if (member == 0) {
                copy_edge(to + whole, from + whole, input);
            }
        }
        if (from < input.begin) {
            if (member == 0) {
                copy_edge(to, from, input);
            }
            to += vector_bytes;
            from += vector_bytes;
            whole -= vector_bytes;
        }
        if (uses_tma()) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
            asm volatile("mbarrier.expect_tx.shared.b64 [%3], %2;\n"
                         "cp.async.bulk." RB_TMA_TARGET ".global.mbarrier::complete_tx::bytes "
                         "[%0], [%1], %2, [%3];" ::"r"(to),
                         "l"(from), "r"(whole), "r"(barrier(stage))
                         : "memory");
#endif
            return;
        }
#pragma unroll 1
        for (int at = member * vector_bytes; at < whole;
             at += vector_bytes << plan.chunk_threads_log) {
            copy_vector(to + at, from + at);
        }
    }
};

#undef RB_TMA_TARGET

} // namespace rb::onepass::boxes
