/* Tracing slows a process's launches, so it has workers of its own, after the timed ones. */
#include "explain/tracing.h"

#include "cases/problems.h"
#include "check/contexts.h"
#include "registry/instances.h"
#include "registry/isolation.h"
#include "support/float_state.h"
#include "support/median.h"

#include <stdlib.h>

enum { MOST_CALLS = 7 };
static const double budget_us = 1e5;

typedef struct tracer {
    const rb_sweep *sweep;
    const rb_subjects *subjects;
    size_t worker;
} tracer;

/* One launch, or else why there is none. */
typedef struct news {
    size_t subject;
    rb_launch_record launch;
    rb_error failure;
} news;

static const rb_sweep_case *case_of(const tracer *self, size_t subject) {
    return &self->sweep->cases.items[self->subjects->items[subject].number];
}

static bool is_due(const tracer *self, size_t subject) {
    const rb_subject *one = &self->subjects->items[subject];
    return case_of(self, subject)->entry->worker == self->worker && !one->launches.count &&
           !*one->untraced.message;
}

static const char *call(void *context) {
    rb_trial *trial = context;
    rb_use_strategy_floats();
    const char *failure = rb_trial_enqueue(trial, 0, rb_stage_outputs(trial->stage, 0));
    rb_use_driver_floats();
    return failure;
}

static int by_start(const void *a, const void *b) {
    const uint64_t first = ((const rb_activity *)a)->start_ns;
    const uint64_t second = ((const rb_activity *)b)->start_ns;
    return (first > second) - (first < second);
}

/* An overlapped launch starts early and waits, and that wait is not its own time. */
static void order_without_overlap(rb_activities *activities) {
    qsort(activities->items, activities->count, sizeof *activities->items, by_start);
    uint64_t busy_until = 0;
    for (size_t i = 0; i < activities->count; i++) {
        rb_activity *one = &activities->items[i];
        one->start_ns = one->start_ns > busy_until ? one->start_ns : busy_until;
        busy_until = one->end_ns = one->end_ns > one->start_ns ? one->end_ns : one->start_ns;
    }
}

/* The last call's launches, each with its median time over the calls that made as many. */
static void send_launches(size_t subject, const rb_activities *calls, size_t count) {
    const rb_activities *last = &calls[count - 1];
    for (size_t i = 0; i < last->count; i++) {
        double times_us[MOST_CALLS];
        size_t alike = 0;
        for (const rb_activities *one = calls; one <= last; one++) {
            if (one->count == last->count) {
                times_us[alike++] = (double)(one->items[i].end_ns - one->items[i].start_ns) / 1e3;
            }
        }
        const news launch = {subject, .launch = {last->items[i], rb_median(times_us, alike)}};
        rb_worker_send(&launch, sizeof launch);
    }
}

static void find_spills(rb_trial *trial, rb_activities *activities) {
    void *graph = rb_trial_record(trial, call, trial);
    if (graph) {
        trial->stage->device->find_spills(graph, activities);
        trial->stage->device->discard(graph);
    }
}

static const char *trace_subject(const tracer *self, size_t subject, rb_stage *stage) {
    const rb_sweep_case *one = case_of(self, subject);
    rb_trial trial;
    rb_worker_enter(&subject, sizeof subject);
    const char *failure = rb_trial_open(&trial, stage, rb_strategy_for(one->entry, &stage->problem),
                                        one->launch, RB_POISON);
    if (failure) {
        return failure;
    }
    rb_trial_call(&trial); /* the first call loads the code */
    rb_activities calls[MOST_CALLS] = {0};
    size_t count = 0;
    do {
        rb_worker_enter(&subject, sizeof subject);
        stage->device->reclaim_cache(stage->input.start, stage->copy_stride);
        stage->device->evict(RB_EVICT_BY_READING);
        failure = stage->device->trace(call, &trial, &calls[count]);
        if (!failure && !calls[count].count) {
            failure = "it launched nothing";
        }
        if (!failure) {
            order_without_overlap(&calls[count]);
        }
        count++;
    } while (!failure && count < MOST_CALLS &&
             (double)count * self->subjects->items[subject].time_us < budget_us);
    if (!failure) {
        find_spills(&trial, &calls[count - 1]);
        send_launches(subject, calls, count);
    }
    for (size_t i = 0; i < count; i++) {
        free(calls[i].items);
    }
    return failure;
}

static void work(void *context) {
    const tracer *self = context;
    const rb_request *request = self->sweep->request;
    const rb_sweep_input *input = self->sweep->inputs.items;
    rb_load_for_worker(&request->registry, self->worker);
    rb_stage stage = rb_open_stage(&request->target);
    rb_problem problem = input->problem;
    rb_row_storage rows = {0};
    rb_worker_leave();
    rb_generate_rows(&problem, input->segment, &input->keys, &rows);
    if (!rb_stage_problem(&stage, &problem, 1)) {
        rb_fail(RB_EXIT_MACHINE, "the input no longer fits on the device");
    }
    rb_warm_up(stage.device);
    for (size_t subject = 0; subject < self->subjects->count; subject++) {
        const char *failure = is_due(self, subject) ? trace_subject(self, subject, &stage) : NULL;
        if (failure) {
            news untraced = {.subject = subject};
            rb_error_set(&untraced.failure, "%s", failure);
            rb_worker_send(&untraced, sizeof untraced);
        }
    }
    rb_close_contexts(stage.device);
    rb_stage_free(&stage);
    rb_free_rows(&rows);
}

static void receive(void *context, const void *message) {
    const news *got = message;
    rb_subject *subject = &((tracer *)context)->subjects->items[got->subject];
    subject->untraced = got->failure;
    if (!*got->failure.message) {
        RB_APPEND(&subject->launches, got->launch);
    }
}

void rb_trace_subjects(const rb_sweep *sweep, const rb_subjects *subjects) {
    tracer self = {.sweep = sweep, .subjects = subjects};
    const rb_supervision supervision = {.work = work,
                                        .receive = receive,
                                        .context = &self,
                                        .timeout_s = sweep->request->given.timeout_s};
    for (size_t subject = 0; subject < subjects->count; subject++) {
        self.worker = case_of(&self, subject)->entry->worker;
        if (is_due(&self, subject)) {
            const rb_worker_end end = rb_supervise(&supervision);
            /* If the worker got further, the subject that ended it gets a worker next. */
            if (is_due(&self, subject)) {
                rb_error_set(&subjects->items[subject].untraced, "its trace failed: %s",
                             end.cause.message);
            }
        }
    }
}
