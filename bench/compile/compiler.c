#include "compile/compiler.h"

#include "compile/cache.h"
#include "compile/cache_names.h"
#include "compile/depfile.h"
#include "compile/linker.h"
#include "compile/messages.h"
#include "support/jobs.h"
#include "support/memory.h"
#include "support/output_file.h"
#include "support/paths.h"
#include "support/program.h"
#include "support/units.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct job {
    const rb_compilation *compilation;
    rb_invocation command;
    rb_build_files files; /* with a user's code, as is the next */
    uint64_t build;
    const char *new_library; /* private, as other runs share the cache */
    const char *library;
    int output, errors; /* of the compiler, while it runs */
    const char *messages;
    const char *machine_error; /* why it failed, if the source is not to blame */
    bool is_cached, has_failed;
} job;

static const char *origin_of(const rb_compilation *compilation) {
    return compilation->operator_file ? compilation->operator_file : compilation->source;
}

static job plan_job(const rb_compilation *compilation, const rb_target *target) {
    job self = {compilation, rb_invocation_for(compilation, target), .messages = ""};
    self.new_library = rb_private_cache_path(".so");
    self.library = rb_has_users_code(compilation) ? NULL : rb_instance_path(compilation, target);
    return self;
}

static bool has_macros(const job *self) {
    return self->compilation->macros && *self->compilation->macros;
}

static pid_t start(job *self, bool links) {
    const char *folder = self->command.folder;
    if (!folder && self->command.is_cuda) {
        rb_require_safe_for_nvcc(self->new_library);
    }
    rb_strings command = {0};
    RB_ADD_STRINGS(&command, "env", "LANGUAGE=C"); /* as its messages are read */
    rb_add_list(&command, self->command.words);
    if (links) {
        RB_ADD_STRINGS(&command, "-shared", "-o",
                       folder ? rb_file_name(self->new_library) : self->new_library);
        rb_add_list(&command, self->command.added.after);
        RB_APPEND(&command, "-lm");
    } else {
        RB_ADD_STRINGS(&command, "-M", self->command.is_cuda ? NULL : "-MF", "-");
    }
    RB_APPEND(&command, NULL);
    self->output = rb_capture_open();
    self->errors = rb_capture_open();
    const pid_t compiler = rb_program_start_into(command.items, folder, self->output, self->errors);
    if (compiler < 0) {
        rb_fail(RB_EXIT_MACHINE, "can't run %s to compile %s: %s", self->command.words.items[0],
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
    return rb_has_users_code(self->compilation) ? start(self, false) : 0;
}

static bool take_headers(void *jobs, size_t number, int status) {
    job *self = (job *)jobs + number;
    char *rules = rb_capture_read(self->output);
    self->files.headers = rb_list_dependencies(status == 0 ? rules : "");
    free(rules);
    return note_ending(self, status);
}

rb_strings rb_files_of(rb_compilation *compilation, const rb_target *target) {
    job self = plan_job(compilation, target);
    take_headers(&self, 0, rb_program_wait(start(&self, false)));
    return self.files.headers;
}

static uint64_t hash_build(const job *self) {
    return rb_hash_build(&self->command, &self->files, self->new_library);
}

static void protect(rb_strings files) {
    for (size_t i = 0; i < files.count; i++) {
        rb_protect_input(files.items[i]);
    }
}

static void name_users_library(job *self) {
    const rb_invocation *command = &self->command;
    self->files.linked =
        rb_linker_inputs(command->toolchain, command->is_cuda, self->compilation->options,
                         &command->added, command->folder);
    protect(self->files.headers);
    protect(self->files.linked);
    self->build = hash_build(self);
    self->library = rb_plugin_path(command, self->build);
}

/* Variants get one notice between them. */
static void announce(const job *jobs, size_t count) {
    size_t variants = 0;
    for (const job *self = jobs; self < jobs + count; self++) {
        const rb_compilation *compilation = self->compilation;
        if (!rb_has_users_code(compilation) || self->has_failed || self->is_cached) {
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
    const bool is_mixed = rb_has_users_code(self->compilation) && hash_build(self) != self->build;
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
    if (rb_has_users_code(compilation)) {
        library->compile_flags = rb_keep(rb_format("%s%s", self->command.toolchain->description,
                                                   self->command.added.description));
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
    rb_fail(rb_has_users_code(compilation) ? RB_EXIT_USAGE : RB_EXIT_MACHINE,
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
            if (rb_has_users_code(self->compilation) && !self->has_failed) {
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
