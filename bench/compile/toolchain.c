#include "compile/toolchain.h"

#include "compile/builtins.h"
#include "compile/cache.h"
#include "compile/hash.h"
#include "support/paths.h"
#include "support/program.h"
#include "support/quote.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* What gcc, clang, the linker and nvcc read. Headers count by their contents, not their place. */
static const struct {
    const char *name;
    bool only_for_nvcc, only_finds_headers;
} variables[] = {
    {"CPATH", .only_finds_headers = true},
    {"C_INCLUDE_PATH", .only_finds_headers = true},
    {"CPLUS_INCLUDE_PATH", .only_finds_headers = true},
    {"LIBRARY_PATH"},
    {"LD_RUN_PATH"},
    {"COMPILER_PATH"},
    {"GCC_EXEC_PREFIX"},
    {"CCC_OVERRIDE_OPTIONS"},
    {"SOURCE_DATE_EPOCH"},
    {"NVCC_PREPEND_FLAGS", .only_for_nvcc = true},
    {"NVCC_APPEND_FLAGS", .only_for_nvcc = true},
    {"NVCC_CCBIN", .only_for_nvcc = true},
    {"PTXAS_FLAGS", .only_for_nvcc = true},
    {"CUDAFE_FLAGS", .only_for_nvcc = true},
};

static const char *tool(const char *variable, const char *built_with, const char *name) {
    const char *chosen = getenv(variable);
    if (chosen && *chosen) {
        return chosen;
    }
    return access(built_with, X_OK) == 0 ? built_with : name;
}

/* The file that a shell would run, or else the name as it came. */
static const char *on_path(const char *name, const char *folders) {
    for (const char *at = folders; at && !strchr(name, '/');) {
        const char *end = strchrnul(at, ':');
        char *path = rb_format("%.*s%s%s", (int)(end - at), at, end > at ? "/" : "", name);
        if (rb_is_file(path) && access(path, X_OK) == 0) {
            return rb_keep(path);
        }
        free(path);
        at = *end ? end + 1 : NULL;
    }
    return name;
}

/* Cuts the next word out of a line, less its double quotes. NULL at the end. */
static char *next_word(char **line) {
    char *word = *line + strspn(*line, " ");
    char *from = word;
    char *to = word;
    for (bool quoted = false; *from && (quoted || *from != ' '); from++) {
        quoted ^= *from == '"';
        if (*from != '"') {
            *to++ = *from;
        }
    }
    *line = *from ? from + 1 : from;
    *to = '\0';
    return from > word ? word : NULL;
}

static void hash_once(uint64_t *hash, const char *path, rb_strings *seen) {
    for (size_t i = 0; i < seen->count; i++) {
        if (strcmp(seen->items[i], path) == 0) {
            return;
        }
    }
    RB_APPEND(seen, path);
    if (*path == '/' && rb_is_file(path)) {
        rb_hash_file(hash, path);
    }
}

/* A dry run lists the compiler's steps, after wrappers, variables and option files have had their
 * say. This hashes the steps, and the programs and other files that they name. */
static void hash_steps(uint64_t *hash, char *listing) {
    const char *folders = getenv("PATH");
    rb_strings seen = {0};
    char *rest = NULL;
    for (char *line = strtok_r(listing, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        line += strncmp(line, "#$", 2) == 0 ? 2 : 0; /* nvcc's mark */
        folders = strncmp(line, " PATH=", 6) == 0 ? line + 6 : folders;
        if (*line != ' ' || line[1 + strcspn(line + 1, " =")] == '=') {
            continue; /* a remark, or a variable whose effect the steps show */
        }
        bool is_program = true;
        for (char *word = next_word(&line); word; word = next_word(&line), is_program = false) {
            if (!strstr(word, "-compilation-dir")) { /* clang names the current folder */
                rb_hash_text(hash, word);
            }
            const char *name = *word == '$' ? rb_file_name(word) : word; /* $CICC_PATH/cicc */
            hash_once(hash, is_program ? on_path(name, folders) : word, &seen);
        }
    }
    free((void *)seen.items);
}

static void hash_compiler(rb_toolchain *self, bool is_cuda) {
    rb_strings probe = {0};
    for (size_t i = 0; i < self->command.count; i++) {
        RB_APPEND(&probe, self->command.items[i]);
    }
    /* Files that are to be kept get no random names. */
    RB_ADD_STRINGS(&probe, is_cuda ? "--dryrun" : "-###", is_cuda ? "--keep" : "-save-temps",
                   "-shared", "-x", is_cuda ? "cu" : "c", "/dev/null");
    RB_APPEND(&probe, NULL);
    char *listing = rb_program_output(probe.items, rb_cache_folder());
    if (!listing) {
        rb_fail(RB_EXIT_MACHINE, "can't run %s to compile a plug-in: %s", probe.items[0],
                strerror(errno));
    }
    rb_hash_file(&self->identity, on_path(probe.items[0], getenv("PATH")));
    hash_steps(&self->identity, listing);
    free(listing);
    free((void *)probe.items);
}

static void describe(rb_toolchain *self, bool is_cuda) {
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    for (size_t i = 0; i < RB_COUNT(variables); i++) {
        const char *value = getenv(variables[i].name);
        if (value && *value && (is_cuda || !variables[i].only_for_nvcc)) {
            char *setting = rb_format("%s=%s", variables[i].name, value);
            fputs(ftell(stream) ? "" : " env", stream);
            rb_write_shell_word(stream, setting);
            if (!variables[i].only_finds_headers) {
                rb_hash_text(&self->identity, setting);
            }
            free(setting);
        }
    }
    for (size_t i = 0; i < self->command.count; i++) {
        rb_write_shell_word(stream, self->command.items[i]);
        rb_hash_text(&self->identity, i ? self->command.items[i] : "");
    }
    fclose(stream);
    self->description = (char *)rb_keep(text) + 1; /* each word starts with a space */
}

const rb_toolchain *rb_plugin_toolchain(bool is_cuda, const rb_target *target) {
    static rb_toolchain known[2];
    rb_toolchain *self = &known[is_cuda];
    if (self->description) {
        return self;
    }
    if (is_cuda) {
        const int capability = target->backend == RB_CUDA ? target->info.compute_capability : 75;
        RB_ADD_STRINGS(&self->command, tool("CUDACXX", rb_cores[RB_CUDA].compiler, "nvcc"), "-O3",
                       "-std=c++17", "-Xcompiler=-fPIC",
                       rb_keep(rb_format("-arch=sm_%d", capability)));
    } else {
        RB_ADD_STRINGS(&self->command, tool("CC", "", "cc"), "-O3", "-std=gnu11", "-fPIC",
                       "-fopenmp");
    }
    hash_compiler(self, is_cuda);
    describe(self, is_cuda);
    return self;
}

/* The one that the GPU picks among the program's own: the newest that isn't newer than it. */
static int core_architecture(const rb_target *target) {
    const int capability = target->info.compute_capability;
    int chosen = 0;
    for (const int *built = rb_cores[RB_CUDA].architectures; *built; built++) {
        chosen = *built > chosen && *built <= capability ? *built : chosen;
    }
    return chosen ? chosen : capability;
}

static const char *core_compiler(const rb_core *core, bool is_cuda) {
    if (access(core->compiler, X_OK) == 0) {
        return core->compiler;
    }
    const char *name = tool(is_cuda ? "CUDACXX" : "CC", "", is_cuda ? "nvcc" : "cc");
    const char *path = on_path(name, getenv("PATH"));
    if (!strchr(path, '/') || access(path, X_OK) != 0) {
        rb_fail(RB_EXIT_MACHINE,
                "these types and operators are compiled on first use, and there is no %s here: "
                "install it. The built-in strategies need none in a build with -D%s=all",
                name, core->option);
    }
    return path;
}

const rb_toolchain *rb_core_toolchain(const rb_target *target) {
    static rb_toolchain self;
    if (self.command.count) {
        return &self;
    }
    const bool is_cuda = target->backend == RB_CUDA;
    const rb_core *core = &rb_cores[target->backend];
    if (is_cuda) {
        /* Flags that are meant for a plug-in must not reach its rivals. */
        RB_ADD_STRINGS(&self.command, "env", "-uNVCC_PREPEND_FLAGS", "-uNVCC_APPEND_FLAGS",
                       "-uPTXAS_FLAGS", "-uCUDAFE_FLAGS");
    }
    RB_APPEND(&self.command, core_compiler(core, is_cuda));
    rb_add_strings(&self.command, core->flags);
    /* Hidden, so that each library has its own statics and calls as directly as the program. */
    RB_ADD_STRINGS(&self.command, "-fPIC", "-fvisibility=hidden",
                   is_cuda ? rb_keep(rb_format("-arch=sm_%d", core_architecture(target))) : NULL);
    hash_compiler(&self, is_cuda);
    return &self;
}
