/* Compiles plug-ins, and built-in strategies for more instances, into the cache. */
#pragma once

#include "sweep/library.h"
#include "sweep/target.h"

typedef struct rb_compilation {
    const char *source;        /* .c or .cu */
    const char *operator_file; /* compiled in ahead of the source, or NULL */
    uint32_t types, ops;       /* a built-in's instances, with no user's code; otherwise 0 */
    const rb_library *library; /* the result */
} rb_compilation;

/* Compiles, side by side, those that are not in the cache with these sources, headers, compiler and
 * flags. Exits after the compiler's own messages if one fails. */
void rb_compile(rb_compilation *compilations, size_t count, const rb_target *target);

typedef struct rb_compilations {
    rb_compilation *items;
    size_t count;
} rb_compilations;

/* The instances of a built-in's source that the cache has, whichever run asked for them. They have
 * no `library` until rb_compile finds it. The caller frees `items`. */
rb_compilations rb_cached_instances(const char *source, const rb_target *target);
