// Launches that overlap the end of the stream's previous kernel (programmatic dependent launch).
// A kernel launched so must call grid_dependency_sync() before it touches global memory.
#pragma once

#include <atomic>
#include <cstdint>
#include <cuda_runtime.h>

namespace rb {

// Waits until all earlier work in the stream is finished and visible, then lets the next kernel be
// scheduled, which waits in the same way.
__device__ __forceinline__ void grid_dependency_sync() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

// What a launch needs to know of the current device, and of one kernel's code for it. It fits in
// 8 bytes, so that an atomic of it needs no lock.
struct alignas(8) Gpu {
    int16_t processors;
    int16_t architecture; // that the kernel was compiled for, which may be older than the device
    unsigned max_shared_bytes; // bytes that a block can have beyond the kernel's static arrays

    bool overlaps_launches() const { return architecture >= 90; }

    // Blocks. Only the data centre's GPUs have clusters of over 8, and room for them when whole.
    int max_cluster() const {
        return architecture < 90 ? 1 : architecture < 110 && processors >= 100 ? 16 : 8;
    }
};

// Cached for each device, because the queries take as long as a launch. Static, or all the shared
// libraries of a process would have one cache, though built for different architectures.
template <auto Kernel>
static cudaError_t find_gpu(Gpu &gpu) {
    constexpr int max_cached_devices = 64;
    static std::atomic<Gpu> known[max_cached_devices];
    int device = 0;
    if (const cudaError_t error = cudaGetDevice(&device)) {
        return error;
    }
    gpu = device < max_cached_devices ? known[device].load(std::memory_order_relaxed) : Gpu{};
    if (gpu.processors != 0) {
        return cudaSuccess;
    }
    cudaFuncAttributes code{};
    if (const cudaError_t error = cudaFuncGetAttributes(&code, Kernel)) {
        return error;
    }
    int processors = 0;
    if (const cudaError_t error =
            cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device)) {
        return error;
    }
    int shared_bytes = 0;
    if (const cudaError_t error = cudaDeviceGetAttribute(
            &shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device)) {
        return error;
    }
    gpu = {static_cast<int16_t>(processors), static_cast<int16_t>(code.ptxVersion),
           static_cast<unsigned>(shared_bytes - code.sharedSizeBytes)};
    if (device < max_cached_devices) {
        known[device].store(gpu, std::memory_order_relaxed);
    }
    return cudaSuccess;
}

// So many blocks, in clusters of `cluster`.
struct Grid {
    int blocks, cluster;

    Grid(int all, int in_cluster = 1) : blocks(all), cluster(in_cluster) {}
};

template <auto Kernel, class... Arguments>
cudaError_t launch_overlapped(Grid grid, int block, size_t shared_bytes, cudaStream_t stream,
                              Arguments... arguments) {
    Gpu gpu{};
    if (const cudaError_t error = find_gpu<Kernel>(gpu)) {
        return error;
    }
    // A kernel gets more than 48 KiB only by asking, and its static arrays count too. It asks for
    // all there is, so that no thread lowers the limit under another's launch.
    if (shared_bytes > 40 << 10) {
        if (const cudaError_t error =
                cudaFuncSetAttribute(Kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                     static_cast<int>(gpu.max_shared_bytes))) {
            return error;
        }
    }
    if (grid.cluster > 8) {
        if (const cudaError_t error =
                cudaFuncSetAttribute(Kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1)) {
            return error;
        }
    }
    cudaLaunchAttribute attributes[2] = {};
    attributes[0].id = cudaLaunchAttributeProgrammaticStreamSerialization;
    attributes[0].val.programmaticStreamSerializationAllowed = 1;
    attributes[1].id = cudaLaunchAttributeClusterDimension;
    attributes[1].val.clusterDim = {static_cast<unsigned>(grid.cluster), 1, 1};
    cudaLaunchConfig_t config{};
    config.gridDim = dim3(grid.blocks);
    config.blockDim = dim3(block);
    config.dynamicSmemBytes = shared_bytes;
    config.stream = stream;
    config.attrs = attributes;
    config.numAttrs = !gpu.overlaps_launches() ? 0 : grid.cluster > 1 ? 2 : 1;
    return cudaLaunchKernelEx(&config, Kernel, arguments...);
}

// An ordinary launch, whose kernel starts when the previous one has ended.
template <auto Kernel, class... Arguments>
cudaError_t launch_serialized(int grid, int block, cudaStream_t stream, Arguments... arguments) {
    cudaLaunchConfig_t config{};
    config.gridDim = dim3(grid);
    config.blockDim = dim3(block);
    config.stream = stream;
    return cudaLaunchKernelEx(&config, Kernel, arguments...);
}

// CUB's convention: null scratch asks for its size, which is never 0, so that it can be allocated.
template <class Launch>
cudaError_t size_or_launch(const void *scratch, size_t &bytes, size_t needed, Launch launch) {
    if (scratch == nullptr) {
        bytes = needed > 0 ? needed : 1;
        return cudaSuccess;
    }
    return bytes < needed ? cudaErrorInvalidValue : launch();
}

} // namespace rb
