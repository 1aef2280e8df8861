#pragma once

#include <time.h>

/* Monotonic, from an arbitrary start. */
static inline double rb_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
