#include "process/supervisor.h"

#include "support/clock.h"
#include "support/output_file.h"
#include "support/program.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

typedef enum frame_kind { MESSAGE, ENTER, LEAVE, ALLOW, RESUME, FAILURE, DONE } frame_kind;

typedef struct frame {
    frame_kind kind;
    rb_exit status;
    size_t size;
    _Alignas(16) unsigned char payload[RB_MAX_MESSAGE];
} frame;

static const int interruptions[] = {SIGINT, SIGTERM, SIGHUP};
static struct sigaction usual[NSIG];
static volatile sig_atomic_t interrupted_by;
static int to_supervisor = -1;
static double worker_timeout_s;

static void send_frame(frame_kind kind, rb_exit status, const void *payload, size_t size) {
    frame sent = {.kind = kind, .status = status, .size = size};
    memcpy(sent.payload, payload, size);
    while (write(to_supervisor, &sent, offsetof(frame, payload) + size) < 0) {
        if (errno != EINTR) {
            _exit(RB_EXIT_MACHINE);
        }
    }
}

void rb_worker_send(const void *message, size_t size) {
    send_frame(MESSAGE, RB_EXIT_OK, message, size);
}

void rb_worker_enter(const void *place, size_t size) {
    send_frame(ENTER, RB_EXIT_OK, place, size);
}

void rb_worker_leave(void) {
    send_frame(LEAVE, RB_EXIT_OK, "", 0);
}

void rb_worker_allow(double seconds) {
    send_frame(ALLOW, RB_EXIT_OK, &seconds, sizeof seconds);
}

void rb_worker_allow_timeouts(int count) {
    rb_worker_allow(count * worker_timeout_s);
}

void rb_worker_resume(void) {
    send_frame(RESUME, RB_EXIT_OK, "", 0);
}

static _Noreturn void end_worker(rb_exit status, const char *last_words) {
    send_frame(status == RB_EXIT_OK ? DONE : FAILURE, status, last_words, strlen(last_words) + 1);
    fflush(stdout);
    _exit((int)status);
}

static _Noreturn void be_worker(const rb_supervision *supervision, int socket) {
    to_supervisor = socket;
    worker_timeout_s = supervision->timeout_s;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(STDERR_FILENO, STDOUT_FILENO); /* a plug-in's prints must not land in a piped CSV */
    rb_on_failure(end_worker);
    supervision->work(supervision->context);
    end_worker(RB_EXIT_OK, "");
}

static void note_interruption(int signal_number) {
    interrupted_by = signal_number;
}

void rb_defer_interruption(void) {
    const struct sigaction action = {.sa_handler = note_interruption, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < sizeof interruptions / sizeof *interruptions; i++) {
        sigaction(interruptions[i], &action, &usual[interruptions[i]]);
        if (interruptions[i] == SIGHUP && usual[SIGHUP].sa_handler == SIG_IGN) {
            sigaction(SIGHUP, &usual[SIGHUP], NULL); /* started under nohup */
        }
    }
}

void rb_finish_interruption(void) {
    if (interrupted_by) {
        fflush(NULL);
        rb_output_unlock();
        const sighandler_t handler = usual[interrupted_by].sa_handler;
        signal(interrupted_by, handler == SIG_IGN ? SIG_DFL : handler);
        raise(interrupted_by);
    }
}

/* Returns true when the worker has said its last. */
static bool take_frame(const rb_supervision *supervision, const frame *got, rb_worker_end *end) {
    switch (got->kind) {
    case MESSAGE: supervision->receive(supervision->context, got->payload); return false;
    case ENTER:
        memcpy(end->place, got->payload, sizeof end->place);
        end->in_strategy = true;
        end->has_place = got->size > 0;
        end->allowance_s = 0;
        return false;
    case LEAVE: end->in_strategy = false; return false;
    case ALLOW: memcpy(&end->allowance_s, got->payload, sizeof end->allowance_s); return false;
    case RESUME: end->in_strategy = true; return false;
    case FAILURE:
        end->status = got->status;
        end->gave_cause = true;
        rb_error_set(&end->cause, "%s", (const char *)got->payload);
        return true;
    default: end->ending = RB_FINISHED; return true;
    }
}

static void listen_to_worker(const rb_supervision *supervision, int socket, rb_worker_end *end) {
    double last_heard = rb_seconds();
    double last_tick = last_heard;
    while (!interrupted_by) {
        struct pollfd waiting = {.fd = socket, .events = POLLIN};
        if (poll(&waiting, 1, 100) > 0) {
            frame got = {0};
            if (read(socket, &got, sizeof got) <= 0 || take_frame(supervision, &got, end)) {
                return;
            }
            last_heard = rb_seconds();
        } else if (end->in_strategy &&
                   rb_seconds() - last_heard > supervision->timeout_s + end->allowance_s) {
            end->ending = RB_TIMED_OUT;
            rb_error_set(&end->cause, "no answer after %g s (see --timeout)",
                         supervision->timeout_s + end->allowance_s);
            return;
        }
        if (supervision->tick && rb_seconds() - last_tick >= 0.1) {
            last_tick = rb_seconds();
            supervision->tick(supervision->context);
        }
    }
    end->ending = RB_INTERRUPTED;
}

rb_worker_end rb_supervise(const rb_supervision *supervision) {
    int sockets[2];
    fflush(NULL); /* or both processes would write what is buffered */
    /* A plug-in may start compilers too. At a terminal it stays in the foreground, where a debugger
     * can read and Ctrl-C reaches them all. */
    const pid_t group = isatty(STDIN_FILENO) ? getpgrp() : rb_program_group();
    const bool connected = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) == 0;
    const pid_t worker = connected ? fork() : -1;
    if (worker < 0) {
        rb_fail(RB_EXIT_MACHINE, "can't start a worker process: %s", strerror(errno));
    }
    if (worker == 0) {
        setpgid(0, group);
        close(sockets[0]);
        be_worker(supervision, sockets[1]);
    }
    close(sockets[1]);
    rb_worker_end end = {.ending = RB_DIED, .status = RB_EXIT_MACHINE};
    listen_to_worker(supervision, sockets[0], &end);
    if (end.ending == RB_TIMED_OUT || end.ending == RB_INTERRUPTED) {
        kill(worker, SIGKILL);
    }
    int status = 0;
    waitpid(worker, &status, 0);
    close(sockets[0]);
    if (end.ending == RB_DIED && !*end.cause.message) {
        if (WIFSIGNALED(status)) {
            rb_error_set(&end.cause, "ended by a signal: %s", strsignal(WTERMSIG(status)));
        } else {
            rb_error_set(&end.cause, "exited with status %d", WEXITSTATUS(status));
        }
    }
    return end;
}
