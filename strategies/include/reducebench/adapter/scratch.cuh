// The `prepare` hook of a strategy whose calls find their scratch zeroed, and leave it so.
#pragma once

#include <reducebench/dispatch.cuh>

namespace rb {

inline const char *zero_scratch(const rb_call *call) {
    return reason(cudaMemsetAsync(call->scratch, 0, call->plan->scratch_bytes,
                                  static_cast<cudaStream_t>(call->stream)));
}

} // namespace rb
