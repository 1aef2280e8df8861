/* The driver's own kernels. Each function enqueues one, and returns the launch's status. */
#pragma once

#include "device/collection.h"
#include "device/inspection.h"
#include "device/transfer.h"
#include "model/recipe.h"

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Pinned host memory that the GPU reads and writes in place. */
typedef struct rb_mailbox {
    int released;
    int gave_up;
    float clock_mhz;
} rb_mailbox;

/* Loads those that are launched behind a hold, where loading on first use would wait for it. */
cudaError_t rb_load_kernels(void);

cudaError_t rb_launch_generate(void *to, const rb_recipe *recipe, cudaStream_t stream);
/* `findings` is device memory, zeroed beforehand. */
cudaError_t rb_launch_inspect(const rb_inspection *inspection, rb_findings *findings,
                              cudaStream_t stream);
cudaError_t rb_launch_transfer(const rb_transfer *transfer, cudaStream_t stream);
cudaError_t rb_launch_collect(const rb_collection *collection, cudaStream_t stream);
cudaError_t rb_launch_rewrite(void *memory, size_t bytes, cudaStream_t stream);
/* Gives any of its lines that persist in L2 the usual priority. */
cudaError_t rb_launch_demote(const void *memory, size_t bytes, cudaStream_t stream);
/* Reads zeroed memory. */
cudaError_t rb_launch_read(void *zeros, size_t bytes, cudaStream_t stream);
/* Holds the stream until the host sets `released`, or for a tenth of a second at most. */
cudaError_t rb_launch_hold(volatile rb_mailbox *mailbox, cudaStream_t stream);
cudaError_t rb_launch_clock_probe(volatile rb_mailbox *mailbox, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
