#include "support/output_file.h"

#include "support/memory.h"
#include "support/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct input_file {
    dev_t device;
    ino_t inode;
    const char *path;
} input_file;

static struct {
    input_file *items;
    size_t count;
} inputs;

void rb_protect_input(const char *path) {
    struct stat file;
    const bool found =
        (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &file) : stat(path, &file)) == 0;
    if (found && S_ISREG(file.st_mode)) {
        RB_APPEND(&inputs, (input_file){file.st_dev, file.st_ino, rb_keep(rb_format("%s", path))});
    }
}

/* The name under which this command reads the file, or NULL. */
static const char *name_as_input(const struct stat *file) {
    for (size_t i = 0; i < inputs.count; i++) {
        if (inputs.items[i].device == file->st_dev && inputs.items[i].inode == file->st_ino) {
            return inputs.items[i].path;
        }
    }
    return NULL;
}

void rb_refuse_if_input(const char *path) {
    struct stat file;
    if ((strcmp(path, "-") == 0 ? fstat(STDOUT_FILENO, &file) : stat(path, &file)) != 0) {
        return;
    }
    if (name_as_input(&file)) {
        rb_fail(RB_EXIT_USAGE, "won't write %s: that would replace %s, which this command reads",
                path, name_as_input(&file));
    }
    const char *const own[] = {rb_program_path(), rb_driver_path()};
    for (size_t i = 0; i < RB_COUNT(own); i++) {
        struct stat part;
        if (stat(own[i], &part) == 0 && part.st_dev == file.st_dev && part.st_ino == file.st_ino) {
            rb_fail(RB_EXIT_USAGE, "won't write %s: it is this program", path);
        }
    }
}

static _Noreturn void fail_to_write(const rb_output_file *file) {
    const int cause = errno;
    if (file->temporary) {
        unlink(file->temporary);
    }
    rb_fail(rb_exit_for_errno(cause), "can't write %s: %s", file->path, strerror(cause));
}

bool rb_output_is_replaceable(const char *path) {
    struct stat existing;
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0 || !*path) {
        return false;
    }
    return stat(path, &existing) != 0 || S_ISREG(existing.st_mode);
}

static FILE *open_beside_target(rb_output_file *file) {
    struct stat existing;
    const bool exists = stat(file->path, &existing) == 0;
    if (exists && access(file->path, W_OK) != 0) {
        return NULL;
    }
    file->target = exists ? realpath(file->path, NULL) : strdup(file->path);
    if (!file->target) {
        return NULL;
    }
    file->temporary = rb_format("%s.%d.part", file->target, (int)getpid());
    FILE *stream = fopen(file->temporary, "we");
    if (stream && exists) {
        (void)fchmod(fileno(stream), existing.st_mode & 0777);
    }
    return stream;
}

rb_output_file rb_output_open(const char *path) {
    rb_refuse_if_input(path);
    rb_output_file file = {.path = path};
    if (rb_output_is_replaceable(path)) {
        file.stream = open_beside_target(&file);
    } else {
        file.stream = strcmp(path, "-") == 0 ? stdout : fopen(path, "ae");
    }
    if (!file.stream) {
        fail_to_write(&file);
    }
    return file;
}

static void close_stream(const rb_output_file *file) {
    if (fflush(file->stream) != 0 || ferror(file->stream) ||
        (file->stream != stdout && fclose(file->stream) != 0)) {
        fail_to_write(file);
    }
}

static void finish(rb_output_file *file, bool keep) {
    if (file->temporary &&
        (keep ? rename(file->temporary, file->target) : unlink(file->temporary)) != 0) {
        fail_to_write(file);
    }
    free(file->target);
    free(file->temporary);
    *file = (rb_output_file){0};
}

void rb_output_commit(rb_output_file *file) {
    close_stream(file);
    finish(file, true);
}

void rb_output_abandon(rb_output_file *file) {
    close_stream(file);
    finish(file, false);
}

static char *kept_name(const char *target, int number) {
    return rb_format("%s.kept-%d", target, number);
}

char *rb_output_commit_keeping_old(rb_output_file *file) {
    struct stat existing;
    char *kept = NULL;
    close_stream(file);
    if (file->target && stat(file->target, &existing) == 0) {
        for (int number = 1; !kept || lstat(kept, &existing) == 0; number++) {
            free(kept);
            kept = kept_name(file->target, number);
        }
        if (rename(file->target, kept) != 0) {
            fail_to_write(file);
        }
    }
    finish(file, true);
    return kept;
}

void rb_output_commit_dropping_kept(rb_output_file *file) {
    if (!file->target) {
        rb_output_commit(file);
        return;
    }
    if (fflush(file->stream) != 0 || fsync(fileno(file->stream)) != 0) {
        fail_to_write(file);
    }
    char *target = rb_format("%s", file->target);
    rb_output_commit(file);
    bool found = true;
    for (int number = 1; found; number++) {
        struct stat old;
        char *kept = kept_name(target, number);
        found = lstat(kept, &old) == 0;
        if (found && S_ISREG(old.st_mode) && !name_as_input(&old)) {
            unlink(kept);
        }
        free(kept);
    }
    free(target);
}

static const char *lock_path;
static pid_t lock_owner;

void rb_output_unlock(void) {
    if (getpid() == lock_owner) {
        lock_owner = 0; /* or a second call could remove the next run's */
        unlink(lock_path);
    }
}

static void remove_lock_and_end(int signal_number) {
    rb_output_unlock();
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

/* The target itself can't bear the lock, as each save replaces it. A file system that has no locks
 * does without. */
static void claim(const rb_output_file *file) {
    const char *target = rb_keep(realpath(file->path, NULL));
    const char *path = rb_keep(rb_format("%s.running", target ? target : file->path));
    struct stat locked = {0};
    struct stat named = {0};
    do { /* again if its last holder removed it meanwhile */
        const int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (lock < 0 || fstat(lock, &locked) != 0) {
            fail_to_write(file);
        }
        if (fcntl(lock, F_SETLK, &(struct flock){.l_type = F_WRLCK}) != 0 &&
            (errno == EAGAIN || errno == EACCES)) {
            rb_fail(RB_EXIT_USAGE,
                    "another run is writing %s: give each its own -o, and join them with `merge`",
                    file->path);
        }
    } while (stat(path, &named) != 0 || named.st_ino != locked.st_ino);
    if (locked.st_size > 0) {
        return; /* a file of the user's by that name */
    }
    lock_path = path;
    lock_owner = getpid();
    atexit(rb_output_unlock);
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < RB_COUNT(endings); i++) {
        if (signal(endings[i], remove_lock_and_end) == SIG_IGN) {
            signal(endings[i], SIG_IGN);
        }
    }
}

void rb_output_try(const char *path) {
    struct stat existing;
    rb_refuse_if_input(path);
    if (strcmp(path, "-") == 0 || (stat(path, &existing) == 0 && S_ISFIFO(existing.st_mode))) {
        return; /* closing a pipe would end its reader */
    }
    if (rb_output_is_replaceable(path)) {
        claim(&(rb_output_file){.path = path});
    }
    rb_output_file file = rb_output_open(path);
    /* A device that is full refuses even a write of nothing. */
    if (write(fileno(file.stream), "\n", file.temporary ? 1 : 0) < 0) {
        fail_to_write(&file);
    }
    rb_output_abandon(&file);
}
