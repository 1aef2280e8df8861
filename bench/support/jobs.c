#include "support/jobs.h"

#include "support/memory.h"
#include "support/program.h"
#include "support/progress.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const double bytes_a_job = 0x1p31;

static double usable_memory(void) {
    const double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    char text[32] = "";
    FILE *file = fopen("/sys/fs/cgroup/memory.max", "re");
    const double limit = file && fgets(text, sizeof text, file) ? strtod(text, NULL) : 0;
    if (file) {
        fclose(file);
    }
    return limit > 0 && limit < bytes ? limit : bytes;
}

size_t rb_jobs_at_once(void) {
    cpu_set_t allowed;
    const long cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                           ? CPU_COUNT(&allowed)
                           : sysconf(_SC_NPROCESSORS_ONLN);
    const long fit = (long)(usable_memory() / bytes_a_job);
    return (size_t)(fit < 1 ? 1 : fit < cores ? fit : cores);
}

size_t rb_run_jobs(const rb_jobs *jobs) {
    const size_t at_once = rb_jobs_at_once();
    pid_t *programs = rb_keep(rb_allocate(jobs->count, sizeof *programs));
    rb_progress progress = rb_progress_start();
    size_t failed = jobs->count;
    size_t started = 0;
    size_t running = 0;
    for (;;) {
        for (; failed == jobs->count && started < jobs->count && running < at_once; started++) {
            programs[started] = jobs->start(jobs->context, started);
            running += programs[started] != 0;
        }
        if (running == 0) {
            return failed;
        }
        if (jobs->activity) {
            rb_progress_show(&progress, (double)(started - running) / (double)jobs->count,
                             jobs->activity);
        }
        int status = 0;
        const pid_t ended = rb_program_wait_any(&status);
        if (jobs->activity) {
            rb_progress_clear(&progress);
        }
        for (size_t job = 0; job < started; job++) {
            /* With nothing left to wait for, those still running count as failed. */
            if (programs[job] == 0 || (programs[job] != ended && ended > 0)) {
                continue;
            }
            programs[job] = 0;
            running--;
            failed = jobs->ended(jobs->context, job, status) ? failed : job;
        }
    }
}
