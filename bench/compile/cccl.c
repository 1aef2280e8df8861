#include "compile/cccl.h"

#include "compile/cache.h"
#include "compile/hash.h"
#include "support/memory.h"
#include "support/paths.h"

#include <errno.h>
#include <glob.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { OLDEST_VERSION = 200300 };

/* A checkout keeps each in its own project. */
static const struct {
    const char *name, *in_checkout;
} parts[] = {{"cub", "cub"},
             {"thrust", "thrust"},
             {"cuda", "libcudacxx/include"},
             {"nv", "libcudacxx/include"}};

/* The way down from a prefix to the headers; a user may name any folder along it. */
#define TO_HEADERS                                                                                 \
    "{,{,{,lib/python*/}site-packages/}nvidia/}{,cu[0-9]*/,cuda_cccl/,targets/*/}{,include/"       \
    "}{,cccl/}"

/* The folder that has cub/version.cuh, or NULL. */
static const char *find_installed(const char *folder) {
    const char *pattern = "";
    for (const char *at = folder; *at; at++) {
        pattern = rb_keep(rb_format("%s%s%c", pattern, *at == '/' ? "" : "\\", *at));
    }
    static const char tail[] = "/cub/version.cuh";
    glob_t found = {0};
    const char *path = NULL;
    if (glob(rb_keep(rb_format("%s/" TO_HEADERS "%s", pattern, tail + 1)), GLOB_BRACE, NULL,
             &found) == 0) {
        const char *first = found.gl_pathv[0];
        path = rb_keep(rb_format("%.*s", (int)(strlen(first) - strlen(tail)), first));
    }
    globfree(&found);
    return path;
}

static long read_version(const char *cub) {
    static const char definition[] = "#define CUB_VERSION ";
    const char *path = rb_keep(rb_format("%s/version.cuh", cub));
    FILE *file = fopen(path, "re");
    if (!file) {
        rb_fail(RB_EXIT_USAGE, "--cccl: can't read %s: %s", path, strerror(errno));
    }
    long version = 0;
    for (char line[256]; version <= 0 && fgets(line, sizeof line, file);) {
        if (strncmp(line, definition, strlen(definition)) == 0) {
            version = strtol(line + strlen(definition), NULL, 10);
        }
    }
    fclose(file);
    if (version <= 0) {
        rb_fail(RB_EXIT_USAGE, "--cccl: %s does not define CUB_VERSION", path);
    }
    return version;
}

/* CUDA 12 keeps CCCL among the runtime's headers, which must not shadow the compiler's own. */
static const char *link_parts(const char *const *paths) {
    uint64_t key = 0;
    for (size_t i = 0; i < RB_COUNT(parts); i++) {
        rb_hash_text(&key, paths[i]);
    }
    const char *folder = rb_keep(rb_format("%s/cccl-%016" PRIx64, rb_cache_folder(), key));
    rb_cache_hold(folder);
    rb_make_folder(folder);
    for (size_t i = 0; i < RB_COUNT(parts); i++) {
        const char *link = rb_keep(rb_format("%s/%s", folder, parts[i].name));
        rb_cache_hold(link);
        if (symlink(paths[i], link) != 0 && errno != EEXIST) {
            rb_fail(RB_EXIT_MACHINE, "can't make %s: %s", link, strerror(errno));
        }
    }
    return folder;
}

const rb_cccl *rb_find_cccl(const char *folder) {
    const char *root = rb_keep(realpath(folder, NULL));
    if (!root) {
        rb_fail(RB_EXIT_USAGE, "--cccl: can't read %s: %s", folder, strerror(errno));
    }
    const bool is_checkout = access(rb_keep(rb_format("%s/cub/cub/version.cuh", root)), F_OK) == 0;
    const char *base = is_checkout ? root : find_installed(root);
    if (!base) {
        rb_fail(RB_EXIT_USAGE,
                "--cccl: %s has no cub/version.cuh; give a checkout of CCCL, a conda prefix, "
                "pip's folder or an include folder",
                folder);
    }
    const char *paths[RB_COUNT(parts)];
    for (size_t i = 0; i < RB_COUNT(parts); i++) {
        const char *path = rb_keep(
            rb_format("%s/%s/%s", base, is_checkout ? parts[i].in_checkout : ".", parts[i].name));
        paths[i] = rb_keep(realpath(path, NULL));
        if (!paths[i]) {
            rb_fail(RB_EXIT_USAGE, "--cccl: %s has cub/, but not the %s/ that goes with it", folder,
                    parts[i].name);
        }
    }
    const long number = read_version(paths[0]);
    const char *version =
        rb_keep(rb_format("%ld.%ld.%ld", number / 100000, number / 100 % 1000, number % 100));
    if (number < OLDEST_VERSION) {
        rb_fail(RB_EXIT_USAGE, "--cccl: %s is CCCL %s, and the strategies need %d.%d or later",
                folder, version, OLDEST_VERSION / 100000, OLDEST_VERSION / 100 % 1000);
    }
    rb_cccl *found = rb_keep(rb_allocate(1, sizeof *found));
    *found = (rb_cccl){folder, version, link_parts(paths)};
    return found;
}
