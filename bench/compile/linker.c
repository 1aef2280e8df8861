#include "compile/linker.h"

#include "compile/cache.h"
#include "support/paths.h"
#include "support/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A thin archive, as Meson makes, has only its members' names. */
static void add_thin_members(rb_strings *files, const char *archive) {
    char start[9] = "";
    FILE *file = fopen(archive, "re");
    const bool is_thin = file && fgets(start, sizeof start, file) && !strcmp(start, "!<thin>\n");
    if (file) {
        fclose(file);
    }
    const char *const list[] = {"ar", "t", archive, NULL};
    char *names = is_thin ? rb_keep(rb_program_output(list, NULL)) : NULL;
    for (const char *name; (name = strsep(&names, "\n"));) {
        rb_list_once(files, name);
    }
}

/* ld, gold, lld and mold each put their own words ahead of a path, which may have spaces too. */
static void add_file_named(rb_strings *files, char *line, const char *own) {
    char *outcome = strrchr(line, ' ');
    if (outcome && strcmp(outcome, " succeeded") == 0) {
        *outcome = '\0';
    }
    const char *path = line;
    while (path && !rb_is_file(path)) {
        path = strchr(path, ' ');
        path = path ? path + 1 : NULL;
    }
    if (path && !strstr(path, own) && !rb_is_listed(*files, path)) {
        RB_APPEND(files, path);
        add_thin_members(files, path);
    }
}

/* --dependency-file would be neater, but is newer than many clusters' linkers. */
static rb_strings ask(const rb_toolchain *toolchain, bool is_cuda, const rb_build_arguments *added,
                      const char *folder) {
    const char *own = rb_private_cache_path("-probe");
    /* nvcc would take seconds to compile nothing. */
    const char *input = rb_keep(rb_format("%s.%s", own, is_cuda ? "o" : "c"));
    const char *output = rb_keep(rb_format("%s.so", own));
    FILE *empty = fopen(input, "we");
    if (empty) {
        fputs(is_cuda ? "" : "typedef int nothing;\n", empty);
        fclose(empty);
    }
    rb_strings command = {0};
    RB_ADD_STRINGS(&command, "env", "LC_ALL=C");
    rb_add_list(&command, toolchain->command);
    rb_add_list(&command, added->before);
    RB_ADD_STRINGS(&command, folder ? rb_file_name(input) : input, "-shared", "-o",
                   folder ? rb_file_name(output) : output, "-Xlinker", "--verbose", "-Xlinker",
                   "--trace");
    rb_add_list(&command, added->after);
    RB_ADD_STRINGS(&command, "-lm");
    RB_APPEND(&command, NULL);
    char *listing = rb_keep(rb_program_output(command.items, folder));
    free((void *)command.items);
    unlink(input);
    unlink(output);

    rb_strings files = {0};
    for (char *line; (line = strsep(&listing, "\n"));) {
        add_file_named(&files, line, rb_file_name(own));
    }
    rb_keep((void *)files.items);
    for (size_t i = 0; i < files.count; i++) {
        if (strncmp(rb_file_name(files.items[i]), "libm.", 5) == 0) {
            return files; /* it came to the last argument */
        }
    }
    return (rb_strings){0};
}

typedef struct answer {
    const rb_toolchain *toolchain;
    const rb_build_options *options;
    rb_strings files;
} answer;

rb_strings rb_linker_inputs(const rb_toolchain *toolchain, bool is_cuda,
                            const rb_build_options *options, const rb_build_arguments *added,
                            const char *folder) {
    static struct {
        answer *items;
        size_t count;
    } known;
    for (size_t i = 0; i < known.count; i++) {
        if (known.items[i].toolchain == toolchain && known.items[i].options == options) {
            return known.items[i].files;
        }
    }
    const rb_strings files = ask(toolchain, is_cuda, added, folder);
    RB_APPEND(&known, (answer){toolchain, options, files});
    return files;
}
