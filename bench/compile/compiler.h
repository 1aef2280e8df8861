/* Compiles plug-ins, and built-in strategies for more instances, into the cache. */
#pragma once

#include "compile/cccl.h"
#include "compile/library.h"
#include "process/target.h"

typedef struct rb_compilation {
    const char *source;              /* .c or .cu */
    const char *operator_file;       /* compiled in ahead of the source, or NULL */
    uint32_t types, ops;             /* a built-in's instances, with no user's code; otherwise 0 */
    rb_library *library;             /* the result */
    const rb_cccl *cccl;             /* in place of the program's own, or NULL */
    const rb_build_options *options; /* for a user's code, or NULL */
    const char *macros;              /* with those options: one of their combinations */
    bool may_fail;                   /* as a variant may; its library then has a `failure` */
} rb_compilation;

/* Compiles, side by side, those that are not in the cache with these sources, headers, libraries,
 * compiler and flags. Exits after the compiler's own messages if one fails that may not, or if all
 * do. */
void rb_compile(rb_compilation *compilations, size_t count, const rb_target *target);

/* The source and its headers, which last as long as the process. None if they can't be listed. */
rb_strings rb_files_of(rb_compilation *compilation, const rb_target *target);

typedef struct rb_compilations {
    rb_compilation *items;
    size_t count;
} rb_compilations;

/* The instances of a built-in's source that the cache has, whichever run asked for them. They have
 * no `library` until rb_compile finds it. The caller frees `items`. */
rb_compilations rb_cached_instances(const char *source, const rb_cccl *cccl,
                                    const rb_target *target);
