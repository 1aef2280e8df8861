// Operations on floats that keep subnormals even under -ftz=true, which --use_fast_math implies.
// That flag does not reach into inline PTX, or touch doubles.
#pragma once

namespace rb::unflushed {

__device__ __forceinline__ float abs(float x) {
    asm("abs.f32 %0, %0;" : "+f"(x));
    return x;
}

__device__ __forceinline__ double widen(float x) {
    double wide = 0;
    asm("cvt.f64.f32 %0, %1;" : "=d"(wide) : "f"(x));
    return wide;
}

__device__ __forceinline__ float narrow(double wide) {
    float x = 0;
    asm("cvt.rn.f32.f64 %0, %1;" : "=f"(x) : "d"(wide));
    return x;
}

} // namespace rb::unflushed
