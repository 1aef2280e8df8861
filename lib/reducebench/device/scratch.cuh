// The two ways in which a call gets its scratch. In CUB's way it may hold anything, so a call that
// needs zeros first launches a kernel to write them. A Zeroed object saves that launch.
#pragma once

#include <reducebench/block/reduce.cuh>
#include <reducebench/device/launch.cuh>
#include <reducebench/device/launch_shape.cuh>

namespace rb {

// Device memory that was zeroed once, and that only calls of one kind have used since. It does not
// own the memory. A call on an empty one is cudaErrorInvalidValue.
template <class Kind>
class Zeroed {
  public:
    // Waits for the zeros, so that any stream may use them.
    cudaError_t zero(void *memory, size_t bytes, cudaStream_t stream = nullptr) {
        *this = {};
        if (const cudaError_t error = cudaMemsetAsync(memory, 0, bytes, stream)) {
            return error;
        }
        if (const cudaError_t error = cudaStreamSynchronize(stream)) {
            return error;
        }
        *this = assume_zeroed(memory, bytes);
        return cudaSuccess;
    }

    // For a caller who can't keep the object between calls. Other memory gives wrong results, or a
    // kernel that never ends.
    static Zeroed assume_zeroed(void *memory, size_t bytes) {
        Zeroed scratch;
        scratch.start = memory;
        scratch.size = bytes;
        return scratch;
    }

    template <class Launch>
    cudaError_t with_zeros(size_t needed, cudaStream_t /*stream*/, Launch launch) const {
        return start == nullptr || size < needed ? cudaErrorInvalidValue : launch(start);
    }

  private:
    void *start = nullptr;
    size_t size = 0;
};

// Reductions leave zeros behind, and scans leave totals tagged with an epoch, so they can't
// share scratch.
using ReduceScratch = Zeroed<struct ForReductions>;
using ScanScratch = Zeroed<struct ForScans>;

namespace detail {

template <class Word>
__global__ void write_zeros(Word *words, int64_t count) {
    grid_dependency_sync();
    for (int64_t i = thread_in_grid(); i < count; i += threads_in_grid()) {
        words[i] = 0;
    }
}

// Provides zeros as Zeroed does, from scratch that is given in CUB's way. A kernel writes them,
// because the next launch can overlap a kernel's end and not a memset's.
struct Unzeroed {
    void *start;
    size_t &size;

    template <class Launch>
    cudaError_t with_zeros(size_t needed, cudaStream_t stream, Launch launch) const {
        const bool only_sizes = start == nullptr;
        const cudaError_t error = size_or_launch(start, size, needed, [&] {
            constexpr int block = 256;
            const auto words = static_cast<int64_t>(needed / sizeof(uint64_t));
            return words == 0 ? cudaSuccess
                              : launch_overlapped<write_zeros<uint64_t>>(
                                    grid_for(words, block), block, 0, stream,
                                    static_cast<uint64_t *>(start), words);
        });
        return error != cudaSuccess || only_sizes ? error : launch(start);
    }
};

} // namespace detail
} // namespace rb
