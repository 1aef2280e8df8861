// A load and a store whose lines are the first to be evicted. Clang lacks __ldcs and __stcs for
// uint4.
#pragma once

#include <cuda_runtime.h>

namespace rb {

__device__ __forceinline__ uint4 load_streaming(const uint4 *from) {
    uint4 v;
    asm volatile("ld.global.cs.v4.u32 {%0,%1,%2,%3}, [%4];"
                 : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w)
                 : "l"(from));
    return v;
}

__device__ __forceinline__ void store_streaming(uint4 *to, uint4 v) {
    asm volatile("st.global.cs.v4.u32 [%0], {%1,%2,%3,%4};" ::"l"(to), "r"(v.x), "r"(v.y), "r"(v.z),
                 "r"(v.w)
                 : "memory");
}

} // namespace rb
