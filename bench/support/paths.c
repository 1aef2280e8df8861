#include "support/paths.h"

#include "support/memory.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *program_path;

const char *rb_program_path(void) {
    if (!program_path) {
        program_path = rb_keep(realpath("/proc/self/exe", NULL));
    }
    if (!program_path) {
        rb_fail(RB_EXIT_MACHINE, "can't find the program's own folder: %s", strerror(errno));
    }
    return program_path;
}

void rb_set_program_path(const char *path) {
    program_path = path;
}

char *rb_resource_path(const char *relative) {
    char *program = rb_format("%s", rb_program_path());
    char *folder = dirname(program);
    char *beside = rb_format("%s/share/reducebench", folder);
    const bool in_build_folder = access(beside, F_OK) == 0;
    char *path = rb_format("%s/%s", in_build_folder ? folder : dirname(folder), relative);
    free(beside);
    free(program);
    return path;
}

const char *rb_driver_path(void) {
    return rb_keep(rb_resource_path("lib/reducebench/driver.so"));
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

bool rb_is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

const char *rb_file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *rb_read_text(const char *path) {
    FILE *file = fopen(path, "re");
    char *text = NULL;
    size_t size = 0;
    const bool has_text = file && getdelim(&text, &size, '\0', file) > 0;
    if (file) {
        fclose(file);
    }
    if (!has_text) {
        free(text);
    }
    return has_text ? text : rb_format("%s", "");
}
