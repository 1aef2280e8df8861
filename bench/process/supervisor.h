/* Runs work in a fresh process, which contains a crash, a hang or a poisoned CUDA context. The
 * worker is a fork, so the supervisor itself must never start CUDA or an OpenMP team. */
#pragma once

#include "support/error.h"

#include <stddef.h>

enum { RB_MAX_MESSAGE = 3072 };

typedef struct rb_supervision {
    void (*work)(void *context);                         /* in the worker */
    void (*receive)(void *context, const void *message); /* in the supervisor */
    void (*tick)(void *context);                         /* optional; several times a second */
    void *context;
    double timeout_s;
} rb_supervision;

typedef enum rb_ending { RB_FINISHED, RB_DIED, RB_TIMED_OUT, RB_INTERRUPTED } rb_ending;

typedef struct rb_worker_end {
    rb_ending ending;
    rb_exit status; /* for a death that was no strategy's */
    rb_error cause;
    bool gave_cause; /* the worker ended itself, through rb_fail() */
    bool in_strategy, has_place;
    double allowance_s;                               /* beyond the timeout */
    _Alignas(16) unsigned char place[RB_MAX_MESSAGE]; /* as last given to rb_worker_enter() */
} rb_worker_end;

rb_worker_end rb_supervise(const rb_supervision *supervision);

/* From now on Ctrl-C and SIGTERM end only the worker, so that results can be saved. Afterwards,
 * rb_finish_interruption() lets a signal that came take its usual course. */
void rb_defer_interruption(void);
void rb_finish_interruption(void);

/* In the worker. Between enter and leave the timeout runs, and a death is the strategy's. A
 * place of no bytes is for code that belongs to no case. */
void rb_worker_send(const void *message, size_t size);
void rb_worker_enter(const void *place, size_t size);
void rb_worker_leave(void);
/* Adds to the timeout until the next enter, for several calls with no word between them. */
void rb_worker_allow(double seconds);
void rb_worker_allow_timeouts(int count);
/* Enters the last place again. */
void rb_worker_resume(void);
