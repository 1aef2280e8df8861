#include "sweep/cache.h"

#include "support/memory.h"
#include "support/paths.h"
#include "sweep/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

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

const char *rb_private_cache_path(void) {
    static size_t number;
    /* Machines that share a home folder may have the same process numbers. */
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    uint64_t own = (uint64_t)getpid();
    rb_hash_text(&own, host);
    return rb_keep(rb_format("%s/new-%016" PRIx64 "-%zu", rb_cache_folder(), own, number++));
}

void rb_keep_in_cache(const char *private_path, const char *path) {
    if (link(private_path, path) != 0 && errno != EEXIST) {
        rb_fail(RB_EXIT_MACHINE, "can't keep %s: %s", path, strerror(errno));
    }
}

/* The lock only saves work, so a file system that has no locks does without. */
int rb_lock_cache(void) {
    const char *path = rb_keep(rb_format("%s/lock", rb_cache_folder()));
    const int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock < 0) {
        rb_fail(RB_EXIT_MACHINE, "can't write in %s: %s; XDG_CACHE_HOME chooses another folder",
                rb_cache_folder(), strerror(errno));
    }
    if (flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        rb_notice("waiting for another run, which is compiling into %s", rb_cache_folder());
        flock(lock, LOCK_EX);
    }
    return lock;
}
