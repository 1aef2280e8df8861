#include "support/paths.h"

#include "support/memory.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *rb_resource_path(const char *relative) {
    char *program = realpath("/proc/self/exe", NULL);
    if (!program) {
        rb_fail(RB_EXIT_MACHINE, "can't find the program's own folder: %s", strerror(errno));
    }
    char *folder = dirname(program);
    char *beside = rb_format("%s/share/reducebench", folder);
    const bool in_build_folder = access(beside, F_OK) == 0;
    char *path = rb_format("%s/%s", in_build_folder ? folder : dirname(folder), relative);
    free(beside);
    free(program);
    return path;
}

void rb_make_folder(const char *path) {
    /* The added "/." fails with ENOTDIR where the path names a file. */
    char *prefix = rb_format("%s/./", *path ? path : ".");
    for (char *slash = strchr(prefix + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(prefix, 0777) != 0 && errno != EEXIST) {
            const int cause = errno;
            free(prefix);
            rb_fail(rb_exit_for_errno(cause), "can't make the folder %s: %s", path,
                    strerror(cause));
        }
        *slash = '/';
    }
    free(prefix);
}

const char *rb_file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
