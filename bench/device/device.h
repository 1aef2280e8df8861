/* One small interface over the GPU and the CPU. A process opens one device, once. Work is queued
 * in order. An error from the device ends the process through rb_fail(). */
#pragma once

#include "device/inspection.h"
#include "device/recipe.h"

/* Copies of an input share their offset from this, on which a kernel's bits may depend. */
enum { RB_ALIGNMENT = 512 };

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

    void (*evict)(rb_eviction eviction);
    void (*wait)(void);
    /* Between these two, the device's own clock times what is enqueued. With `hold`, the device
     * starts only at stop_timer, which hides the host's part; the time is NaN if the hold had to
     * give up because the host was waiting for the device. */
    void (*start_timer)(bool hold);
    double (*stop_timer)(void);
    double (*clock_mhz)(void); /* now; NaN when unknown */

    /* Captures work for replay, in place of any earlier recording. False if it can't be captured.
     * Both are NULL where there is no launch cost to save. */
    bool (*record)(rb_work *work, void *context);
    void (*replay)(void);

    /* Names a range for profilers, or ends it when `name` is NULL. */
    void (*mark)(const char *name);
} rb_device;

extern const rb_device rb_cpu_device;
extern const rb_device rb_cuda_device;
