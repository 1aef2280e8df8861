#include "run/rounds.h"

#include "registry/isolation.h"
#include "run/worker.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_TIMEOUTS = 3 };

typedef struct supervisor {
    rb_sweep *sweep;
    const rb_observer *observer;
    int first_round, rounds;
    bool changed;
} supervisor;

static void work(void *context) {
    rb_sweep *sweep = ((supervisor *)context)->sweep;
    rb_load_for_worker(&sweep->request->registry, sweep->worker);
    rb_work_round(sweep);
}

static void receive(void *context, const void *message) {
    supervisor *self = context;
    const rb_case_news *news = message;
    rb_sweep_case *one = &self->sweep->cases.items[news->number];
    one->outcome = news->outcome;
    self->changed = true;
    if (news->has_timings && one->has_stale_times) {
        one->has_stale_times = false;
        for (int mode = 0; mode < RB_MODE_COUNT; mode++) {
            free(one->series[mode].items);
            one->series[mode] = (rb_series){0};
        }
    }
    for (size_t i = 0; news->has_timings && i < self->sweep->modes.count; i++) {
        const rb_timing *timing = &news->timings[self->sweep->modes.items[i]];
        rb_series *series = &one->series[self->sweep->modes.items[i]];
        if (timing->is_skipped) {
            series->is_skipped = true;
            continue;
        }
        series->lowest_mhz =
            series->count ? fmin(series->lowest_mhz, timing->clock_mhz) : timing->clock_mhz;
        series->samples += timing->samples;
        series->throttled += timing->throttled;
        series->is_throttled |= timing->is_throttled;
        series->is_unhidden |= timing->is_unhidden;
        RB_APPEND(series, timing->time_us);
    }
}

/* The first round counts double, as it has the proofs. */
static double share_done(const supervisor *self) {
    const rb_sweep *sweep = self->sweep;
    double all = 0;
    double done = 0;
    for (size_t i = 0; i < sweep->inputs.count; i++) {
        const rb_sweep_input *input = &sweep->inputs.items[i];
        for (size_t number = input->first_case; number < input->end_case; number++) {
            const rb_sweep_case *one = &sweep->cases.items[number];
            const int rounds = sweep->round - self->first_round + !rb_case_lacks_round(sweep, one);
            const double cost = one->is_paused ? 0 : rb_case_cost(input);
            all += cost * (self->rounds + 1);
            done += cost * (rounds + (rounds > 0));
        }
    }
    return all > 0 ? done / all : 1;
}

static void report_progress(void *context) {
    supervisor *self = context;
    char activity[48];
    snprintf(activity, sizeof activity, "round %d of %d",
             self->sweep->round - self->first_round + 1, self->rounds);
    self->observer->tick(self->observer->context, share_done(self), activity, self->changed);
    self->changed = false;
}

/* Each hang costs the whole timeout, so a strategy that keeps hanging gets no more turns. */
static void give_up_on_hangs(rb_sweep *sweep, const rb_entry *entry) {
    int timeouts = 0;
    for (size_t i = 0; i < sweep->cases.count; i++) {
        const rb_sweep_case *one = &sweep->cases.items[i];
        timeouts += one->entry == entry && one->outcome.status == RB_TIMEOUT;
    }
    for (size_t i = 0; i < sweep->cases.count && timeouts >= MOST_TIMEOUTS; i++) {
        rb_outcome *outcome = &sweep->cases.items[i].outcome;
        if (sweep->cases.items[i].entry == entry && rb_status_is_timed(outcome->status) &&
            !outcome->proved) {
            outcome->status = RB_SKIPPED;
            snprintf(outcome->note, sizeof outcome->note,
                     "over the time budget: the strategy has timed out %d times", timeouts);
        }
    }
}

/* The first case that the current worker has yet to measure or prove, or NULL. */
static rb_sweep_case *next_case(const rb_sweep *sweep) {
    for (size_t i = 0; i < sweep->inputs.count; i++) {
        const rb_sweep_input *input = &sweep->inputs.items[i];
        for (size_t number = input->first_case; number < input->end_case; number++) {
            rb_sweep_case *one = &sweep->cases.items[number];
            if (rb_case_is_due(sweep, one) || rb_case_awaits_proof(sweep, one)) {
                return one;
            }
        }
    }
    return NULL;
}

static void blame(supervisor *self, rb_sweep_case *one, rb_ending ending, const rb_error *cause) {
    if (rb_status_is_finding(one->outcome.status)) {
        return; /* what came first says more */
    }
    one->outcome.status = ending == RB_TIMED_OUT ? RB_TIMEOUT : RB_CRASHED;
    one->outcome.judged = false;
    snprintf(one->outcome.note, sizeof one->outcome.note, "%.255s", cause->message);
    give_up_on_hangs(self->sweep, one->entry);
    self->changed = true;
}

/* After a finding, a new process goes on from there. */
static rb_worker_end take_turn(supervisor *self, const rb_supervision *supervision) {
    rb_sweep *sweep = self->sweep;
    for (rb_sweep_case *first = next_case(sweep); first; first = next_case(sweep)) {
        const rb_worker_end end = rb_supervise(supervision);
        rb_error cause;
        if (!rb_blames_strategy(&end, sweep->worker, &cause)) {
            return end;
        }
        size_t number = 0;
        memcpy(&number, end.place, sizeof number);
        blame(self, end.has_place ? &sweep->cases.items[number] : first, end.ending, &cause);
    }
    return (rb_worker_end){.ending = RB_FINISHED};
}

rb_worker_end rb_run_rounds(rb_sweep *sweep, int count, const rb_observer *observer) {
    supervisor self = {sweep, observer, .first_round = sweep->round, .rounds = count};
    const rb_supervision supervision = {.work = work,
                                        .receive = receive,
                                        .tick = report_progress,
                                        .context = &self,
                                        .timeout_s = sweep->request->given.timeout_s +
                                                     sweep->budget_s / sweep->rounds};
    for (; sweep->round < self.first_round + count; sweep->round++) {
        for (sweep->worker = 0; sweep->worker <= sweep->request->registry.last_worker;
             sweep->worker++) {
            const rb_worker_end end = take_turn(&self, &supervision);
            if (end.ending != RB_FINISHED) {
                return end;
            }
        }
    }
    return (rb_worker_end){.ending = RB_FINISHED};
}
