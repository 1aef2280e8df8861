// What a binding needs of CUDA apart from kernels: another device, and the end of a graph.
#pragma once

#include "capi.h"

#include <cuda.h>
#include <cuda_runtime.h>
#include <dlfcn.h>

// Null for success.
using Failure = const char *;

inline Failure failure_of(cudaError_t error) {
    return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}

// Linking to the driver would keep the file from loading where there is none.
template <class Function>
Function *driver_function(const char *name) {
    static void *const driver = dlopen("libcuda.so.1", RTLD_NOW);
    return driver != nullptr ? reinterpret_cast<Function *>(dlsym(driver, name)) : nullptr;
}

// Leaves the thread with the context that it had, or with none. To go back by cudaSetDevice would
// make a context on device 0.
template <class Work>
cudaError_t on_device(int device, Work work) {
    static auto *const get_context = driver_function<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent");
    static auto *const set_context = driver_function<decltype(cuCtxSetCurrent)>("cuCtxSetCurrent");
    int current = 0;
    if (const cudaError_t error = cudaGetDevice(&current)) {
        return error;
    }
    CUcontext previous = nullptr;
    if (get_context == nullptr || set_context == nullptr ||
        get_context(&previous) != CUDA_SUCCESS) {
        return cudaErrorInitializationError;
    }
    if (previous != nullptr && current == device) {
        return work();
    }
    if (const cudaError_t error = cudaSetDevice(device)) {
        return error;
    }
    const cudaError_t error = work();
    const bool is_restored = set_context(previous) == CUDA_SUCCESS;
    return error != cudaSuccess || is_restored ? error : cudaErrorDeviceUninitialized;
}

RB_LIB_EXPORT Failure rb_lib_wait(int device) {
    return failure_of(on_device(device, [] { return cudaStreamSynchronize(cudaStreamLegacy); }));
}

// Gives the number of the capture that the stream is in.
RB_LIB_EXPORT Failure rb_lib_find_capture(int device, cudaStream_t stream,
                                          unsigned long long *number) {
    cudaStreamCaptureStatus status{};
    return failure_of(
        on_device(device, [&] { return cudaStreamGetCaptureInfo(stream, &status, number); }));
}

// Sets the flag once the graph that the stream is capturing, its copies and its launches have all
// ended.
RB_LIB_EXPORT Failure rb_lib_watch_graph(int device, cudaStream_t stream, int *has_ended) {
    const cudaHostFn_t set = [](void *flag) {
        __atomic_store_n(static_cast<int *>(flag), 1, __ATOMIC_RELEASE);
    };
    return failure_of(on_device(device, [&] {
        cudaStreamCaptureStatus status{};
        cudaGraph_t graph = nullptr;
        if (const cudaError_t error = cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph)) {
            return error;
        }
        cudaUserObject_t watch = nullptr;
        if (const cudaError_t error =
                cudaUserObjectCreate(&watch, has_ended, set, 1, cudaUserObjectNoDestructorSync)) {
            return error;
        }
        return cudaGraphRetainUserObject(graph, watch, 1, cudaGraphUserObjectMove);
    }));
}
