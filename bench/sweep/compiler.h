/* Compiles plug-in sources into a cache, without a shell. */
#pragma once

#include "sweep/target.h"

typedef struct rb_compilation {
    const char *source;        /* .c or .cu */
    const char *operator_file; /* compiled in ahead of the source, or NULL */
    char *library;             /* the result; the caller frees it */
} rb_compilation;

/* Compiles, side by side, those whose sources or headers have changed. Exits after the compiler's
 * own messages if one fails. */
void rb_compile(rb_compilation *compilations, size_t count, const rb_target *target);
