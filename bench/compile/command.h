/* What is to be compiled, and the compiler's command for it. */
#pragma once

#include "compile/cccl.h"
#include "compile/library.h"
#include "compile/toolchain.h"

typedef struct rb_compilation {
    const char *source;              /* .c or .cu */
    const char *operator_file;       /* compiled in ahead of the source, or NULL */
    uint32_t types, ops;             /* a built-in's instances, with no user's code; otherwise 0 */
    const char *type, *operation;    /* in their place, the one instance of lib/capi; or NULL */
    rb_library *library;             /* the result */
    const rb_cccl *cccl;             /* in place of the program's own, or NULL */
    const rb_build_options *options; /* for a user's code, or NULL */
    const char *macros;              /* with those options: one of their combinations */
    bool may_fail;                   /* as a variant may; its library then has a `failure` */
} rb_compilation;

typedef struct rb_compilations {
    rb_compilation *items;
    size_t count;
} rb_compilations;

static inline bool rb_has_users_code(const rb_compilation *compilation) {
    return compilation->types == 0 && !compilation->operation;
}

/* All of it lasts as long as the process. */
typedef struct rb_invocation {
    const rb_compilation *compilation;
    const rb_toolchain *toolchain;
    rb_strings words;         /* up to the source; what to make of it follows */
    rb_build_arguments added; /* by the user's options */
    const char *folder;       /* to run it in, or NULL for the current one */
    bool is_cuda;
} rb_invocation;

rb_invocation rb_invocation_for(const rb_compilation *compilation, const rb_target *target);

/* The CCCL asked for, or else the program's where it is still present; then our own. */
rb_strings rb_header_folders(bool is_cuda, const rb_cccl *cccl);
