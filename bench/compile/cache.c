#include "compile/cache.h"

#include "support/digest.h"
#include "support/memory.h"
#include "support/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <inttypes.h>
#include <libgen.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define PRIVATE "new-"
enum { DEFAULT_LIMIT_MB = 4096 };
/* Long enough for Python to load what `reducebench compile` has named. */
enum { SHORTEST_STAY_S = 60 };

const char *rb_cache_folder(void) {
    static const char *folder;
    if (!folder) {
        const char *cache = getenv("XDG_CACHE_HOME");
        const char *home = getenv("HOME");
        folder = rb_keep(cache && *cache ? rb_format("%s/reducebench", cache)
                                         : rb_format("%s/.cache/reducebench", home ? home : "."));
        rb_make_folder(folder);
    }
    return folder;
}

static _Noreturn void fail_to_write(void) {
    rb_fail(RB_EXIT_MACHINE, "can't write in %s: %s; XDG_CACHE_HOME chooses another folder",
            rb_cache_folder(), strerror(errno));
}

static int open_lock(const char *name) {
    const char *path = rb_keep(rb_format("%s/%s", rb_cache_folder(), name));
    const int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock < 0) {
        fail_to_write();
    }
    return lock;
}

/* Each path has a byte of the file `held`, and all of a run's private files share one. A run that
 * uses the path locks it for reading, and one that removes it for writing. */
static bool lock_path(int held, const char *path, int command, short type) {
    const char *name = path + strlen(rb_cache_folder()) + 1;
    const size_t own = strlen(PRIVATE) + 16;
    const size_t length =
        strncmp(name, PRIVATE, strlen(PRIVATE)) ? strlen(name) : strnlen(name, own);
    const struct flock byte = {
        .l_type = type, .l_start = (off_t)(rb_digest(0, name, length) >> 34), .l_len = 1};
    return fcntl(held, command, &byte) == 0;
}

void rb_cache_hold(const char *path) {
    static int held = -1;
    if (held < 0) { /* only for reading, as a cache that has all may be read-only */
        held = open(rb_keep(rb_format("%s/held", rb_cache_folder())),
                    O_RDONLY | O_CREAT | O_CLOEXEC, 0666);
    }
    lock_path(held, path, F_OFD_SETLKW, F_RDLCK);
}

/* An entry ends with the digest of all before that, which a loader ignores. */
static bool digest_start(FILE *file, off_t size, uint64_t *digest) {
    char bytes[1 << 16];
    for (size_t piece = 0; size > 0; size -= (off_t)piece) {
        piece = size < (off_t)sizeof bytes ? (size_t)size : sizeof bytes;
        if (fread(bytes, 1, piece, file) != piece) {
            return false;
        }
        *digest = rb_digest(*digest, bytes, piece);
    }
    return true;
}

bool rb_cache_has(const char *path) {
    rb_cache_hold(path);
    FILE *file = fopen(path, "rbe");
    struct stat status;
    uint64_t digest = 1;
    uint64_t stored = 0;
    const bool is_whole = file && fstat(fileno(file), &status) == 0 &&
                          digest_start(file, status.st_size - (off_t)sizeof stored, &digest) &&
                          fread(&stored, sizeof stored, 1, file) == 1 && stored == digest;
    if (is_whole) {
        futimens(fileno(file), NULL);
    } else if (file || errno == EACCES) {
        rb_notice("%s is damaged, and will be made again", path);
        if (remove(path) != 0 && errno != ENOENT) {
            fail_to_write();
        }
    }
    if (file) {
        fclose(file);
    }
    return is_whole;
}

const char *rb_private_cache_path(const char *suffix) {
    static size_t number;
    static uint64_t own;
    /* Containers that share the folder may have the same host name and process number. */
    if (!own && getrandom(&own, sizeof own, 0) != sizeof own) {
        rb_fail(RB_EXIT_MACHINE, "can't get random bytes: %s", strerror(errno));
    }
    const char *path = rb_keep(rb_format("%s/" PRIVATE "%016" PRIx64 "-%d-%zu%s", rb_cache_folder(),
                                         own, (int)getpid(), number++, suffix));
    rb_cache_hold(path);
    return path;
}

static bool append_digest(const char *path) {
    FILE *file = fopen(path, "r+be");
    if (!file) {
        return false;
    }
    struct stat status;
    uint64_t digest = 1;
    const bool is_written =
        fstat(fileno(file), &status) == 0 && digest_start(file, status.st_size, &digest) &&
        fseek(file, 0, SEEK_END) == 0 && fwrite(&digest, sizeof digest, 1, file) == 1;
    return fclose(file) == 0 && is_written;
}

static _Noreturn void fail_to_keep(const char *private_path) {
    const int cause = errno;
    unlink(private_path);
    errno = cause;
    fail_to_write();
}

void rb_keep_in_cache(const char *private_path, const char *path) {
    const char *folder = dirname(rb_keep(rb_format("%s", path)));
    if (strlen(folder) > strlen(rb_cache_folder())) {
        rb_cache_hold(folder);
        rb_make_folder(folder);
    }
    rb_cache_hold(path);
    if (!append_digest(private_path) || (link(private_path, path) != 0 && errno != EEXIST)) {
        fail_to_keep(private_path);
    }
    unlink(private_path);
}

void rb_cache_put(const char *path, const char *text) {
    const char *private_path = rb_private_cache_path("");
    FILE *file = fopen(private_path, "we");
    const bool is_written = file && fputs(text, file) >= 0;
    if (!file || fclose(file) != 0 || !is_written) {
        fail_to_keep(private_path);
    }
    rb_keep_in_cache(private_path, path);
    rb_shrink_cache();
}

static double limit_bytes(void) {
    const char *text = getenv("REDUCEBENCH_CACHE_MB");
    char *end = NULL;
    const double megabytes = text && *text ? strtod(text, &end) : DEFAULT_LIMIT_MB;
    if ((end && *end) || !(megabytes >= 0)) {
        rb_fail(RB_EXIT_USAGE, "REDUCEBENCH_CACHE_MB: '%s' is not a number of megabytes", text);
    }
    return megabytes * 0x1p20;
}

/* A file system without locks can't tell what is in use, so nothing goes. */
static bool remove_unless_held(int held, const char *path) {
    if (!lock_path(held, path, F_OFD_SETLK, F_WRLCK)) {
        return false;
    }
    struct stat status;
    const bool is_removed = lstat(path, &status) == 0 &&
                            time(NULL) - status.st_mtime > SHORTEST_STAY_S && remove(path) == 0;
    lock_path(held, path, F_OFD_SETLK, F_UNLCK);
    return is_removed;
}

typedef struct cached_file {
    char *path;
    time_t used;
    double bytes;
} cached_file;

static int oldest_first(const void *left, const void *right) {
    const time_t a = ((const cached_file *)left)->used, b = ((const cached_file *)right)->used;
    return (a > b) - (a < b);
}

void rb_shrink_cache(void) {
    double excess = -limit_bytes();
    const int held = open_lock("held"); /* anew, so that this run's own locks count too */
    struct {
        cached_file *items;
        size_t count;
    } files = {0};
    FTS *tree = fts_open((char *const[]){(char *)rb_cache_folder(), NULL},
                         FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
    for (const FTSENT *node; tree && (node = fts_read(tree));) {
        const char *name = node->fts_name;
        if (node->fts_level == 0 || strcmp(name, "held") == 0 || strcmp(name, "lock") == 0) {
            continue;
        }
        if (node->fts_info == FTS_DP || strncmp(name, PRIVATE, strlen(PRIVATE)) == 0) {
            remove_unless_held(held, node->fts_path); /* a folder only if it is empty */
        } else if (node->fts_info == FTS_F || node->fts_info == FTS_SL) {
            const double bytes = fmax((double)node->fts_statp->st_size, 4096);
            RB_APPEND(&files, (cached_file){rb_format("%s", node->fts_path),
                                            node->fts_statp->st_mtime, bytes});
            excess += bytes;
        }
    }
    if (tree) {
        fts_close(tree);
    }
    if (files.count) {
        qsort(files.items, files.count, sizeof *files.items, oldest_first);
    }
    for (size_t i = 0; i < files.count; i++) {
        if (excess > 0 && remove_unless_held(held, files.items[i].path)) {
            excess -= files.items[i].bytes;
        }
        free(files.items[i].path);
    }
    free(files.items);
    close(held);
}

/* The lock only saves work, so a file system that has no locks does without. */
int rb_lock_cache(void) {
    const int lock = open_lock("lock");
    if (flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        rb_notice("waiting for another run, which is compiling into %s", rb_cache_folder());
        flock(lock, LOCK_EX);
    }
    return lock;
}
