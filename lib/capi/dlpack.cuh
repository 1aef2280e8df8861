// Results for frameworks that lend no allocator: their memory, and capsules of it.
#pragma once

#include "runtime.cuh"

#include <memory>

// The interpreter's own, so that no Python headers are needed.
extern "C" {
[[gnu::weak]] void *PyCapsule_New(void *pointer, const char *name, void (*destructor)(void *));
[[gnu::weak]] int PyCapsule_IsValid(void *capsule, const char *name);
[[gnu::weak]] void *PyCapsule_GetPointer(void *capsule, const char *name);
}

// DLPack's DLManagedTensor, and then a reference to its memory. The CUDA Toolkit has no dlpack.h. A
// framework may call the deleter from any thread, even after Python has ended, so it can't be
// Python's.
struct ManagedTensor {
    void *data;
    int32_t device_type, device, rank;
    uint32_t dtype;
    int64_t *extents, *strides;
    uint64_t byte_offset;
    void *context;
    void (*deleter)(ManagedTensor *self);

    std::shared_ptr<void> memory;
    std::shared_ptr<int64_t[]> layout;
};

// Gives a capsule of another reference, and needs the interpreter's lock. A framework that takes it
// renames the capsule. If none does, the reference ends with the capsule.
RB_LIB_EXPORT void *rb_lib_capsule(const ManagedTensor *other) {
    static constexpr const char *name = "dltensor";
    auto *tensor = new ManagedTensor(*other);
    void *made = PyCapsule_New(tensor, name, [](void *capsule) {
        if (PyCapsule_IsValid(capsule, name) != 0) {
            delete static_cast<ManagedTensor *>(PyCapsule_GetPointer(capsule, name));
        }
    });
    if (made == nullptr) {
        delete tensor;
    }
    return made;
}

RB_LIB_EXPORT void rb_lib_release(ManagedTensor *tensor) {
    delete tensor;
}

// Gives a tensor in new memory, whose `rank` extents and strides the caller fills in.
RB_LIB_EXPORT Failure rb_lib_allocate(int device, size_t bytes, int rank, ManagedTensor **made) {
    void *data = nullptr;
    if (const cudaError_t error = on_device(device, [&] { return cudaMalloc(&data, bytes); })) {
        return failure_of(error);
    }
    ManagedTensor tensor{};
    tensor.data = data;
    tensor.device = device;
    tensor.rank = rank;
    tensor.deleter = rb_lib_release;
    // cudaFree waits for the device. It fails only where the context has gone, with the memory.
    tensor.memory.reset(data, [device](void *memory) {
        static_cast<void>(on_device(device, [&] { return cudaFree(memory); }));
    });
    tensor.layout.reset(new int64_t[size_t{2} * rank]);
    tensor.extents = tensor.layout.get();
    tensor.strides = tensor.extents + rank;
    *made = new ManagedTensor(tensor);
    return nullptr;
}
