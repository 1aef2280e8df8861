#include "support/program.h"

#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t group, group_owner;

/* A process that SIGKILL ends can pass nothing on, so the group's leader waits for that. */
static _Noreturn void lead_group(void) {
    sigset_t signals;
    sigfillset(&signals);
    sigprocmask(SIG_SETMASK, &signals, NULL);
    setpgid(0, 0);
    for (int file = 0; file < 1024; file++) {
        close(file); /* or their locks and pipes would stay open */
    }
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    while (getppid() == group_owner && sigwaitinfo(&signals, NULL) < 0) {
    }
    kill(0, SIGTERM);
    _exit(0);
}

static void end_group(void) {
    if (getpid() == group_owner) {
        kill(group, SIGKILL);
        kill(-group, SIGTERM);
        waitpid(group, NULL, 0);
    }
}

pid_t rb_program_group(void) {
    if (!group) {
        group_owner = getpid();
        group = fork();
        if (group < 0) {
            rb_fail(RB_EXIT_MACHINE, "can't start a process: %s", strerror(errno));
        }
        if (group == 0) {
            lead_group();
        }
        setpgid(group, group);
        atexit(end_group);
    }
    return group;
}

pid_t rb_program_start_into(const char *const *argv, const char *folder, int output, int errors) {
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    posix_spawnattr_setpgroup(&attributes, rb_program_group());
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
    if (folder) {
        posix_spawn_file_actions_addchdir_np(&actions, folder);
    }
    pid_t program = -1;
    const int cause =
        posix_spawnp(&program, argv[0], &actions, &attributes, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    errno = cause;
    return cause ? -1 : program;
}

pid_t rb_program_start(const char *const *argv, const char *folder) {
    return rb_program_start_into(argv, folder, STDERR_FILENO, STDERR_FILENO);
}

int rb_capture_open(void) {
    const int capture = memfd_create("output", MFD_CLOEXEC);
    if (capture < 0) {
        rb_fail(RB_EXIT_MACHINE, "can't keep a program's output: %s", strerror(errno));
    }
    return capture;
}

char *rb_capture_read(int capture) {
    const off_t size = lseek(capture, 0, SEEK_END);
    char *text = rb_allocate((size_t)size + 1, 1);
    if (size < 0 || pread(capture, text, (size_t)size, 0) != size) {
        rb_fail(RB_EXIT_MACHINE, "can't read a program's output: %s", strerror(errno));
    }
    close(capture);
    return text;
}

char *rb_program_output(const char *const *argv, const char *folder) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return NULL;
    }
    const pid_t program = rb_program_start_into(argv, folder, ends[1], ends[1]);
    const int cause = errno;
    close(ends[1]);
    struct {
        char *items;
        size_t count;
    } text = {0};
    char piece[4096];
    for (ssize_t got = 0; (got = read(ends[0], piece, sizeof piece)) > 0;) {
        for (ssize_t i = 0; i < got; i++) {
            RB_APPEND(&text, piece[i]);
        }
    }
    close(ends[0]);
    if (program >= 0) {
        rb_program_wait(program);
        RB_APPEND(&text, '\0');
    }
    errno = cause;
    return text.items;
}

static pid_t wait_for(pid_t program, int *status) {
    int how = 0;
    pid_t ended = waitpid(program, &how, 0);
    while (ended < 0 && errno == EINTR) {
        ended = waitpid(program, &how, 0);
    }
    *status = WIFSIGNALED(how) ? 128 + WTERMSIG(how) : WEXITSTATUS(how);
    *status = ended < 0 ? 127 : *status;
    return ended;
}

int rb_program_wait(pid_t program) {
    int status = 0;
    wait_for(program, &status);
    return status;
}

pid_t rb_program_wait_any(int *status) {
    return wait_for(-1, status);
}
