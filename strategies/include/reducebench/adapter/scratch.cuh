// For a strategy whose scratch is zeroed once, before any call is timed.
#pragma once

#include <reducebench/device/scratch.cuh>
#include <reducebench/dispatch.cuh>

namespace rb {

// The `prepare` hook.
inline const char *zero_scratch(const rb_call *call) {
    return reason(cudaMemsetAsync(call->scratch, 0, call->plan->scratch_bytes,
                                  static_cast<cudaStream_t>(call->stream)));
}

// What zero_scratch() prepared, as a ReduceScratch or a ScanScratch.
template <class Scratch>
Scratch prepared(const rb_call *call) {
    return Scratch::assume_zeroed(call->scratch, call->plan->scratch_bytes);
}

} // namespace rb
