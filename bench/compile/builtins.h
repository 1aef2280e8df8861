/* The strategies compiled into the program, and how. strategies/CMakeLists.txt generates this. */
#pragma once

#include <reducebench/strategy.h>
#include <stdbool.h>

typedef struct rb_builtin {
    const rb_strategy *strategy; /* NULL ends the table */
    const char *source;          /* relative to strategies/ */
    bool calls_cccl;
} rb_builtin;

extern const rb_builtin rb_builtins[];

/* What was compiled ahead of time for a back end, and how to compile more just like it. */
typedef struct rb_core {
    bool (*has_instance)(const char *source, rb_type type, rb_op op);
    const char *option; /* the CMake option that lists its instances */
    const char *compiler;
    const char *const *flags; /* up to a NULL */
    const char *headers;      /* a folder that comes before the compiler's own, or "" */
    const int *architectures; /* up to a 0 */
} rb_core;

extern const rb_core rb_cores[2]; /* by rb_backend */
