/* Names a library in the cache after all that it is made of.
 *
 * With a user's code, the preprocessor lists the headers on every run, as a new one may shadow the
 * old. That takes nvcc seconds, so a built-in's instances go by whole folders of headers. */
#pragma once

#include "compile/command.h"

/* Of a compilation with no user's code. */
const char *rb_instance_path(const rb_compilation *compilation, const rb_target *target);

/* The instances of a built-in's source that the cache has, whichever run asked for them. They have
 * no `library` until rb_compile finds it. The caller frees `items`. */
rb_compilations rb_cached_instances(const char *source, const rb_cccl *cccl,
                                    const rb_target *target);

/* The files that a user's library is made of. */
typedef struct rb_build_files {
    rb_strings headers, linked;
} rb_build_files;

/* Of the compiler, the flags and the files as they are now, wherever those lie. If either list is
 * empty the files are unknown, and `unique` makes the build like no other. */
uint64_t rb_hash_build(const rb_invocation *command, const rb_build_files *files,
                       const char *unique);

/* Of a compilation with a user's code, given that hash. */
const char *rb_plugin_path(const rb_invocation *command, uint64_t build);
