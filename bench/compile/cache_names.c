#include "compile/cache_names.h"

#include "compile/cache.h"
#include "compile/hash.h"
#include "support/paths.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

typedef struct shared_key {
    const rb_cccl *cccl;
    uint64_t hash;
} shared_key;

/* Of the compiler and the headers, which are the same for every source. */
static uint64_t hash_surroundings(const rb_cccl *cccl, const rb_target *target) {
    static struct {
        shared_key *items;
        size_t count;
    } known;
    for (size_t i = 0; i < known.count; i++) {
        if (known.items[i].cccl == cccl) {
            return known.items[i].hash;
        }
    }
    uint64_t hash = rb_core_toolchain(target)->identity;
    const rb_strings folders = rb_header_folders(target->backend == RB_CUDA, cccl);
    for (size_t i = 0; i < folders.count; i++) {
        if (!rb_hash_tree(&hash, folders.items[i])) {
            rb_fail(RB_EXIT_MACHINE, "can't read the headers in %s: %s", folders.items[i],
                    strerror(errno));
        }
    }
    RB_APPEND(&known, (shared_key){cccl, hash});
    return hash;
}

/* Each library in it is named for its sets of types and operators. */
static const char *instance_folder(const char *source, const rb_cccl *cccl,
                                   const rb_target *target) {
    uint64_t key = hash_surroundings(cccl, target);
    if (!rb_hash_file(&key, source)) {
        rb_fail(RB_EXIT_MACHINE, "can't read %s: %s", source, strerror(errno));
    }
    return rb_keep(rb_format("%s/%s-%016" PRIx64, rb_cache_folder(), rb_file_name(source), key));
}

const char *rb_instance_path(const rb_compilation *compilation, const rb_target *target) {
    const char *folder = instance_folder(compilation->source, compilation->cccl, target);
    if (compilation->operation) {
        return rb_keep(rb_format("%s/%s-%s.so", folder, compilation->operation, compilation->type));
    }
    return rb_keep(rb_format("%s/%x-%x.so", folder, compilation->types, compilation->ops));
}

rb_compilations rb_cached_instances(const char *source, const rb_cccl *cccl,
                                    const rb_target *target) {
    rb_compilations found = {0};
    DIR *folder = opendir(instance_folder(source, cccl, target));
    if (!folder) {
        return found;
    }
    for (const struct dirent *file = readdir(folder); file; file = readdir(folder)) {
        char *rest = NULL;
        rb_compilation one = {
            .source = source, .cccl = cccl, .types = (uint32_t)strtoul(file->d_name, &rest, 16)};
        one.ops = *rest == '-' ? (uint32_t)strtoul(rest + 1, &rest, 16) : 0;
        if (one.types && one.ops && strcmp(rest, ".so") == 0) {
            RB_APPEND(&found, one);
        }
    }
    closedir(folder);
    return found;
}

static void hash_files(uint64_t *hash, rb_strings files, const char *source, const char *unique) {
    rb_hash_text(hash, files.count ? "" : unique);
    for (size_t i = 0; i < files.count; i++) {
        if (!rb_hash_file(hash, files.items[i])) {
            rb_fail(RB_EXIT_MACHINE, "can't read %s, which %s is made of: %s", files.items[i],
                    source, strerror(errno));
        }
    }
}

uint64_t rb_hash_build(const rb_invocation *command, const rb_build_files *files,
                       const char *unique) {
    uint64_t build = command->toolchain->identity ^ command->added.identity;
    hash_files(&build, files->headers, command->compilation->source, unique);
    hash_files(&build, files->linked, command->compilation->source, unique);
    return build;
}

const char *rb_plugin_path(const rb_invocation *command, uint64_t build) {
    uint64_t key = build; /* and the paths, which __FILE__ puts into the binary */
    rb_hash_text(&key, command->toolchain->description);
    for (size_t i = 0; i < command->words.count; i++) {
        rb_hash_text(&key, command->words.items[i]);
    }
    rb_hash_text(&key, command->added.description);
    return rb_keep(rb_format("%s/%016" PRIx64 ".so", rb_cache_folder(), key));
}
