// Copies boxes to shared memory, several at a time, in aligned chunks of 16 bytes. So a copy may
// begin up to 15 bytes before a run and end as far after it, but never leaves the input.
// plan.cuh defines the words.
#pragma once

#include <reducebench/block/staging.cuh>
#include <reducebench/device/boxes/plan.cuh>
#include <reducebench/thread/vector.cuh>

namespace rb::onepass::boxes {

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
constexpr bool has_bulk_copies = true;
#else
constexpr bool has_bulk_copies = false;
#endif

// On sm_120 a bulk copy to the cluster's shared memory calls into the driver, which then sets
// gigabytes aside. Toolkits that can't name the block's own are too old for sm_120.
#if CUDART_VERSION >= 12080
#define RB_OWN_SHARED "shared::cta"
#else
#define RB_OWN_SHARED "shared::cluster"
#endif

// The addresses of an input.
struct Span {
    uintptr_t begin, end;
};

__device__ __forceinline__ unsigned shared_address(const void *pointer) {
    return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

// NOLINTBEGIN(performance-no-int-to-ptr)
__device__ __forceinline__ void request_chunk(unsigned to, uintptr_t from) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(from) : "memory");
#else
    *static_cast<uint4 *>(__cvta_shared_to_generic(to)) = *reinterpret_cast<const uint4 *>(from);
#endif
}

// The part of a chunk that lies inside the input.
__device__ __forceinline__ void copy_edge(unsigned to, uintptr_t from, Span input) {
    auto *target = static_cast<unsigned char *>(__cvta_shared_to_generic(to));
    const int begin = from < input.begin ? static_cast<int>(input.begin - from) : 0;
    const int end =
        from + vector_bytes > input.end ? static_cast<int>(input.end - from) : vector_bytes;
#pragma unroll 1
    for (int i = begin; i < end; i++) {
        target[i] = reinterpret_cast<const unsigned char *>(from)[i];
    }
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); // before the engine writes here
#endif
}
// NOLINTEND(performance-no-int-to-ptr)

// Every thread of the block constructs this, and a barrier follows.
class Copier {
  public:
    __device__ __forceinline__ Copier(const Plan &of_kernel, uint64_t *of_stage)
        : plan(of_kernel), barriers(shared_address(of_stage)), first_run(own_run()),
          of_first_run(plan.runs[first_run]) {
        if (in_bulk() && threadIdx.x < max_stages) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
            asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(barrier(threadIdx.x)),
                         "r"(plan.bulk_copiers));
            asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
#endif
        }
    }

    // Starts to copy the box at `source` to the shared address `to`.
    __device__ __forceinline__ void request(unsigned to, uintptr_t source, Span input,
                                            int stage) const {
        const uint32_t member = threadIdx.x & ((1U << plan.copiers_log) - 1);
        uint32_t run = first_run;
        Offsets of_run = of_first_run;
        if (run >= plan.run_count) {
            return;
        }
        while (true) {
            const unsigned start = to + static_cast<unsigned>(of_run.second);
            const int early = static_cast<int>(start % vector_bytes);
            request_run(start - early, source + of_run.first - early, plan.run_bytes + early, input,
                        static_cast<int>(member), stage);
            run += blockDim.x >> plan.copiers_log;
            if (run >= plan.run_count) {
                return;
            }
            of_run = plan.runs[run];
        }
    }

    // Follows a stage's requests, even if there were none.
    __device__ __forceinline__ void commit([[maybe_unused]] int stage) const {
        __pipeline_commit();
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
        if (in_bulk() && first_run < plan.bulk_copiers) {
            asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(barrier(stage)) : "memory");
        }
#endif
    }

    // Waits for the oldest stage. `parity` flips each time that the stages come round.
    __device__ __forceinline__ void await([[maybe_unused]] int stage,
                                          [[maybe_unused]] unsigned parity) const {
        if (plan.stages <= 3) {
            plan.stages == 2 ? __pipeline_wait_prior(0) : __pipeline_wait_prior(1);
        } else {
            plan.stages == 4 ? __pipeline_wait_prior(2) : __pipeline_wait_prior(3);
        }
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
        if (in_bulk()) {
            asm volatile("{ .reg .pred done; again: mbarrier.try_wait.parity.shared.b64 done, "
                         "[%0], %1; @!done bra again; }" ::"r"(barrier(stage)),
                         "r"(parity)
                         : "memory");
        }
#endif
        __syncthreads();
    }

    // A hint, so it may come before grid_dependency_sync(). Only for runs that are copied in bulk.
    __device__ __forceinline__ void prefetch(uintptr_t source) const {
        for (uint32_t run = first_run; run < plan.run_count; run += blockDim.x) {
            const uintptr_t start = source + plan.runs[run].first;
            // NOLINTNEXTLINE(performance-no-int-to-ptr)
            prefetch_elements(reinterpret_cast<const unsigned char *>(start), plan.run_bytes);
        }
    }

  private:
    const Plan &plan;
    unsigned barriers;
    uint32_t first_run;
    Offsets of_first_run;

    // A warp hands its runs to the copy engine one by one, so the warps take turns.
    __device__ __forceinline__ uint32_t own_run() const {
        return in_bulk() ? lane_id() * (blockDim.x / warp_size) + threadIdx.x / warp_size
                         : threadIdx.x >> plan.copiers_log;
    }

    __device__ __forceinline__ bool in_bulk() const {
        return has_bulk_copies && plan.bulk_copiers > 0;
    }
    __device__ __forceinline__ unsigned barrier(unsigned stage) const {
        return barriers + stage * sizeof(uint64_t);
    }

    __device__ __forceinline__ void request_run(unsigned to, uintptr_t from, int bytes, Span input,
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
        if (in_bulk()) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
            asm volatile("mbarrier.expect_tx.shared.b64 [%3], %2;\n"
                         "cp.async.bulk." RB_OWN_SHARED ".global.mbarrier::complete_tx::bytes "
                         "[%0], [%1], %2, [%3];" ::"r"(to),
                         "l"(from), "r"(whole), "r"(barrier(stage))
                         : "memory");
#endif
            return;
        }
#pragma unroll 1
        for (int at = member * vector_bytes; at < whole; at += vector_bytes << plan.copiers_log) {
            request_chunk(to + at, from + at);
        }
    }
};

#undef RB_OWN_SHARED

} // namespace rb::onepass::boxes
