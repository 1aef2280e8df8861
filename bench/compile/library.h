/* A plug-in's shared library, and what its build is made of. */
#pragma once

#include "compile/build_options.h"

#include <stdbool.h>

/* A file that must stay as it was when the run began. */
typedef struct rb_library_part {
    const char *path;
    uint64_t hash;
} rb_library_part;

typedef struct rb_library {
    const char *path;
    const char *origin; /* the file to name in a message */
    struct {
        rb_library_part *items; /* the file itself, and what it loads */
        size_t count;
    } parts;
    uint64_t identity;                 /* `build`, as a number */
    const char *build, *compile_flags; /* for the columns */
    const rb_build_options *options;   /* that it was compiled with, or NULL */
    const char *macros;                /* their values here, such as "TILE=128 UNROLL=4" */
    const char *failure;               /* why this variant has no file, or NULL */
} rb_library;

/* Lasts as long as the process. Without its `sources` hash, which may be NULL, the build is the
 * file's own. */
rb_library *rb_find_library(const char *path, const char *origin, const uint64_t *sources);

/* Mixes a hash into its build. */
void rb_add_identity(rb_library *library, uint64_t hash);

/* For a part, since a plug-in may change the current folder. */
const char *rb_absolute_path(const char *path);
