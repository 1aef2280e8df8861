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

// DLPack's DLManagedTensor, and then a share in its memory. A framework may call the deleter from
// any thread, even after Python has ended, so it can't be Python's.
struct Share {
    void *data;
    int32_t device_type, device, rank;
    uint32_t dtype;
    int64_t *extents, *strides;
    uint64_t byte_offset;
    void *context;
    void (*deleter)(Share *self);

    std::shared_ptr<void> memory;
    std::shared_ptr<int64_t[]> layout;
};

// Gives a capsule of another share, and needs the interpreter's lock. A framework that takes the
// share renames the capsule. If none does, the share ends with the capsule.
RB_EXPORT void *rb_ops_capsule(const Share *other) {
    static constexpr const char *name = "dltensor";
    auto *share = new Share(*other);
    void *made = PyCapsule_New(share, name, [](void *capsule) {
        if (PyCapsule_IsValid(capsule, name) != 0) {
            delete static_cast<Share *>(PyCapsule_GetPointer(capsule, name));
        }
    });
    if (made == nullptr) {
        delete share;
    }
    return made;
}

RB_EXPORT void rb_ops_release(Share *share) {
    delete share;
}

// Gives a share in new memory, whose layout has room for `rank` extents and strides.
RB_EXPORT Failure rb_ops_allocate(int device, size_t bytes, int rank, Share **made) {
    void *data = nullptr;
    if (const cudaError_t error = on_device(device, [&] { return cudaMalloc(&data, bytes); })) {
        return rb::reason(error);
    }
    Share share{};
    share.data = data;
    share.device = device;
    share.rank = rank;
    share.deleter = rb_ops_release;
    // cudaFree waits for the device. It fails only where the context has gone, with the memory.
    share.memory.reset(data, [device](void *memory) {
        static_cast<void>(on_device(device, [&] { return cudaFree(memory); }));
    });
    share.layout.reset(new int64_t[size_t{2} * rank]);
    share.extents = share.layout.get();
    share.strides = share.extents + rank;
    *made = new Share(share);
    return nullptr;
}
