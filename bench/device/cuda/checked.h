#pragma once

#include "support/error.h"

#include <cuda_runtime_api.h>

/* A kernel's fault surfaces in whichever call comes next, so the cause leads the message. */
static inline void rb_check_cuda(cudaError_t status, const char *caller) {
    if (status != cudaSuccess) {
        rb_fail(RB_EXIT_MACHINE, "%s (%s in %s)", cudaGetErrorString(status),
                cudaGetErrorName(status), caller);
    }
}

#define CHECKED(call) rb_check_cuda(call, __func__)
