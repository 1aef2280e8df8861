#include "device/device.h"

#include "device/cuda/checked.h"
#include "device/cuda/describe.h"
#include "device/cuda/kernels.h"

#include <nvtx3/nvToolsExt.h>

enum { STAGING_BYTES = 4 << 20 };

static struct {
    cudaStream_t stream;
    cudaEvent_t start, stop;
    cudaGraphExec_t recording;
    volatile rb_mailbox *mailbox;
    char *staging; /* pinned, and of a fixed size, so that host memory doesn't grow with arrays */
    rb_findings *findings;
    void *filler;
    size_t cache_bytes;
} gpu;

static void cuda_wait(void) {
    CHECKED(cudaStreamSynchronize(gpu.stream));
}

static void start_context(int index) {
    CHECKED(cudaSetDevice(index));
    /* A blocking stream stays in order with a plug-in that launches on the default one. */
    CHECKED(cudaStreamCreate(&gpu.stream));
    CHECKED(cudaEventCreate(&gpu.start));
    CHECKED(cudaEventCreate(&gpu.stop));
    CHECKED(cudaMallocHost((void **)&gpu.staging, STAGING_BYTES + sizeof(rb_mailbox)));
    gpu.mailbox = (rb_mailbox *)(gpu.staging + STAGING_BYTES);
    CHECKED(cudaMalloc((void **)&gpu.findings, sizeof(rb_findings)));
    CHECKED(cudaMalloc(&gpu.filler, 3 * gpu.cache_bytes));
    CHECKED(cudaMemsetAsync(gpu.filler, 0, 3 * gpu.cache_bytes, gpu.stream));
}

static const char *cuda_open(int index, const rb_device_info *info) {
    gpu.cache_bytes = (size_t)info->cache_bytes;
    start_context(index);
    const cudaError_t status = rb_launch_clock_probe(gpu.mailbox, gpu.stream);
    if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorUnsupportedPtxVersion) {
        return "this build has no code for this GPU: set CMAKE_CUDA_ARCHITECTURES and rebuild";
    }
    CHECKED(status);
    cuda_wait();
    return NULL;
}

static void *cuda_stream(void) {
    return gpu.stream;
}

static void *cuda_allocate(size_t bytes) {
    void *memory = NULL;
    const cudaError_t status = cudaMalloc(&memory, bytes);
    if (status == cudaErrorMemoryAllocation) {
        (void)cudaGetLastError(); /* or the next launch would report it */
        return NULL;
    }
    CHECKED(status);
    return memory;
}

static void cuda_release(void *memory) {
    CHECKED(cudaFree(memory));
}

static void cuda_set(void *to, int byte, size_t bytes) {
    CHECKED(cudaMemsetAsync(to, byte, bytes, gpu.stream));
}

static void cuda_copy(void *to, const void *from, size_t bytes) {
    CHECKED(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, gpu.stream));
}

/* A copy from pageable memory has read its source by the time it returns. */
static void cuda_upload(void *to, const void *from, size_t bytes) {
    CHECKED(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, gpu.stream));
}

static void cuda_download(void *to, const void *from, size_t bytes) {
    for (size_t done = 0; done < bytes; done += STAGING_BYTES) {
        const size_t piece = bytes - done < STAGING_BYTES ? bytes - done : STAGING_BYTES;
        CHECKED(cudaMemcpyAsync(gpu.staging, (const char *)from + done, piece,
                                cudaMemcpyDeviceToHost, gpu.stream));
        if (to) {
            cuda_wait();
            memcpy((char *)to + done, gpu.staging, piece);
        }
    }
    if (!to) {
        cuda_wait();
    }
}

static void cuda_generate(void *to, const rb_recipe *recipe) {
    CHECKED(rb_launch_generate(to, recipe, gpu.stream));
}

static rb_findings cuda_inspect(const rb_inspection *inspection) {
    rb_findings findings;
    cuda_set(gpu.findings, 0, sizeof findings);
    CHECKED(rb_launch_inspect(inspection, gpu.findings, gpu.stream));
    cuda_download(&findings, gpu.findings, sizeof findings);
    return findings;
}

static void cuda_evict(rb_eviction eviction) {
    if (eviction == RB_EVICT_BY_READING) {
        /* L2 is not strictly least-recently-used, so one cache's worth would leave some behind. */
        CHECKED(rb_launch_read(gpu.filler, 3 * gpu.cache_bytes, gpu.stream));
    } else if (eviction == RB_EVICT_BY_WRITING) {
        /* As NVBench does. The next kernel pays for writing these lines back. */
        cuda_set(gpu.filler, 0, gpu.cache_bytes);
    }
}

static void cuda_start_timer(bool hold) {
    gpu.mailbox->released = 0;
    gpu.mailbox->gave_up = 0;
    if (hold) {
        CHECKED(rb_launch_hold(gpu.mailbox, gpu.stream));
    } else {
        cuda_wait(); /* or an eviction would hide some of the host's work */
    }
    CHECKED(cudaEventRecord(gpu.start, gpu.stream));
}

static double cuda_stop_timer(void) {
    CHECKED(cudaEventRecord(gpu.stop, gpu.stream));
    gpu.mailbox->released = 1;
    CHECKED(cudaEventSynchronize(gpu.stop));
    float milliseconds = 0;
    CHECKED(cudaEventElapsedTime(&milliseconds, gpu.start, gpu.stop));
    return gpu.mailbox->gave_up ? NAN : 1e3 * milliseconds;
}

static double cuda_clock_mhz(void) {
    CHECKED(rb_launch_clock_probe(gpu.mailbox, gpu.stream));
    cuda_wait();
    return gpu.mailbox->clock_mhz;
}

static bool cuda_record(rb_work *work, void *context) {
    if (gpu.recording) {
        CHECKED(cudaGraphExecDestroy(gpu.recording));
        gpu.recording = NULL;
    }
    cudaGraph_t graph = NULL;
    CHECKED(cudaStreamBeginCapture(gpu.stream, cudaStreamCaptureModeThreadLocal));
    const bool enqueued = work(context) == NULL;
    const bool captured = cudaStreamEndCapture(gpu.stream, &graph) == cudaSuccess && enqueued;
    (void)cudaGetLastError(); /* a failed capture is an answer, not a fault */
    if (captured) {
        CHECKED(cudaGraphInstantiate(&gpu.recording, graph, 0));
        CHECKED(cudaGraphUpload(gpu.recording, gpu.stream));
    }
    if (graph) {
        CHECKED(cudaGraphDestroy(graph));
    }
    return captured;
}

static void cuda_replay(void) {
    CHECKED(cudaGraphLaunch(gpu.recording, gpu.stream));
}

static void cuda_mark(const char *name) {
    if (name) {
        nvtxRangePushA(name);
    } else {
        nvtxRangePop();
    }
}

const rb_device rb_cuda_device = {
    .describe = rb_describe_gpu,
    .open = cuda_open,
    .stream = cuda_stream,
    .allocate = cuda_allocate,
    .release = cuda_release,
    .set = cuda_set,
    .copy = cuda_copy,
    .upload = cuda_upload,
    .download = cuda_download,
    .generate = cuda_generate,
    .inspect = cuda_inspect,
    .evict = cuda_evict,
    .wait = cuda_wait,
    .start_timer = cuda_start_timer,
    .stop_timer = cuda_stop_timer,
    .clock_mhz = cuda_clock_mhz,
    .record = cuda_record,
    .replay = cuda_replay,
    .mark = cuda_mark,
};
