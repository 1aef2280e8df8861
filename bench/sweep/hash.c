#include "sweep/hash.h"

#include <fts.h>
#include <stdio.h>
#include <string.h>

/* FNV-1a. The size goes in too, so that bytes can't move unseen from one piece to the next. */
static void hash_bytes(uint64_t *hash, const char *bytes, size_t size) {
    const uint64_t prime = 0x100000001b3U;
    uint64_t mixed = (*hash ^ size) * prime;
    for (size_t i = 0; i < size; i++) {
        mixed = (mixed ^ (unsigned char)bytes[i]) * prime;
    }
    *hash = mixed;
}

void rb_hash_text(uint64_t *hash, const char *text) {
    hash_bytes(hash, text, strlen(text));
}

bool rb_hash_file(uint64_t *hash, const char *path) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return false;
    }
    char bytes[1 << 14];
    while (!feof(file) && !ferror(file)) {
        hash_bytes(hash, bytes, fread(bytes, 1, sizeof bytes, file));
    }
    const bool is_whole = !ferror(file);
    fclose(file);
    return is_whole;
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
