#include "compile/command.h"

#include "compile/builtins.h"
#include "compile/cache.h"
#include "support/paths.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* An absolute path can't be taken for an option. */
static const char *absolute(const char *path) {
    char *resolved = realpath(path, NULL);
    if (!resolved) {
        rb_fail(RB_EXIT_USAGE, "can't read %s: %s", path, strerror(errno));
    }
    return rb_keep(resolved);
}

rb_strings rb_header_folders(bool is_cuda, const rb_cccl *cccl) {
    rb_strings folders = {0};
    if (cccl) {
        RB_APPEND(&folders, absolute(cccl->headers));
    } else if (is_cuda && access(rb_cores[RB_CUDA].headers, R_OK) == 0) {
        RB_APPEND(&folders, rb_cores[RB_CUDA].headers);
    }
    RB_APPEND(&folders, rb_keep(rb_resource_path("include")));
    rb_keep((void *)folders.items);
    return folders;
}

rb_invocation rb_invocation_for(const rb_compilation *compilation, const rb_target *target) {
    const char *suffix = strrchr(compilation->source, '.');
    const bool is_cuda = suffix && strcmp(suffix, ".cu") == 0;
    const rb_build_options *options = compilation->options;
    rb_invocation self = {.compilation = compilation,
                          .toolchain = rb_has_users_code(compilation)
                                           ? rb_plugin_toolchain(is_cuda, target)
                                           : rb_core_toolchain(target),
                          .added = rb_arguments_for(options, compilation->macros, is_cuda),
                          .is_cuda = is_cuda};
    /* Run in the cache folder, it needs that path in no argument; but a user's flags may have paths
     * that start from the current one. */
    self.folder = options && options->has_flags ? NULL : rb_cache_folder();
    rb_strings *command = &self.words;
    rb_add_list(command, self.toolchain->command);
    rb_add_list(command, self.added.before);
    const size_t first_path = command->count;
    const rb_strings folders = rb_header_folders(is_cuda, compilation->cccl);
    for (size_t i = 0; i < folders.count; i++) {
        RB_ADD_STRINGS(command, "-I", folders.items[i]);
    }
    if (compilation->operator_file) {
        RB_ADD_STRINGS(command, "-DRB_WITH_OPERATOR", "-include",
                       absolute(compilation->operator_file));
    }
    if (compilation->operation) {
        RB_ADD_STRINGS(command, rb_keep(rb_format("-DRB_LIB_TYPE=%s", compilation->type)),
                       rb_keep(rb_format("-DRB_LIB_OPERATION=%s", compilation->operation)));
    } else if (compilation->types) {
        RB_ADD_STRINGS(command, rb_keep(rb_format("-DRB_ONLY_TYPES=%uU", compilation->types)),
                       rb_keep(rb_format("-DRB_ONLY_OPS=%uU", compilation->ops)));
    }
    RB_APPEND(command, absolute(compilation->source));
    rb_keep((void *)command->items);
    for (size_t i = first_path; is_cuda && i < command->count; i++) {
        rb_require_safe_for_nvcc(command->items[i]);
    }
    return self;
}
