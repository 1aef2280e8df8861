#include "sweep/compiler.h"

#include "support/memory.h"
#include "support/paths.h"
#include "support/program.h"
#include "sweep/depfile.h"
#include "sweep/hash.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* STEM.d lists what the last compilation read, and STEM-HASH.so is the library for the files'
 * contents, so an edit to any header compiles again. */
typedef struct job {
    rb_compilation *compilation;
    rb_strings command;
    char *stem;
    char *new_library, *new_depfile; /* private until whole, as other runs share the cache */
    pid_t compiler;
} job;

static const char *tool(const char *variable, const char *built_with, const char *name) {
    const char *chosen = getenv(variable);
    if (chosen && *chosen) {
        return chosen;
    }
    return access(built_with, X_OK) == 0 ? built_with : name;
}

static void append_all(rb_strings *command, const char *const *words) {
    for (; *words; words++) {
        RB_APPEND(command, *words);
    }
}

#define ADD(command, ...) append_all(command, (const char *const[]){__VA_ARGS__, NULL})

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

static rb_strings command_for(const rb_compilation *compilation, const rb_target *target) {
    rb_strings command = {0};
    const char *suffix = strrchr(compilation->source, '.');
    const bool is_cuda = suffix && strcmp(suffix, ".cu") == 0;
    const int capability = target->backend == RB_CUDA ? target->info.compute_capability : 75;
    if (is_cuda) {
        ADD(&command, tool("CUDACXX", RB_BUILT_WITH_NVCC, "nvcc"), "-std=c++17", "-Xcompiler=-fPIC",
            rb_keep(rb_format("-arch=sm_%d", capability)));
        if (access(RB_BUILT_WITH_CCCL, R_OK) == 0) {
            ADD(&command, "-I", RB_BUILT_WITH_CCCL);
        }
    } else {
        ADD(&command, tool("CC", "", "cc"), "-std=gnu11", "-fPIC", "-fopenmp");
    }
    ADD(&command, "-O3", "-shared", "-MD", "-I", rb_keep(rb_resource_path("include")));
    if (compilation->operator_file) {
        ADD(&command, "-DRB_WITH_OPERATOR", "-include", absolute(compilation->operator_file));
    }
    ADD(&command, absolute(compilation->source), "-lm");
    for (size_t i = 1; is_cuda && i < command.count; i++) {
        safe_for_nvcc(command.items[i]);
    }
    return command;
}

/* NULL if the depfile, or a file in it, is missing. */
static char *library_name(const job *self, const char *depfile) {
    uint64_t hash = 0;
    return rb_hash_dependencies(depfile, &hash)
               ? rb_format("%s-%016" PRIx64 ".so", self->stem, hash)
               : NULL;
}

static void start(job *self, const rb_target *target, const char *cache) {
    rb_compilation *compilation = self->compilation;
    self->command = command_for(compilation, target);
    uint64_t hash = 0;
    for (size_t i = 0; i < self->command.count; i++) {
        rb_hash_text(&hash, self->command.items[i]);
    }
    self->stem = rb_keep(rb_format("%s/%016" PRIx64, cache, hash));
    compilation->library = library_name(self, rb_keep(rb_format("%s.d", self->stem)));
    if (compilation->library && access(compilation->library, R_OK) == 0) {
        return;
    }
    free(compilation->library);
    rb_notice("compiling %s%s%s", rb_file_name(compilation->source),
              compilation->operator_file ? " with " : "",
              compilation->operator_file ? rb_file_name(compilation->operator_file) : "");
    self->new_library = rb_keep(rb_format("%s.%d.so", self->stem, (int)getpid()));
    self->new_depfile = rb_keep(rb_format("%s.%d.d", self->stem, (int)getpid()));
    /* It runs in the cache folder, so that path stays out of its arguments. */
    ADD(&self->command, "-o", rb_file_name(self->new_library), "-MF",
        rb_file_name(self->new_depfile));
    RB_APPEND(&self->command, NULL);
    self->compiler = rb_program_start(self->command.items, cache);
    if (self->compiler < 0) {
        rb_fail(RB_EXIT_MACHINE, "can't run %s to compile %s: %s", self->command.items[0],
                compilation->source, strerror(errno));
    }
}

static bool finish(job *self) {
    free((void *)self->command.items);
    if (!self->compiler) {
        return true;
    }
    if (rb_program_wait(self->compiler) != 0) {
        unlink(self->new_depfile);
        self->compilation->library = NULL;
        return false;
    }
    char *library = library_name(self, self->new_depfile);
    /* Never replaced, as another run may be using it. */
    if (!library || (link(self->new_library, library) != 0 && errno != EEXIST) ||
        unlink(self->new_library) != 0 ||
        rename(self->new_depfile, rb_keep(rb_format("%s.d", self->stem))) != 0) {
        rb_fail(RB_EXIT_MACHINE, "can't keep the compiled %s: %s", self->compilation->source,
                strerror(errno));
    }
    self->compilation->library = library;
    return true;
}

void rb_compile(rb_compilation *compilations, size_t count, const rb_target *target) {
    char *cache = rb_keep(cache_folder());
    rb_make_folder(cache);
    job *jobs = rb_allocate(count, sizeof *jobs);
    const size_t at_once = (size_t)sysconf(_SC_NPROCESSORS_ONLN);
    bool failed = false;
    const char *culprit = NULL;
    size_t started = 0;
    for (size_t finished = 0; finished < (failed ? started : count); finished++) {
        for (; !failed && started < count && started < finished + at_once; started++) {
            jobs[started].compilation = &compilations[started];
            start(&jobs[started], target, cache);
        }
        if (!finish(&jobs[finished])) {
            failed = true;
            culprit = compilations[finished].source;
        }
    }
    free(jobs);
    if (failed) {
        rb_fail(RB_EXIT_USAGE, "%s does not compile", culprit);
    }
}
