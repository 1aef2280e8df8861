#include "compile/compiler.h"

#include "compile/builtins.h"
#include "compile/cache.h"
#include "compile/depfile.h"
#include "compile/hash.h"
#include "compile/linker.h"
#include "compile/messages.h"
#include "compile/toolchain.h"
#include "support/jobs.h"
#include "support/memory.h"
#include "support/output_file.h"
#include "support/paths.h"
#include "support/program.h"
#include "support/units.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <signal.h>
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
    rb_strings headers, linked; /* what a user's code is made of */
    const char *new_library;    /* private, as other runs share the cache */
    const char *library;
    int output, errors; /* of the compiler, while it runs */
    const char *messages;
    const char *machine_error; /* why it failed, if the source is not to blame */
    bool is_cuda, is_cached, has_failed;
    rb_build_arguments added;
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

/* The CCCL asked for, or else the program's where it is still present; then our own. */
static rb_strings header_folders(bool is_cuda, const rb_cccl *cccl) {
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

typedef struct shared_key {
    const rb_cccl *cccl;
    uint64_t hash;
} shared_key;

/* Of the compiler and the headers, which are the same for every source. */
static uint64_t hash_surroundings(const rb_cccl *cccl, const rb_target *target) {
    static struct {
        shared_key *items;
        size_t count;
    } known;
    for (size_t i = 0; i < known.count; i++) {
        if (known.items[i].cccl == cccl) {
            return known.items[i].hash;
        }
    }
    uint64_t hash = rb_core_toolchain(target)->identity;
    const rb_strings folders = header_folders(target->backend == RB_CUDA, cccl);
    for (size_t i = 0; i < folders.count; i++) {
        if (!rb_hash_tree(&hash, folders.items[i])) {
            rb_fail(RB_EXIT_MACHINE, "can't read the headers in %s: %s", folders.items[i],
                    strerror(errno));
        }
    }
    RB_APPEND(&known, (shared_key){cccl, hash});
    return hash;
}

/* Each library in it is named for its sets of types and operators. */
static const char *instance_folder(const char *source, const rb_cccl *cccl,
                                   const rb_target *target) {
    uint64_t key = hash_surroundings(cccl, target);
    if (!rb_hash_file(&key, source)) {
        rb_fail(RB_EXIT_MACHINE, "can't read %s: %s", source, strerror(errno));
    }
    return rb_keep(rb_format("%s/%s-%016" PRIx64, rb_cache_folder(), rb_file_name(source), key));
}

rb_compilations rb_cached_instances(const char *source, const rb_cccl *cccl,
                                    const rb_target *target) {
    rb_compilations found = {0};
    DIR *folder = opendir(instance_folder(source, cccl, target));
    if (!folder) {
        return found;
    }
    for (const struct dirent *file = readdir(folder); file; file = readdir(folder)) {
        char *rest = NULL;
        rb_compilation one = {
            .source = source, .cccl = cccl, .types = (uint32_t)strtoul(file->d_name, &rest, 16)};
        one.ops = *rest == '-' ? (uint32_t)strtoul(rest + 1, &rest, 16) : 0;
        if (one.types && one.ops && strcmp(rest, ".so") == 0) {
            RB_APPEND(&found, one);
        }
    }
    closedir(folder);
    return found;
}

static job plan_job(rb_compilation *compilation, const rb_target *target) {
    const char *suffix = strrchr(compilation->source, '.');
    const bool is_cuda = suffix && strcmp(suffix, ".cu") == 0;
    job self = {.compilation = compilation,
                .toolchain = has_users_code(compilation) ? rb_plugin_toolchain(is_cuda, target)
                                                         : rb_core_toolchain(target),
                .messages = "",
                .is_cuda = is_cuda,
                .added = rb_arguments_for(compilation->options, compilation->macros, is_cuda),
                .new_library = rb_private_cache_path(".so")};
    rb_strings *command = &self.command;
    rb_add_list(command, self.toolchain->command);
    rb_add_list(command, self.added.before);
    const size_t first_path = command->count;
    const rb_strings folders = header_folders(is_cuda, compilation->cccl);
    for (size_t i = 0; i < folders.count; i++) {
        RB_ADD_STRINGS(command, "-I", folders.items[i]);
    }
    if (compilation->operator_file) {
        RB_ADD_STRINGS(command, "-DRB_WITH_OPERATOR", "-include",
                       absolute(compilation->operator_file));
    }
    if (!has_users_code(compilation)) {
        const char *folder = instance_folder(compilation->source, compilation->cccl, target);
        self.library =
            rb_keep(rb_format("%s/%x-%x.so", folder, compilation->types, compilation->ops));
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

static bool has_macros(const job *self) {
    return self->compilation->macros && *self->compilation->macros;
}

/* It runs in the cache folder, so that path stays out of its arguments; but a user's flags may
 * have paths that start from the current one. */
static const char *folder_for(const job *self) {
    const rb_build_options *options = self->compilation->options;
    return options && options->has_flags ? NULL : rb_cache_folder();
}

static pid_t start(job *self, bool links) {
    const char *folder = folder_for(self);
    if (!folder && self->is_cuda) {
        rb_require_safe_for_nvcc(self->new_library);
    }
    rb_strings command = {0};
    RB_ADD_STRINGS(&command, "env", "LANGUAGE=C"); /* as its messages are read */
    rb_add_list(&command, self->command);
    if (links) {
        RB_ADD_STRINGS(&command, "-shared", "-o",
                       folder ? rb_file_name(self->new_library) : self->new_library);
        rb_add_list(&command, self->added.after);
        RB_APPEND(&command, "-lm");
    } else {
        RB_ADD_STRINGS(&command, "-M", self->is_cuda ? NULL : "-MF", "-");
    }
    RB_APPEND(&command, NULL);
    self->output = rb_capture_open();
    self->errors = rb_capture_open();
    const pid_t compiler = rb_program_start_into(command.items, folder, self->output, self->errors);
    if (compiler < 0) {
        rb_fail(RB_EXIT_MACHINE, "can't run %s to compile %s: %s", self->command.items[0],
                self->compilation->source, strerror(errno));
    }
    free((void *)command.items);
    return compiler;
}

/* Returns whether the other jobs should go on. */
static bool note_ending(job *self, int status) {
    self->messages = rb_keep(rb_capture_read(self->errors));
    self->has_failed = status != 0;
    if (self->has_failed) {
        self->machine_error = (status > 128 && status < 128 + NSIG) || !*self->messages
                                  ? rb_keep(rb_format("the compiler ended with status %d", status))
                                  : rb_machine_error(self->messages);
    }
    return !self->has_failed || (self->compilation->may_fail && !self->machine_error);
}

static pid_t list_headers(void *jobs, size_t number) {
    job *self = (job *)jobs + number;
    return has_users_code(self->compilation) ? start(self, false) : 0;
}

static bool take_headers(void *jobs, size_t number, int status) {
    job *self = (job *)jobs + number;
    char *rules = rb_capture_read(self->output);
    self->headers = rb_list_dependencies(status == 0 ? rules : "");
    free(rules);
    return note_ending(self, status);
}

rb_strings rb_files_of(rb_compilation *compilation, const rb_target *target) {
    job self = plan_job(compilation, target);
    take_headers(&self, 0, rb_program_wait(start(&self, false)));
    return self.headers;
}

static void hash_files(uint64_t *hash, rb_strings files, const job *self) {
    /* What is made of unknown files is like no other build. */
    rb_hash_text(hash, files.count ? "" : self->new_library);
    for (size_t i = 0; i < files.count; i++) {
        if (!rb_hash_file(hash, files.items[i])) {
            rb_fail(RB_EXIT_MACHINE, "can't read %s, which %s is made of: %s", files.items[i],
                    self->compilation->source, strerror(errno));
        }
    }
}

static uint64_t hash_build(const job *self) {
    uint64_t build = self->toolchain->identity ^ self->added.identity;
    hash_files(&build, self->headers, self);
    hash_files(&build, self->linked, self);
    return build;
}

static void protect(rb_strings files) {
    for (size_t i = 0; i < files.count; i++) {
        rb_protect_input(files.items[i]);
    }
}

static void name_users_library(job *self) {
    self->linked = rb_linker_inputs(self->toolchain, self->is_cuda, self->compilation->options,
                                    &self->added, folder_for(self));
    protect(self->headers);
    protect(self->linked);
    self->build = hash_build(self);
    uint64_t key = self->build; /* and the paths, which __FILE__ puts into the binary */
    rb_hash_text(&key, self->toolchain->description);
    for (size_t i = 0; i < self->command.count; i++) {
        rb_hash_text(&key, self->command.items[i]);
    }
    rb_hash_text(&key, self->added.description);
    self->library = rb_keep(rb_format("%s/%016" PRIx64 ".so", rb_cache_folder(), key));
}

/* Variants get one notice between them. */
static void announce(const job *jobs, size_t count) {
    size_t variants = 0;
    for (const job *self = jobs; self < jobs + count; self++) {
        const rb_compilation *compilation = self->compilation;
        if (!has_users_code(compilation) || self->has_failed || self->is_cached) {
            continue;
        }
        if (compilation->may_fail) {
            variants++;
        } else {
            rb_notice("compiling %s%s%s", rb_file_name(compilation->source),
                      compilation->operator_file ? " with " : "",
                      compilation->operator_file ? rb_file_name(compilation->operator_file) : "");
        }
    }
    if (variants) {
        rb_notice("compiling %s of %s", rb_plural_text(variants, "variant").text,
                  rb_file_name(jobs->compilation->source));
    }
}

static pid_t compile_unless_cached(void *jobs, size_t number) {
    job *self = (job *)jobs + number;
    return self->has_failed || self->is_cached ? 0 : start(self, true);
}

/* Its rows would name a value that it was not compiled with. */
static const char *overridden_macro(const job *self) {
    const rb_build_options *options = self->compilation->options;
    for (size_t i = 0; has_macros(self) && i < options->macros.count; i++) {
        if (rb_says_redefined(self->messages, options->macros.items[i].name)) {
            return options->macros.items[i].name;
        }
    }
    return NULL;
}

/* Each as it ends, so that an interrupted run's work isn't lost. */
static bool keep_library(void *jobs, size_t number, int status) {
    job *self = (job *)jobs + number;
    fputs(rb_keep(rb_capture_read(self->output)), stderr);
    const bool goes_on = note_ending(self, status);
    const bool is_mixed = has_users_code(self->compilation) && hash_build(self) != self->build;
    if (!self->has_failed && !is_mixed && !overridden_macro(self)) {
        rb_keep_in_cache(self->new_library, self->library);
    }
    unlink(self->new_library);
    if (is_mixed) {
        rb_fail(RB_EXIT_USAGE, "%s, a header or a library changed while it was being compiled",
                origin_of(self->compilation));
    }
    return goes_on;
}

/* With no user's code in it, a library's rows are like those of the program's own strategies. */
static rb_library *library_of(const job *self) {
    const rb_compilation *compilation = self->compilation;
    rb_library *library = NULL;
    if (self->has_failed) {
        library = rb_keep(rb_allocate(1, sizeof *library));
        *library = (rb_library){.path = "", .origin = compilation->source, .build = ""};
        library->failure =
            rb_keep(rb_format("does not compile: %s", rb_first_error(self->messages)));
    } else {
        library = rb_find_library(self->library, origin_of(compilation), &self->build);
    }
    if (has_users_code(compilation)) {
        library->compile_flags =
            rb_keep(rb_format("%s%s", self->toolchain->description, self->added.description));
    } else {
        library->build = "";
    }
    library->options = compilation->options;
    library->macros = compilation->macros ? compilation->macros : "";
    return library;
}

static _Noreturn void refuse(const job *self) {
    const rb_compilation *compilation = self->compilation;
    fputs(self->messages, stderr);
    if (self->machine_error) {
        rb_fail(RB_EXIT_MACHINE, "this machine can't compile %s into %s: %s", compilation->source,
                rb_cache_folder(), self->machine_error);
    }
    if (compilation->cccl) {
        rb_fail(RB_EXIT_USAGE, "%s does not compile with CCCL %s, from %s", compilation->source,
                compilation->cccl->version, compilation->cccl->given);
    }
    rb_fail(has_users_code(compilation) ? RB_EXIT_USAGE : RB_EXIT_MACHINE,
            "%s does not compile%s%s", compilation->source,
            compilation->may_fail ? " in any variant, such as "
            : has_macros(self)    ? " with "
                                  : "",
            has_macros(self) ? compilation->macros : "");
}

/* Variants mostly get the same warnings, so only one's are shown. */
static void review_messages(const job *jobs, size_t count) {
    size_t failures = 0;
    bool has_warned = false;
    for (const job *self = jobs; self < jobs + count; self++) {
        failures += self->has_failed;
        const char *macro = overridden_macro(self);
        if (macro) {
            rb_fail(RB_EXIT_USAGE, "--define: %s sets %s itself; put that line inside #ifndef %s",
                    origin_of(self->compilation), macro, macro);
        }
        if (!self->has_failed && *self->messages && !has_warned) {
            fputs(self->messages, stderr);
            has_warned = true;
        }
    }
    if (count && failures == count) {
        refuse(jobs);
    }
}

void rb_compile(rb_compilation *compilations, size_t count, const rb_target *target) {
    job *jobs = rb_keep(rb_allocate(count, sizeof *jobs));
    for (size_t i = 0; i < count; i++) {
        jobs[i] = plan_job(&compilations[i], target);
    }
    size_t failed = rb_run_jobs(&(rb_jobs){count, list_headers, take_headers, jobs});
    if (failed == count) {
        bool grows = false;
        for (job *self = jobs; self < jobs + count; self++) {
            if (has_users_code(self->compilation) && !self->has_failed) {
                name_users_library(self);
            }
            self->messages = self->has_failed ? self->messages : "";
            self->is_cached = !self->has_failed && rb_cache_has(self->library);
            grows |= !self->has_failed && !self->is_cached;
        }
        announce(jobs, count);
        failed = rb_run_jobs(&(rb_jobs){count, compile_unless_cached, keep_library, jobs,
                                        count > 1 ? "compiling" : NULL});
        if (grows) {
            rb_shrink_cache();
        }
    }
    if (failed < count) {
        refuse(&jobs[failed]);
    }
    review_messages(jobs, count);
    for (size_t i = 0; i < count; i++) {
        compilations[i].library = library_of(&jobs[i]);
    }
}
