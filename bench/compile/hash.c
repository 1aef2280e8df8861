#include "compile/hash.h"

#include "support/digest.h"
#include "support/memory.h"

#include <fts.h>
#include <search.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

void rb_hash_text(uint64_t *hash, const char *text) {
    *hash = rb_digest(*hash, text, strlen(text));
}

/* Any write to a file changes one of these. */
typedef struct version {
    int64_t device, inode, size, changed_s, changed_ns;
} version;

typedef struct known_file {
    version version;
    uint64_t hash;
} known_file;

static int by_version(const void *left, const void *right) {
    return memcmp(left, right, sizeof(version));
}

static bool read_hash(const char *path, uint64_t *hash) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return false;
    }
    char bytes[1 << 16];
    while (!feof(file) && !ferror(file)) {
        *hash = rb_digest(*hash, bytes, fread(bytes, 1, sizeof bytes, file));
    }
    const bool is_whole = !ferror(file);
    fclose(file);
    return is_whole;
}

/* Each variant and each worker asks about the same libraries, some of hundreds of megabytes. */
bool rb_hash_file(uint64_t *hash, const char *path) {
    static void *known;
    struct stat status;
    if (stat(path, &status) != 0) {
        return false;
    }
    known_file file = {{(int64_t)status.st_dev, (int64_t)status.st_ino, status.st_size,
                        status.st_ctim.tv_sec, status.st_ctim.tv_nsec}};
    const known_file **found = (const known_file **)tfind(&file, &known, by_version);
    /* A second write in the same tick of the file system's clock would not show. */
    const bool is_old_enough = time(NULL) > status.st_ctim.tv_sec + 2;
    if (found) {
        file = **found;
    } else if (!read_hash(path, &file.hash)) {
        return false;
    } else if (is_old_enough) {
        known_file *kept = rb_keep(rb_allocate(1, sizeof *kept));
        *kept = file;
        tsearch(kept, &known, by_version);
    }
    *hash = rb_digest(*hash, &file.hash, sizeof file.hash);
    return true;
}

static int by_name(const FTSENT **left, const FTSENT **right) {
    return strcmp((*left)->fts_name, (*right)->fts_name);
}

bool rb_hash_tree(uint64_t *hash, const char *folder) {
    FTS *tree = fts_open((char *const[]){(char *)folder, NULL}, FTS_LOGICAL, by_name);
    if (!tree) {
        return false;
    }
    bool readable = true;
    for (const FTSENT *node = fts_read(tree); node && readable; node = fts_read(tree)) {
        if (node->fts_info == FTS_F) {
            rb_hash_text(hash, node->fts_path + strlen(folder));
            readable = rb_hash_file(hash, node->fts_path);
        } else {
            readable = node->fts_info != FTS_DNR && node->fts_info != FTS_NS;
        }
    }
    fts_close(tree);
    return readable;
}
