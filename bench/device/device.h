/* One small interface over the GPU and the CPU. A process opens one device, once. Work is queued
 * in order. An error from the device ends the process through rb_fail(). */
#pragma once

#include "device/activity.h"
#include "device/collection.h"
#include "device/inspection.h"
#include "device/transfer.h"
#include "model/recipe.h"

typedef struct rb_device_info {
    char name[128], driver[64], toolkit[64];
    int count; /* devices of this back end */
    int processors, compute_capability;
    int other_processes; /* that are computing on it */
    int64_t cache_bytes, memory_bytes;
    double peak_gb_per_s, rated_mhz; /* NaN when unknown */
} rb_device_info;

typedef enum rb_eviction { RB_KEEP_CACHE, RB_EVICT_BY_READING, RB_EVICT_BY_WRITING } rb_eviction;

/* Enqueues something, and returns NULL or why it could not. */
typedef const char *rb_work(void *context);

typedef struct rb_device {
    /* Both return NULL, or why the device can't be used. */
    const char *(*describe)(int index, rb_device_info *info);
    const char *(*open)(int index, const rb_device_info *info);
    void *(*stream)(void);

    void *(*allocate)(size_t bytes); /* NULL when it doesn't fit */
    void (*release)(void *memory);
    void (*set)(void *to, int byte, size_t bytes);
    void (*copy)(void *to, const void *from, size_t bytes);
    void (*upload)(void *to, const void *from, size_t bytes);
    /* Waits for the bytes. With `to` NULL they reach host memory and are dropped. */
    void (*download)(void *to, const void *from, size_t bytes);
    void (*generate)(void *to, const rb_recipe *recipe);
    rb_findings (*inspect)(const rb_inspection *inspection);

    void (*transfer)(const rb_transfer *transfer);
    void (*collect)(const rb_collection *collection);
    /* Reads and writes back every byte, as an elementwise kernel would. Both arguments are
     * multiples of 16. */
    void (*rewrite)(void *memory, size_t bytes);

    /* Takes back any part of the cache that a strategy has claimed for this memory, which starts
     * on a cache line. */
    void (*reclaim_cache)(const void *memory, size_t bytes);
    void (*evict)(rb_eviction eviction);
    void (*wait)(void);
    /* What is enqueued after this starts only at read_timer, which hides the host's part. */
    void (*hold)(void);
    /* The device's own clock times what is enqueued between these two. */
    void (*start_timer)(void);
    void (*stop_timer)(void);
    /* Microseconds; NaN if a hold had to give up because the host was waiting for the device. */
    double (*read_timer)(void);
    double (*host_seconds)(void);
    double (*clock_mhz)(void); /* now; NaN when unknown */

    /* Captures work as a graph, or returns NULL if it can't. All three are NULL where there is no
     * launch cost to save. */
    void *(*record)(rb_work *work, void *context);
    void (*replay)(void *graph);
    void (*discard)(void *graph);

    /* Names a range for profilers, or ends it when `name` is NULL. */
    void (*mark)(const char *name);
    /* Does the work on an idle device, and lists its launches, which the caller frees. Returns
     * NULL, or why it could not. It slows all later launches, and is NULL where there are none. */
    const char *(*trace)(rb_work *work, void *context, rb_activities *activities);
    /* Adds their local memory to traced kernels, from a graph of the same work. */
    void (*find_spills)(void *graph, rb_activities *activities);
} rb_device;

extern const rb_device rb_cpu_device;
extern const rb_device rb_cuda_device;
