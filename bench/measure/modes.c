#include "measure/modes.h"

#include "support/clock.h"
#include "support/median.h"
#include "support/memory.h"

const char *const rb_mode_names[RB_MODE_COUNT] = {"cold", "steady", "hot", "dirty", "host"};

/* Starting and stopping a batch costs about 4 µs, which the calls in it share. */
enum { MOST_CALLS = 128, LEAST_CALLS = 2 };
static const double batch_bytes = 2e9;
/* Slow calls make a batch long enough with fewer. */
static const double slow_call_s = 50e-6;
static const double longest_batch_s = 2e-3;

static const struct {
    rb_eviction eviction;
    bool is_batch;
} modes[RB_MODE_COUNT] = {
    [RB_COLD] = {RB_EVICT_BY_READING, false}, [RB_STEADY] = {RB_EVICT_BY_READING, true},
    [RB_HOT] = {RB_KEEP_CACHE, true},         [RB_DIRTY] = {RB_EVICT_BY_WRITING, false},
    [RB_HOST] = {RB_EVICT_BY_READING, false},
};

static double fastest_mhz;

typedef struct timer {
    rb_trial *trial;
    const rb_device *device;
    rb_mode mode;
    int64_t calls;
    bool hold, recorded;
} timer;

/* A function of the size alone, so that two runs time the same batch. */
static int64_t calls_for_size(const rb_problem *problem) {
    const double calls = batch_bytes / (double)(rb_traffic_bytes(problem) + 1);
    return (int64_t)fmin(fmax(calls, LEAST_CALLS), MOST_CALLS);
}

/* Each batch starts from an evicted cache, so small inputs get a copy for every call. Large ones
 * need only enough for the others to have pushed a copy out when its turn comes again. */
int64_t rb_steady_copies(const rb_problem *problem, const rb_device_info *info) {
    const int64_t bytes = problem->n * rb_element_bytes(problem) + 1;
    if (bytes > 32 * info->cache_bytes) {
        return 1;
    }
    const int64_t enough = 4 * info->cache_bytes / bytes + 2;
    return enough < calls_for_size(problem) ? enough : calls_for_size(problem);
}

void rb_warm_up(const rb_device *device) {
    double clocks[15];
    const double start = rb_seconds();
    while (rb_seconds() - start < 0.02) {
        device->evict(RB_EVICT_BY_READING);
        device->wait();
    }
    for (size_t i = 0; i < RB_COUNT(clocks); i++) {
        clocks[i] = device->clock_mhz();
    }
    fastest_mhz = rb_median(clocks, RB_COUNT(clocks));
}

static const char *enqueue_calls(void *context) {
    const timer *self = context;
    const int64_t copies = self->mode == RB_STEADY ? self->trial->stage->copies : 1;
    const char *failure = NULL;
    for (int64_t call = 0; call < self->calls && !failure; call++) {
        failure = rb_trial_enqueue(self->trial, call % copies);
    }
    return failure;
}

static double time_on_host(timer *self) {
    const rb_stage *stage = self->trial->stage;
    self->device->evict(modes[self->mode].eviction);
    self->device->wait();
    const double start = rb_seconds();
    rb_must_succeed(enqueue_calls(self));
    self->device->download(NULL, stage->output.start, stage->output.bytes);
    if (stage->index.bytes) {
        self->device->download(NULL, stage->index.start, stage->index.bytes);
    }
    return (rb_seconds() - start) * 1e6;
}

static double time_on_device(timer *self) {
    for (int attempt = 0;; attempt++) {
        self->device->evict(modes[self->mode].eviction);
        self->device->start_timer(self->hold);
        if (self->recorded) {
            self->device->replay();
        } else {
            rb_must_succeed(enqueue_calls(self));
        }
        const double time_us = self->device->stop_timer();
        if (!isnan(time_us)) {
            return time_us / (double)self->calls;
        }
        /* Once may be a stalled host. Twice is a strategy that waits without saying so. */
        self->hold = attempt == 0;
    }
}

static rb_sample take_sample(void *context) {
    timer *self = context;
    const double start = rb_seconds();
    const double time_us = self->mode == RB_HOST ? time_on_host(self) : time_on_device(self);
    const double clock_mhz = self->device->clock_mhz();
    return (rb_sample){time_us, clock_mhz, rb_seconds() - start};
}

rb_timing rb_time_trial(rb_trial *trial, rb_mode mode, double call_s, double budget_s) {
    const rb_device *device = trial->stage->device;
    const bool is_batch = modes[mode].is_batch;
    timer self = {.trial = trial,
                  .device = device,
                  .mode = mode,
                  .calls = is_batch ? calls_for_size(&trial->stage->problem) : 1,
                  .hold = !(trial->strategy->flags & RB_SYNCHRONOUS)};
    if (is_batch && (trial->strategy->flags & RB_YARDSTICK) && trial->plan.bytes_moved == 0) {
        self.calls = MOST_CALLS; /* an empty call has no size */
    }
    while (self.calls > 1 && call_s > slow_call_s &&
           (double)self.calls * call_s > longest_batch_s) {
        self.calls /= 2;
    }
    if (is_batch && self.hold && device->record) {
        self.recorded = device->record(enqueue_calls, &self);
        self.hold = self.recorded;
    }
    rb_poison_output(trial->stage);
    if (mode == RB_HOT && call_s < budget_s) {
        rb_must_succeed(rb_trial_enqueue(trial, 0));
        rb_poison_output(trial->stage);
    }
    const rb_sampling sampling = {.take = take_sample,
                                  .context = &self,
                                  .least_samples = is_batch ? 5 : 9,
                                  .precision = is_batch ? 0.002 : 0.01,
                                  .budget_s = budget_s,
                                  .rated_mhz = trial->stage->info->rated_mhz,
                                  .fastest_mhz = &fastest_mhz};
    rb_timing timing = rb_sample_until_tight(&sampling);
    timing.is_unhidden = device->record && !self.hold && mode != RB_HOST;
    return timing;
}
