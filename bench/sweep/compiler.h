/* Compiles plug-in sources into a cache, without a shell. */
#pragma once

#include "sweep/library.h"
#include "sweep/target.h"

typedef struct rb_compilation {
    const char *source;        /* .c or .cu */
    const char *operator_file; /* compiled in ahead of the source, or NULL */
    const rb_library *library; /* the result */
} rb_compilation;

/* Compiles, side by side, those that are not in the cache with these sources, headers, compiler and
 * flags. Exits after the compiler's own messages if one fails. */
void rb_compile(rb_compilation *compilations, size_t count, const rb_target *target);
