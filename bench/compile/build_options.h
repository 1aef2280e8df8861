/* What the command line adds to the compilation of a user's code. */
#pragma once

#include "options/settings.h"

/* As typed. */
typedef struct rb_build_texts {
    rb_strings defines, includes, flags, links;
} rb_build_texts;

typedef struct rb_build_options {
    rb_settings macros;
    rb_strings includes, flags, links; /* the compiler's arguments */
    rb_strings library_folders;
    uint64_t identity; /* of the flags; headers and libraries count by their contents instead */
    bool is_given, has_flags;
} rb_build_options;

/* Exits with the cause on any mistake. The result lasts as long as the process. */
const rb_build_options *rb_read_build_options(const rb_build_texts *given);

/* What they add to one compilation. It lasts as long as the process. */
typedef struct rb_build_arguments {
    rb_strings before, after; /* the source; the second only when linking */
    const char *description;  /* both as words of a shell, each after a space */
    uint64_t identity;        /* 0 if there are none */
} rb_build_arguments;

/* `options` may be NULL. `macros` is one of their combinations. */
rb_build_arguments rb_arguments_for(const rb_build_options *options, const char *macros,
                                    bool is_cuda);

/* Exits on an argument that nvcc would hand to a shell, or split at a comma. */
void rb_require_safe_for_nvcc(const char *argument);
