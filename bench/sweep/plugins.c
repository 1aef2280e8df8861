#include "sweep/plugins.h"

#include "support/paths.h"
#include "sweep/compiler.h"
#include "sweep/operators.h"

#include <errno.h>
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
    const rb_declarations declared = rb_read_declarations(library, timeout_s);
    if (declared.strategies.count) {
        for (size_t i = 0; i < declared.strategies.count; i++) {
            rb_register(registry, &declared.strategies.items[i], library);
        }
    } else if (is_source(path)) {
        rb_register_operator(registry, &declared.user_op, library, timeout_s);
    } else {
        rb_fail(RB_EXIT_USAGE, "%s: give an operator as source, to be compiled into the kernels",
                path);
    }
}
