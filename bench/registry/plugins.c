#include "registry/plugins.h"

#include "compile/variants.h"
#include "registry/baselines.h"
#include "registry/descriptor.h"
#include "registry/operators.h"
#include "support/paths.h"
#include "support/random.h"

#include <errno.h>
#include <unistd.h>

static bool is_source(const char *path) {
    const char *extension = strrchr(rb_file_name(path), '.');
    return extension && (strcmp(extension, ".c") == 0 || strcmp(extension, ".cu") == 0);
}

/* Starting a worker and staging its inputs takes far longer than timing a variant, so variants
 * share. Each library has a CUDA runtime of its own, so not too many do. */
enum { VARIANTS_A_WORKER = 64 };

static void register_variants(rb_registry *registry, rb_compilations variants, double timeout_s) {
    rb_declarations *declared = rb_keep(rb_allocate(variants.count, sizeof *declared));
    const rb_declarations *fullest = declared;
    for (size_t i = 0; i < variants.count; i++) {
        rb_library *library = variants.items[i].library;
        if (library->failure) {
            continue;
        }
        declared[i] = rb_read_declarations(library, timeout_s);
        if (!declared[i].strategies.count) {
            rb_fail(RB_EXIT_USAGE, "--define: %s is an operator, so each macro takes one value",
                    library->origin);
        }
        fullest = declared[i].strategies.count > fullest->strategies.count ? &declared[i] : fullest;
    }
    const size_t workers = (variants.count + VARIANTS_A_WORKER - 1) / VARIANTS_A_WORKER;
    for (size_t place = 0; place < fullest->strategies.count; place++) {
        const size_t first_worker = registry->last_worker + 1;
        for (size_t i = 0; i < variants.count; i++) {
            const rb_library *library = variants.items[i].library;
            const rb_declarations *own = library->failure ? fullest : &declared[i];
            /* At random, as a search that is short of time takes the first workers' only. */
            if (place < own->strategies.count) {
                rb_register_variant(registry, &own->strategies.items[place], library,
                                    first_worker + rb_random_at(0, i) % workers);
            }
        }
    }
}

static void register_library(rb_registry *registry, rb_library *library, double timeout_s) {
    const rb_declarations declared = rb_read_declarations(library, timeout_s);
    if (!declared.user_op.name) {
        for (size_t i = 0; i < declared.strategies.count; i++) {
            rb_register(registry, &declared.strategies.items[i], library);
        }
    } else if (is_source(library->origin)) {
        rb_register_operator(registry, &declared.user_op, library, timeout_s);
    } else {
        rb_fail(RB_EXIT_USAGE, "%s: give an operator as source, to be compiled into the kernels",
                library->origin);
    }
}

static void require_source(const rb_strings *paths, const rb_build_options *options) {
    bool has_source = false;
    for (size_t i = 0; i < paths->count; i++) {
        has_source |= is_source(paths->items[i]);
    }
    if (options->is_given && !has_source) {
        rb_fail(RB_EXIT_USAGE, "--define, --include, --compile-flags and --link need a --plugin "
                               "that is a .c or .cu file; other strategies take --param");
    }
}

static void require_swept(const rb_settings *macros, rb_strings swept) {
    for (const rb_setting *macro = macros->items; macro < macros->items + macros->count; macro++) {
        if (macro->values.count > 1 && !rb_is_listed(swept, macro->name)) {
            rb_fail(RB_EXIT_USAGE, "--define: no plug-in, nor any of its headers, mentions %s",
                    macro->name);
        }
    }
}

void rb_load_plugins(rb_registry *registry, const rb_strings *paths,
                     const rb_build_options *options, const rb_target *target, double timeout_s) {
    require_source(paths, options);
    rb_strings swept = {0};
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = paths->items[i];
        if (access(path, R_OK) != 0) {
            rb_fail(RB_EXIT_USAGE, "can't read %s: %s", path, strerror(errno));
        }
        if (!is_source(path)) {
            register_library(registry, rb_find_library(path, path, NULL), timeout_s);
            continue;
        }
        const rb_compilations variants = rb_compile_variants(path, options, target, &swept);
        if (variants.count > 1) {
            register_variants(registry, variants, timeout_s);
        } else {
            register_library(registry, variants.items->library, timeout_s);
        }
    }
    for (const rb_entry *entry = registry->items; entry < registry->items + registry->count;
         entry++) {
        if (entry->library) {
            rb_require_known_operations(&entry->strategy, entry->library->origin);
        }
    }
    rb_keep((void *)swept.items);
    require_swept(&options->macros, swept);
}

static bool has_name(const rb_registry *registry, const char *name) {
    for (size_t i = 0; i < registry->count; i++) {
        if (strcmp(registry->items[i].strategy.name, name) == 0) {
            return true;
        }
    }
    return false;
}

void rb_load_baselines(rb_registry *registry, const char *strategies, double timeout_s) {
    const rb_baselines asked = rb_find_baselines(strategies);
    for (const rb_baseline *one = asked.items; one < asked.items + asked.count; one++) {
        if (!has_name(registry, one->name)) {
            rb_library *library = rb_find_library(one->path, one->path, NULL);
            rb_register(registry, rb_read_declarations(library, timeout_s).strategies.items,
                        library);
            registry->items[registry->count - 1].is_baseline = true;
        }
    }
}
