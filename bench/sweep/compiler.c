#include "sweep/compiler.h"

#include "support/jobs.h"
#include "support/memory.h"
#include "support/paths.h"
#include "support/program.h"
#include "sweep/builtins.h"
#include "sweep/cache.h"
#include "sweep/depfile.h"
#include "sweep/hash.h"
#include "sweep/toolchain.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* With a user's code, the preprocessor lists the headers on every run, as a new one may shadow the
 * old. That takes nvcc seconds, so a built-in's instances go by whole folders of headers. */
typedef struct job {
    rb_compilation *compilation;
    const rb_toolchain *toolchain;
    rb_strings command;
    uint64_t build;
    const char *depfile, *new_library; /* private, as other runs share the cache */
    const char *library;
} job;

static bool has_users_code(const rb_compilation *compilation) {
    return compilation->types == 0;
}

static const char *origin_of(const rb_compilation *compilation) {
    return compilation->operator_file ? compilation->operator_file : compilation->source;
}

/* An absolute path can't be taken for an option. */
static const char *absolute(const char *path) {
    char *resolved = realpath(path, NULL);
    if (!resolved) {
        rb_fail(RB_EXIT_USAGE, "can't read %s: %s", path, strerror(errno));
    }
    return rb_keep(resolved);
}

/* The CCCL that the program was built with, where it is still present, then our own. */
static rb_strings header_folders(bool is_cuda) {
    rb_strings folders = {0};
    if (is_cuda && access(rb_cores[RB_CUDA].headers, R_OK) == 0) {
        RB_APPEND(&folders, rb_cores[RB_CUDA].headers);
    }
    RB_APPEND(&folders, rb_keep(rb_resource_path("include")));
    rb_keep((void *)folders.items);
    return folders;
}

/* Each library in it is named for its sets of types and operators. */
static const char *instance_folder(const char *source, const rb_target *target) {
    static uint64_t shared; /* by every source */
    bool readable = true;
    if (!shared) {
        shared = rb_core_toolchain(target)->identity;
        const rb_strings folders = header_folders(target->backend == RB_CUDA);
        for (size_t i = 0; i < folders.count; i++) {
            readable = readable && rb_hash_tree(&shared, folders.items[i]);
        }
    }
    uint64_t key = shared;
    if (!readable || !rb_hash_file(&key, source)) {
        rb_fail(RB_EXIT_MACHINE, "can't read %s or its headers: %s", source, strerror(errno));
    }
    return rb_keep(rb_format("%s/%s-%016" PRIx64, rb_cache_folder(), rb_file_name(source), key));
}

rb_compilations rb_cached_instances(const char *source, const rb_target *target) {
    rb_compilations found = {0};
    DIR *folder = opendir(instance_folder(source, target));
    if (!folder) {
        return found;
    }
    for (const struct dirent *file = readdir(folder); file; file = readdir(folder)) {
        char *rest = NULL;
        rb_compilation one = {.source = source,
                              .types = (uint32_t)strtoul(file->d_name, &rest, 16)};
        one.ops = *rest == '-' ? (uint32_t)strtoul(rest + 1, &rest, 16) : 0;
        if (one.types && one.ops && strcmp(rest, ".so") == 0) {
            RB_APPEND(&found, one);
        }
    }
    closedir(folder);
    return found;
}

/* nvcc hands its arguments to a shell, and splits some at commas. */
static void require_safe_for_nvcc(const char *path) {
    if (strpbrk(path, "\"'`$\\,\n")) {
        rb_fail(RB_EXIT_USAGE, "%s: nvcc can't take a path with a quote, $, \\ or comma in it",
                path);
    }
}

static job plan_job(rb_compilation *compilation, const rb_target *target) {
    const char *suffix = strrchr(compilation->source, '.');
    const bool is_cuda = suffix && strcmp(suffix, ".cu") == 0;
    job self = {.compilation = compilation,
                .toolchain = has_users_code(compilation) ? rb_plugin_toolchain(is_cuda, target)
                                                         : rb_core_toolchain(target),
                .depfile = rb_keep(rb_format("%s.d", rb_private_cache_path())),
                .new_library = rb_keep(rb_format("%s.so", rb_private_cache_path()))};
    rb_strings *command = &self.command;
    for (size_t i = 0; i < self.toolchain->command.count; i++) {
        RB_APPEND(command, self.toolchain->command.items[i]);
    }
    const rb_strings folders = header_folders(is_cuda);
    for (size_t i = 0; i < folders.count; i++) {
        RB_ADD_STRINGS(command, "-I", folders.items[i]);
    }
    if (compilation->operator_file) {
        RB_ADD_STRINGS(command, "-DRB_WITH_OPERATOR", "-include",
                       absolute(compilation->operator_file));
    }
    if (!has_users_code(compilation)) {
        const char *folder = instance_folder(compilation->source, target);
        rb_make_folder(folder);
        self.library =
            rb_keep(rb_format("%s/%x-%x.so", folder, compilation->types, compilation->ops));
        RB_ADD_STRINGS(command, rb_keep(rb_format("-DRB_ONLY_TYPES=%uU", compilation->types)),
                       rb_keep(rb_format("-DRB_ONLY_OPS=%uU", compilation->ops)));
    }
    RB_APPEND(command, absolute(compilation->source));
    rb_keep((void *)command->items);
    for (size_t i = self.toolchain->command.count; is_cuda && i < command->count; i++) {
        require_safe_for_nvcc(command->items[i]);
    }
    return self;
}

/* It runs in the cache folder, so that path stays out of its arguments. */
static pid_t start(const job *self, const char *action, const char *option, const char *output,
                   const char *last) {
    rb_strings command = {0};
    for (size_t i = 0; i < self->command.count; i++) {
        RB_APPEND(&command, self->command.items[i]);
    }
    RB_ADD_STRINGS(&command, action, option, rb_file_name(output), last);
    RB_APPEND(&command, NULL);
    const pid_t compiler = rb_program_start(command.items, rb_cache_folder());
    if (compiler < 0) {
        rb_fail(RB_EXIT_MACHINE, "can't run %s to compile %s: %s", command.items[0],
                self->compilation->source, strerror(errno));
    }
    free((void *)command.items);
    return compiler;
}

static pid_t list_headers(void *jobs, size_t number) {
    const job *self = (job *)jobs + number;
    return has_users_code(self->compilation) ? start(self, "-M", "-MF", self->depfile, NULL) : 0;
}

static uint64_t hash_build(const job *self) {
    uint64_t build = self->toolchain->identity;
    if (!rb_hash_dependencies(self->depfile, &build)) {
        rb_fail(RB_EXIT_MACHINE, "can't read the files that %s is made of: %s",
                self->compilation->source, strerror(errno));
    }
    return build;
}

static void name_users_library(job *self) {
    self->build = hash_build(self);
    uint64_t key = self->build; /* and the paths, which __FILE__ puts into the binary */
    rb_hash_text(&key, self->toolchain->description);
    for (size_t i = 0; i < self->command.count; i++) {
        rb_hash_text(&key, self->command.items[i]);
    }
    self->library = rb_keep(rb_format("%s/%016" PRIx64 ".so", rb_cache_folder(), key));
}

static pid_t compile_unless_cached(void *jobs, size_t number) {
    job *self = (job *)jobs + number;
    const rb_compilation *compilation = self->compilation;
    if (has_users_code(compilation)) {
        name_users_library(self);
    }
    if (access(self->library, R_OK) == 0) {
        return 0;
    }
    if (has_users_code(compilation)) {
        rb_notice("compiling %s%s%s", rb_file_name(compilation->source),
                  compilation->operator_file ? " with " : "",
                  compilation->operator_file ? rb_file_name(compilation->operator_file) : "");
    }
    return start(self, "-shared", "-o", self->new_library, "-lm");
}

/* Each as it ends, so that an interrupted run's work isn't lost. */
static void keep_library(void *jobs, size_t number) {
    const job *self = (job *)jobs + number;
    if (has_users_code(self->compilation) && hash_build(self) != self->build) {
        rb_fail(RB_EXIT_USAGE, "%s or a header changed while it was being compiled",
                origin_of(self->compilation));
    }
    rb_keep_in_cache(self->new_library, self->library);
    unlink(self->new_library);
}

/* With no user's code in it, a library's rows are like those of the program's own strategies. */
static const rb_library *library_of(const job *self) {
    rb_library *library =
        rb_find_library(self->library, origin_of(self->compilation), &self->build);
    if (has_users_code(self->compilation)) {
        library->compile_flags = self->toolchain->description;
    } else {
        library->build = "";
    }
    return library;
}

void rb_compile(rb_compilation *compilations, size_t count, const rb_target *target) {
    job *jobs = rb_keep(rb_allocate(count, sizeof *jobs));
    for (size_t i = 0; i < count; i++) {
        jobs[i] = plan_job(&compilations[i], target);
    }
    size_t failed = rb_run_jobs(&(rb_jobs){count, list_headers, NULL, jobs, NULL});
    if (failed == count) {
        failed = rb_run_jobs(&(rb_jobs){count, compile_unless_cached, keep_library, jobs,
                                        count > 1 ? "compiling" : NULL});
    }
    for (size_t i = 0; i < count; i++) {
        unlink(jobs[i].depfile);
        unlink(jobs[i].new_library);
    }
    if (failed < count) {
        rb_fail(has_users_code(&compilations[failed]) ? RB_EXIT_USAGE : RB_EXIT_MACHINE,
                "%s does not compile", compilations[failed].source);
    }
    for (size_t i = 0; i < count; i++) {
        compilations[i].library = library_of(&jobs[i]);
    }
}
