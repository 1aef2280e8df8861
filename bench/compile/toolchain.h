/* The compiler for a kind of source, and everything about it that can change what it makes. */
#pragma once

#include "process/target.h"
#include "support/memory.h"

typedef struct rb_toolchain {
    rb_strings command;      /* the program, and its flags that name no file */
    const char *description; /* as a shell would take them, after the variables that it heeds */
    uint64_t identity;       /* the same wherever the sources and headers are */
} rb_toolchain;

/* Both ask the compiler once for the process, and exit if it can't be run. */
const rb_toolchain *rb_plugin_toolchain(bool is_cuda, const rb_target *target);

/* The compiler and flags that built the target's strategies into the program. It has no
 * `description`. */
const rb_toolchain *rb_core_toolchain(const rb_target *target);
