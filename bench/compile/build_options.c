#include "compile/build_options.h"

#include "compile/hash.h"
#include "support/output_file.h"
#include "support/paths.h"
#include "support/quote.h"
#include "support/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char *absolute(const char *option, const char *path) {
    char *resolved = realpath(path, NULL);
    if (!resolved) {
        rb_fail(RB_EXIT_USAGE, "--%s: can't read %s: %s", option, path, strerror(errno));
    }
    return rb_keep(resolved);
}

static void hash_if_file(rb_build_options *self, const char *path) {
    if (rb_is_file(path)) {
        rb_protect_input(path);
        rb_hash_file(&self->identity, path);
    }
}

/* A flag may name a file that no header listing shows: another source, or @options. */
static void add_flag(rb_build_options *self, rb_strings *list, const char *flag) {
    RB_APPEND(list, flag);
    rb_hash_text(&self->identity, flag);
    const char *equals = strchr(flag, '=');
    hash_if_file(self, equals ? equals + 1 : flag + (*flag == '@'));
}

/* The plug-in must find a shared library there too, when it is loaded. */
static void add_library_folder(rb_build_options *self, const char *folder) {
    RB_APPEND(&self->library_folders, folder);
    add_flag(self, &self->links, rb_keep(rb_format("-L%s", folder)));
    RB_ADD_STRINGS(&self->links, "-Xlinker", rb_keep(rb_format("-rpath=%s", folder)));
}

static void add_links(rb_build_options *self, rb_strings words) {
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (strncmp(word, "-L", 2) == 0) {
            const char *folder = word[2] || i + 1 == words.count ? word + 2 : words.items[++i];
            add_library_folder(self, absolute("link", folder));
        } else if (*word == '-' || (i > 0 && (strcmp(words.items[i - 1], "-l") == 0 ||
                                              strcmp(words.items[i - 1], "-Xlinker") == 0))) {
            add_flag(self, &self->links, word);
        } else if (strchr(word, '/') || rb_is_file(word)) {
            /* By folder and name, as nvcc takes no path that ends in .so.1. */
            const char *path = absolute("link", word);
            const char *name = rb_file_name(path);
            add_library_folder(self, rb_keep(rb_format("%.*s", (int)(name - path), path)));
            add_flag(self, &self->links, rb_keep(rb_format("-l:%s", name)));
        } else {
            add_flag(self, &self->links, rb_keep(rb_format("-l%s", word)));
        }
    }
}

const rb_build_options *rb_read_build_options(const rb_build_texts *given) {
    rb_build_options *self = rb_keep(rb_allocate(1, sizeof *self));
    rb_keep((void *)given->defines.items);
    rb_keep((void *)given->includes.items);
    rb_keep((void *)given->flags.items);
    rb_keep((void *)given->links.items);
    self->is_given =
        given->defines.count || given->includes.count || given->flags.count || given->links.count;
    self->has_flags = given->flags.count || given->links.count;
    for (size_t i = 0; i < given->defines.count; i++) {
        rb_add_setting(&self->macros, rb_read_macro(given->defines.items[i], "--define"),
                       "--define");
    }
    for (size_t i = 0; i < given->includes.count; i++) {
        const char *path = absolute("include", given->includes.items[i]);
        RB_ADD_STRINGS(&self->includes, rb_is_file(path) ? "-include" : "-I", path);
    }
    for (size_t i = 0; i < given->flags.count; i++) {
        const rb_strings words = rb_split_quoted("compile-flags", given->flags.items[i]);
        for (size_t k = 0; k < words.count; k++) {
            add_flag(self, &self->flags, words.items[k]);
        }
    }
    for (size_t i = 0; i < given->links.count; i++) {
        const char *text = given->links.items[i];
        add_links(self, rb_is_file(text) ? (rb_strings){&text, 1} : rb_split_quoted("link", text));
    }
    rb_keep((void *)self->library_folders.items);
    rb_keep(self->macros.items);
    rb_keep((void *)self->includes.items);
    rb_keep((void *)self->flags.items);
    rb_keep((void *)self->links.items);
    return self;
}

void rb_require_safe_for_nvcc(const char *argument) {
    if (strpbrk(argument, "\"'`$\\,\n")) {
        rb_fail(RB_EXIT_USAGE, "%s: nvcc can't take a %s with a quote, $, \\ or comma in it",
                argument, strncmp(argument, "-D", 2) == 0 ? "value" : "path");
    }
}

static void add_all(rb_strings *to, rb_strings words, FILE *description) {
    for (size_t i = 0; i < words.count; i++) {
        RB_APPEND(to, words.items[i]);
        rb_write_shell_word(description, words.items[i]);
    }
}

static rb_strings macro_flags(const char *macros, bool is_cuda) {
    const rb_strings words = rb_split_at_spaces(macros);
    rb_strings flags = {0};
    for (size_t i = 0; i < words.count; i++) {
        RB_APPEND(&flags, rb_keep(rb_format("-D%s", words.items[i])));
    }
    /* Variants share a worker, where C++ would also have them share their templates' statics. */
    if (words.count && is_cuda) {
        RB_APPEND(&flags, "-Xcompiler=-fvisibility=hidden");
    }
    rb_keep((void *)flags.items);
    return flags;
}

rb_build_arguments rb_arguments_for(const rb_build_options *options, const char *macros,
                                    bool is_cuda) {
    rb_build_arguments added = {.description = ""};
    if (!options || !options->is_given) {
        return added;
    }
    const rb_strings definitions = macro_flags(macros, is_cuda);
    const rb_strings ours[] = {options->includes, definitions, options->library_folders};
    for (size_t list = 0; is_cuda && list < RB_COUNT(ours); list++) {
        for (size_t i = 0; i < ours[list].count; i++) {
            rb_require_safe_for_nvcc(ours[list].items[i]);
        }
    }
    char *text = NULL;
    size_t length = 0;
    FILE *description = rb_open_in_memory(&text, &length);
    add_all(&added.before, options->flags, description);
    add_all(&added.before, options->includes, description);
    add_all(&added.before, definitions, description);
    add_all(&added.after, options->links, description);
    fclose(description);
    added.description = rb_keep(text);
    added.identity = options->identity;
    if (*macros) {
        rb_hash_text(&added.identity, macros);
    }
    rb_keep((void *)added.before.items);
    rb_keep((void *)added.after.items);
    return added;
}
