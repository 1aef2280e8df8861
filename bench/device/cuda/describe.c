#include "device/cuda/describe.h"

#include "device/cuda/checked.h"

#include <dlfcn.h>
#include <stdio.h>

static int attribute(enum cudaDeviceAttr which, int index) {
    int value = 0;
    CHECKED(cudaDeviceGetAttribute(&value, which, index));
    return value;
}

#define NVML_FUNCTION(result, name, ...)                                                           \
    result (*(name))(__VA_ARGS__) = NULL;                                                          \
    *(void **)&(name) = dlsym(nvml, #name)

/* NVML comes with the driver, but not every toolkit has its header. What it adds is optional. */
static void ask_nvml(int index, rb_device_info *info) {
    void *nvml = dlopen("libnvidia-ml.so.1", RTLD_NOW);
    if (!nvml) {
        return;
    }
    NVML_FUNCTION(int, nvmlInit_v2, void);
    NVML_FUNCTION(int, nvmlSystemGetDriverVersion, char *, unsigned);
    NVML_FUNCTION(int, nvmlDeviceGetHandleByPciBusId_v2, const char *, void **);
    NVML_FUNCTION(int, nvmlDeviceGetComputeRunningProcesses_v3, void *, unsigned *, void *);
    if (!nvmlDeviceGetComputeRunningProcesses_v3 || nvmlInit_v2() != 0) {
        return;
    }
    char version[sizeof info->driver];
    if (nvmlSystemGetDriverVersion(version, sizeof version) == 0) {
        memcpy(info->driver, version, sizeof version);
    }
    char bus[32];
    void *gpu = NULL;
    CHECKED(cudaDeviceGetPCIBusId(bus, sizeof bus, index));
    if (nvmlDeviceGetHandleByPciBusId_v2(bus, &gpu) == 0) {
        /* Given no room, it answers with the number of processes. */
        unsigned processes = 0;
        nvmlDeviceGetComputeRunningProcesses_v3(gpu, &processes, NULL);
        info->other_processes = (int)processes;
    }
}

const char *rb_describe_gpu(int index, rb_device_info *info) {
    static char reason[96];
    int count = 0;
    int driver = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    CHECKED(cudaDriverGetVersion(&driver));
    if (status != cudaSuccess) {
        return driver ? cudaGetErrorString(status) : "no NVIDIA driver is loaded";
    }
    if (index >= count) {
        snprintf(reason, sizeof reason, "there is no GPU %d; this machine has %d", index, count);
        return reason;
    }
    struct cudaDeviceProp properties;
    CHECKED(cudaGetDeviceProperties(&properties, index));
    const double transfers_per_s = 2e3 * attribute(cudaDevAttrMemoryClockRate, index);
    *info = (rb_device_info){
        .count = count,
        .processors = properties.multiProcessorCount,
        .compute_capability = 10 * properties.major + properties.minor,
        .cache_bytes = properties.l2CacheSize,
        .memory_bytes = (int64_t)properties.totalGlobalMem,
        .peak_gb_per_s = transfers_per_s * properties.memoryBusWidth / 8e9,
        .rated_mhz = attribute(cudaDevAttrClockRate, index) / 1e3,
    };
    snprintf(info->name, sizeof info->name, "%.127s", properties.name);
    snprintf(info->driver, sizeof info->driver, "CUDA %d.%d", driver / 1000, driver % 1000 / 10);
    snprintf(info->toolkit, sizeof info->toolkit, "CUDA %d.%d", CUDART_VERSION / 1000,
             CUDART_VERSION % 1000 / 10);
    ask_nvml(index, info);
    return NULL;
}
