#include "measure/modes.h"

#include "measure/timer.h"
#include "support/median.h"
#include "support/memory.h"

const char *const rb_mode_names[RB_MODE_COUNT] = {"cold",  "steady", "hot",
                                                  "dirty", "host",   "chained"};

/* Starting and stopping a batch costs about 4 µs, which the calls in it share. */
enum { LEAST_CALLS = 2 };
/* In a difference that cost cancels, and each call brings several kernels to record. */
enum { MOST_CHAINED_CALLS = 32 };
static const double batch_bytes = 2e9;
/* Slow calls make a batch long enough with fewer. */
static const double slow_call_s = 50e-6;
static const double longest_batch_s = 2e-3;

static const struct mode {
    double (*time)(rb_timer *timer);
    rb_eviction eviction;
    void (*record)(rb_timer *timer); /* NULL for single calls */
    bool rewrites;
} modes[RB_MODE_COUNT] = {
    [RB_COLD] = {rb_time_on_device, RB_EVICT_BY_READING},
    [RB_STEADY] = {rb_time_on_device, RB_EVICT_BY_READING, rb_record_batch},
    [RB_HOT] = {rb_time_on_device, RB_KEEP_CACHE, rb_record_batch},
    [RB_DIRTY] = {rb_time_on_device, RB_EVICT_BY_WRITING},
    [RB_HOST] = {rb_time_on_host, RB_EVICT_BY_READING},
    [RB_CHAINED] = {rb_time_in_chain, RB_KEEP_CACHE, rb_record_chain, .rewrites = true},
};

static double fastest_mhz;

typedef struct sampler {
    const struct mode *mode;
    rb_timer timer;
} sampler;

/* A function of the size alone, so that two runs time the same batch. */
static int64_t calls_for_size(const rb_problem *problem) {
    const double calls = batch_bytes / (double)(rb_traffic_bytes(problem) + 1);
    return (int64_t)fmin(fmax(calls, LEAST_CALLS), RB_MOST_CALLS);
}

/* Each batch starts from an evicted cache, so small inputs get a copy for every call. Large ones
 * need only enough for the others to have pushed a copy out when its turn comes again. */
int64_t rb_steady_copies(const rb_problem *problem, const rb_device_info *info) {
    const int64_t bytes = rb_bytes_read(problem) + 1;
    if (bytes > 32 * info->cache_bytes) {
        return 1;
    }
    const int64_t enough = 4 * info->cache_bytes / bytes + 2;
    return enough < calls_for_size(problem) ? enough : calls_for_size(problem);
}

void rb_warm_up(const rb_device *device) {
    double clocks[15];
    const double start = device->host_seconds();
    while (device->host_seconds() - start < 0.02) {
        device->evict(RB_EVICT_BY_READING);
        device->wait();
    }
    for (size_t i = 0; i < RB_COUNT(clocks); i++) {
        clocks[i] = device->clock_mhz();
    }
    fastest_mhz = rb_median(clocks, RB_COUNT(clocks));
}

static rb_sample take_sample(void *context) {
    sampler *self = context;
    const rb_device *device = self->timer.device;
    const double start = device->host_seconds();
    const double time_us = self->mode->time(&self->timer);
    const double clock_mhz = device->clock_mhz();
    return (rb_sample){time_us, clock_mhz, device->host_seconds() - start,
                       .is_last = rb_verdict_status(&self->timer.worst) == RB_WRONG};
}

static int64_t calls_in_sample(const rb_trial *trial, const struct mode *mode, double call_s) {
    if (!mode->record) {
        return 1;
    }
    /* An empty call has no size, though the kernel that writes its input has. */
    const bool is_empty = (trial->strategy->flags & RB_YARDSTICK) && trial->plan.bytes_moved == 0;
    int64_t calls =
        is_empty && !mode->rewrites ? RB_MOST_CALLS : calls_for_size(&trial->stage->problem);
    calls = mode->rewrites && calls > MOST_CHAINED_CALLS ? MOST_CHAINED_CALLS : calls;
    while (calls > 1 && call_s > slow_call_s && (double)calls * call_s > longest_batch_s) {
        calls /= 2;
    }
    return calls;
}

rb_measurement rb_time_trial(rb_trial *trial, rb_watch *watch, rb_mode mode, double call_s,
                             double budget_s) {
    const rb_stage *stage = trial->stage;
    sampler self = {.mode = &modes[mode]};
    rb_timer *timer = &self.timer;
    const int64_t calls = calls_in_sample(trial, self.mode, call_s);
    const int64_t copies = mode == RB_STEADY ? stage->copies : 1;
    *timer = (rb_timer){.trial = trial,
                        .watch = watch,
                        .device = stage->device,
                        .eviction = self.mode->eviction,
                        .rewrites = self.mode->rewrites,
                        .calls = calls,
                        .copies = copies < calls ? copies : calls,
                        .holds = !(trial->strategy->flags & RB_SYNCHRONOUS),
                        .outputs = {rb_stage_outputs(stage, 0)},
                        .worst = rb_no_fault()};
    if (self.mode->record) {
        self.mode->record(timer);
    }
    if (self.mode->record && !timer->graph && (trial->strategy->flags & RB_INTERPRETED)) {
        if (stage->device->record) {
            return (rb_measurement){.timing.is_skipped = true, .verdict = rb_no_fault()};
        }
        if (timer->calls > 1) {
            rb_run_untimed(timer); /* it wraps each buffer that it hasn't seen */
        }
    }
    if (mode == RB_HOT && call_s < budget_s) {
        rb_trial_call(trial);
    }
    rb_poison_output(stage);
    const bool is_batch = timer->calls > 1 || (self.mode->record && !self.mode->rewrites);
    const rb_sampling sampling = {.take = take_sample,
                                  .context = &self,
                                  .least_samples = is_batch ? 5 : 9,
                                  .precision = is_batch ? 0.002 : 0.01,
                                  .budget_s = budget_s,
                                  .rated_mhz = stage->info->rated_mhz,
                                  .fastest_mhz = &fastest_mhz};
    rb_measurement result = {.timing = rb_sample_until_tight(&sampling)};
    result.timing.is_unhidden = stage->device->record && !timer->holds && mode != RB_HOST;
    result.verdict = timer->worst;
    /* A chain's graph makes its own edits, so it can't run on the input as it was. */
    result.left_results =
        !rb_has_few_outputs(&stage->problem) && !timer->bare_graph && call_s < budget_s;
    rb_timer_finish(timer, result.left_results);
    return result;
}
