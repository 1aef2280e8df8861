/* Runs compilers side by side. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* One for each core that this process may use, if each can have the memory that nvcc may take. */
size_t rb_jobs_at_once(void);

typedef struct rb_jobs {
    size_t count;
    pid_t (*start)(void *context, size_t job);            /* 0 if the job needs no program */
    bool (*ended)(void *context, size_t job, int status); /* returns whether to go on */
    void *context;
    const char *activity; /* for a progress bar; NULL for none */
} rb_jobs;

/* Starts them in order, and none after `ended` has refused one. Returns that one, or `count`,
 * once all have ended. No other child of the process may end meanwhile. */
size_t rb_run_jobs(const rb_jobs *jobs);
