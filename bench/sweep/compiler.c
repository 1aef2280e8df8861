#include "sweep/compiler.h"

#include "support/memory.h"
#include "support/paths.h"
#include "support/program.h"
#include "sweep/depfile.h"
#include "sweep/hash.h"
#include "sweep/toolchain.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The preprocessor lists a source's headers on every run, as a new one may shadow the old. */
typedef struct job {
    rb_compilation *compilation;
    const rb_toolchain *toolchain;
    const char *cache;
    rb_strings command;
    uint64_t build;
    char *depfile, *new_library; /* private, as other runs share the cache */
    char *library;
    pid_t compiler;
} job;

/* An absolute path can't be taken for an option. */
static const char *absolute(const char *path) {
    char *resolved = realpath(path, NULL);
    if (!resolved) {
        rb_fail(RB_EXIT_USAGE, "can't read %s: %s", path, strerror(errno));
    }
    return rb_keep(resolved);
}

static char *cache_folder(void) {
    const char *cache = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    return cache && *cache ? rb_format("%s/reducebench", cache)
                           : rb_format("%s/.cache/reducebench", home ? home : ".");
}

/* nvcc hands its arguments to a shell, and splits some at commas. */
static const char *safe_for_nvcc(const char *path) {
    if (strpbrk(path, "\"'`$\\,\n")) {
        rb_fail(RB_EXIT_USAGE, "%s: nvcc can't take a path with a quote, $, \\ or comma in it",
                path);
    }
    return path;
}

static job plan_job(rb_compilation *compilation, size_t number, const rb_target *target,
                    const char *cache) {
    const char *suffix = strrchr(compilation->source, '.');
    const bool is_cuda = suffix && strcmp(suffix, ".cu") == 0;
    job self = {.compilation = compilation,
                .toolchain = rb_find_toolchain(is_cuda, target, cache),
                .cache = cache};
    rb_strings *command = &self.command;
    for (size_t i = 0; i < self.toolchain->command.count; i++) {
        RB_APPEND(command, self.toolchain->command.items[i]);
    }
    if (is_cuda && access(RB_BUILT_WITH_CCCL, R_OK) == 0) {
        RB_ADD_STRINGS(command, "-I", RB_BUILT_WITH_CCCL);
    }
    RB_ADD_STRINGS(command, "-I", rb_keep(rb_resource_path("include")));
    if (compilation->operator_file) {
        RB_ADD_STRINGS(command, "-DRB_WITH_OPERATOR", "-include",
                       absolute(compilation->operator_file));
    }
    RB_APPEND(command, absolute(compilation->source));
    rb_keep((void *)command->items);
    for (size_t i = 1; is_cuda && i < command->count; i++) {
        safe_for_nvcc(command->items[i]);
    }
    /* Machines that share a home folder may have the same process numbers. */
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    uint64_t own = (uint64_t)getpid();
    rb_hash_text(&own, host);
    self.depfile = rb_keep(rb_format("%s/new-%016" PRIx64 "-%zu.d", cache, own, number));
    self.new_library = rb_keep(rb_format("%s.so", self.depfile));
    return self;
}

/* It runs in the cache folder, so that path stays out of its arguments. */
static void start(job *self, const char *action, const char *option, const char *output,
                  const char *last) {
    rb_strings command = {0};
    for (size_t i = 0; i < self->command.count; i++) {
        RB_APPEND(&command, self->command.items[i]);
    }
    RB_ADD_STRINGS(&command, action, option, rb_file_name(output), last);
    RB_APPEND(&command, NULL);
    self->compiler = rb_program_start(command.items, self->cache);
    if (self->compiler < 0) {
        rb_fail(RB_EXIT_MACHINE, "can't run %s to compile %s: %s", command.items[0],
                self->compilation->source, strerror(errno));
    }
    free((void *)command.items);
}

static void list_headers(job *self) {
    start(self, "-M", "-MF", self->depfile, NULL);
}

static uint64_t hash_build(const job *self) {
    uint64_t build = self->toolchain->identity;
    if (!rb_hash_dependencies(self->depfile, &build)) {
        rb_fail(RB_EXIT_MACHINE, "can't read the files that %s is made of: %s",
                self->compilation->source, strerror(errno));
    }
    return build;
}

static void compile_unless_cached(job *self) {
    const rb_compilation *compilation = self->compilation;
    self->build = hash_build(self);
    uint64_t key = self->build; /* and the paths, which __FILE__ puts into the binary */
    rb_hash_text(&key, self->toolchain->description);
    for (size_t i = 0; i < self->command.count; i++) {
        rb_hash_text(&key, self->command.items[i]);
    }
    self->library = rb_keep(rb_format("%s/%016" PRIx64 ".so", self->cache, key));
    if (access(self->library, R_OK) != 0) {
        rb_notice("compiling %s%s%s", rb_file_name(compilation->source),
                  compilation->operator_file ? " with " : "",
                  compilation->operator_file ? rb_file_name(compilation->operator_file) : "");
        start(self, "-shared", "-o", self->new_library, "-lm");
    }
}

/* Takes the step for every job, side by side. Returns one whose compiler failed, or NULL. */
static const job *take_step(job *jobs, size_t count, void (*step)(job *self)) {
    const size_t at_once = (size_t)sysconf(_SC_NPROCESSORS_ONLN);
    const job *failed = NULL;
    size_t started = 0;
    for (size_t finished = 0; finished < (failed ? started : count); finished++) {
        for (; !failed && started < count && started < finished + at_once; started++) {
            jobs[started].compiler = 0;
            step(&jobs[started]);
        }
        if (jobs[finished].compiler && rb_program_wait(jobs[finished].compiler) != 0) {
            failed = &jobs[finished];
        }
    }
    return failed;
}

static void keep_library(const job *self) {
    rb_compilation *compilation = self->compilation;
    const char *origin =
        compilation->operator_file ? compilation->operator_file : compilation->source;
    if (self->compiler && hash_build(self) != self->build) {
        rb_fail(RB_EXIT_USAGE, "%s or a header changed while it was being compiled", origin);
    }
    /* Never replaced, as another run may be using it. */
    if (self->compiler && link(self->new_library, self->library) != 0 && errno != EEXIST) {
        rb_fail(RB_EXIT_MACHINE, "can't keep the compiled %s: %s", origin, strerror(errno));
    }
    rb_library *library = rb_find_library(self->library, origin, &self->build);
    library->compile_flags = self->toolchain->description;
    compilation->library = library;
}

void rb_compile(rb_compilation *compilations, size_t count, const rb_target *target) {
    char *cache = rb_keep(cache_folder());
    rb_make_folder(cache);
    job *jobs = rb_keep(rb_allocate(count, sizeof *jobs));
    for (size_t i = 0; i < count; i++) {
        jobs[i] = plan_job(&compilations[i], i, target, cache);
    }
    const job *failed = take_step(jobs, count, list_headers);
    failed = failed ? failed : take_step(jobs, count, compile_unless_cached);
    for (size_t i = 0; i < count; i++) {
        if (!failed) {
            keep_library(&jobs[i]);
        }
        unlink(jobs[i].depfile);
        unlink(jobs[i].new_library);
    }
    if (failed) {
        rb_fail(RB_EXIT_USAGE, "%s does not compile", failed->compilation->source);
    }
}
