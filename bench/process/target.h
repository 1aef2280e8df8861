/* The device that a command works on. */
#pragma once

#include "check/stage.h"
#include "support/error.h"

typedef struct rb_target {
    rb_backend backend;
    int index;
    const rb_device *device;
    rb_device_info info;
    const char *why_no_gpu; /* set when the CPU was not asked for */
} rb_target;

/* Asks in a process of its own. On failure the error says why there is no such device. */
bool rb_find_target(rb_backend backend, int index, rb_target *target, rb_error *error);

/* From --backend, or with NULL the GPU if there is one. Exits if it can't be had. */
rb_target rb_choose_target(const char *backend, int index);

/* Says which device it is, once the command line is known to be good. */
void rb_announce_target(const rb_target *target);

/* In a worker: opens the device, and gives an empty stage on it. */
rb_stage rb_open_stage(const rb_target *target);
