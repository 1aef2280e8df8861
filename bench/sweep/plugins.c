#include "sweep/plugins.h"

#include "support/paths.h"
#include "sweep/compiler.h"
#include "sweep/operators.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static bool is_source(const char *path) {
    const char *extension = strrchr(rb_file_name(path), '.');
    return extension && (strcmp(extension, ".c") == 0 || strcmp(extension, ".cu") == 0);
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
    const rb_library *library =
        is_source(path) ? compilation.library : rb_find_library(path, path, NULL);
    const rb_descriptor descriptor = rb_read_descriptor(library, timeout_s);
    if (descriptor.strategy.name) {
        rb_register(registry, &descriptor.strategy, library);
    } else if (is_source(path)) {
        rb_register_operator(registry, &descriptor.user_op, library, timeout_s);
    } else {
        rb_fail(RB_EXIT_USAGE, "%s: give an operator as source, to be compiled into the kernels",
                path);
    }
}

void rb_instantiate_operator(rb_registry *registry, const rb_user_op *user, uint32_t shapes,
                             const rb_target *target, double timeout_s) {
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
        rb_entry *entry = &registry->items[i];
        const uint32_t own_shapes = entry->strategy.shapes;
        entry->library = compilations[i - first].library;
        entry->strategy = rb_read_descriptor(entry->library, timeout_s).strategy;
        entry->strategy.shapes = own_shapes;
    }
    free(compilations);
}
