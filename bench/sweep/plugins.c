#include "sweep/plugins.h"

#include "support/paths.h"
#include "sweep/compiler.h"
#include "sweep/operators.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static bool is_source(const char *path) {
    const char *extension = strrchr(rb_file_name(path), '.');
    return extension && (strcmp(extension, ".c") == 0 || strcmp(extension, ".cu") == 0);
}

static void *open_library(const char *library, const char *origin) {
    /* A name without a slash would be looked for among the system's libraries. */
    char *path = rb_format("%s%s", strchr(library, '/') ? "" : "./", library);
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    free(path);
    if (!handle) {
        rb_fail(RB_EXIT_USAGE, "can't load %s, which must be a .c, .cu or .so file: %s", origin,
                dlerror());
    }
    return handle;
}

void rb_load_plugin(rb_registry *registry, const char *path, const rb_target *target,
                    double timeout_s) {
    if (access(path, R_OK) != 0) {
        rb_fail(RB_EXIT_USAGE, "can't read %s: %s", path, strerror(errno));
    }
    rb_compilation compilation = {.source = path};
    if (is_source(path)) {
        rb_compile(&compilation, 1, target);
    }
    void *library = open_library(is_source(path) ? rb_keep(compilation.library) : path, path);
    const rb_strategy *strategy = dlsym(library, "rb_plugin_strategy");
    const rb_operator *hooks = dlsym(library, "rb_plugin_operator");
    if (strategy) {
        rb_register(registry, strategy, path);
    } else if (hooks) {
        if (!is_source(path)) {
            rb_fail(RB_EXIT_USAGE,
                    "%s: give an operator as source, to be compiled into the kernels", path);
        }
        rb_register_operator(registry, hooks, path, timeout_s);
    } else {
        rb_fail(RB_EXIT_USAGE, "%s defines neither RB_STRATEGY nor RB_OPERATOR", path);
    }
}

void rb_instantiate_operator(rb_registry *registry, const rb_user_op *user, uint32_t shapes,
                             const rb_target *target) {
    rb_compilation *compilations = rb_allocate(registry->count, sizeof *compilations);
    const size_t first = registry->count;
    for (size_t i = 0; i < first; i++) {
        rb_entry entry = registry->items[i];
        const rb_strategy *strategy = &entry.strategy;
        if (entry.chosen && entry.source && !entry.user && (strategy->shapes & shapes) &&
            (strategy->ops & RB_BIT(RB_USER_OP)) && !(strategy->flags & RB_YARDSTICK)) {
            char *source = rb_format("share/reducebench/strategies/%s", entry.source);
            compilations[registry->count - first] = (rb_compilation){
                .source = rb_keep(rb_resource_path(source)), .operator_file = user->source};
            free(source);
            entry.user = user;
            RB_APPEND(registry, entry);
        }
    }
    rb_compile(compilations, registry->count - first, target);
    for (size_t i = first; i < registry->count; i++) {
        const rb_compilation *compiled = &compilations[i - first];
        const rb_strategy *strategy =
            dlsym(open_library(rb_keep(compiled->library), compiled->source), "rb_plugin_strategy");
        const uint32_t own_shapes = registry->items[i].strategy.shapes;
        registry->items[i].strategy = *strategy;
        registry->items[i].strategy.shapes = own_shapes;
    }
    free(compilations);
}
