#include "compile/library.h"

#include "compile/hash.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *rb_absolute_path(const char *path) {
    return rb_keep(*path == '/' ? rb_format("%s", path)
                                : rb_format("%s/%s", (char *)rb_keep(getcwd(NULL, 0)), path));
}

/* A sum, so that the order of loading doesn't count. */
void rb_add_identity(rb_library *library, uint64_t hash) {
    library->identity += hash;
    /* The letter keeps a spreadsheet from taking it for a number. */
    library->build = rb_keep(rb_format("b%016" PRIx64, library->identity));
}

rb_library *rb_find_library(const char *path, const char *origin, const uint64_t *sources) {
    rb_library *library = rb_keep(rb_allocate(1, sizeof *library));
    /* A name without a slash would be looked for among the system's libraries. */
    library->path = rb_keep(rb_format("%s%s", strchr(path, '/') ? "" : "./", path));
    library->origin = origin;
    rb_library_part own = {rb_absolute_path(path)};
    if (!rb_hash_file(&own.hash, path)) {
        rb_fail(RB_EXIT_USAGE, "can't read %s: %s", path, strerror(errno));
    }
    RB_APPEND(&library->parts, own);
    rb_add_identity(library, sources ? *sources : own.hash);
    library->compile_flags = library->macros = "";
    return library;
}
