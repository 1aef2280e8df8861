#include "measure/timer.h"

#include "support/float_state.h"

/* A difference of two times can come out at nothing, or less. */
static const double least_time_us = 0.001;

/* With many results, room for each call would turn writes to the cache into writes to memory. */
static bool has_own_outputs(const rb_timer *self) {
    return self->calls > 1 && rb_has_few_outputs(&self->trial->stage->problem);
}

static const char *enqueue_calls(void *context) {
    rb_timer *self = context;
    const char *failure = NULL;
    for (int64_t call = 0, copy = 0; call < self->calls && !failure; call++) {
        failure = rb_trial_enqueue(self->trial, copy, self->outputs[call]);
        if (rb_has_returned(&self->trial->returned)) {
            self->returned[call] = self->trial->returned;
        }
        copy = copy + 1 < self->copies ? copy + 1 : 0;
    }
    return failure;
}

void rb_record_batch(rb_timer *self) {
    for (int64_t call = 0; call < self->calls; call++) {
        self->outputs[call] =
            rb_stage_outputs(self->trial->stage, has_own_outputs(self) ? call : 0);
    }
    self->graph = rb_trial_record(self->trial, enqueue_calls, self);
    self->holds = self->graph != NULL;
}

static void run_calls(rb_timer *self, void *graph) {
    if (graph) {
        self->device->replay(graph);
    } else {
        rb_must_succeed(enqueue_calls(self));
    }
}

void rb_run_untimed(rb_timer *self) {
    rb_use_strategy_floats();
    run_calls(self, self->graph);
    rb_use_driver_floats();
}

static uint8_t other_edit(const rb_timer *self, uint8_t than) {
    return (uint8_t)((than + rb_random_next(&self->watch->random) % (RB_EDITS - 1)) % RB_EDITS + 1);
}

static void rewrite_input(const rb_timer *self) {
    const rb_stage *stage = self->trial->stage;
    self->device->rewrite(stage->input.start, rb_aligned(stage->inputs.required_end));
}

static void reclaim_cache(const rb_timer *self) {
    const rb_stage *stage = self->trial->stage;
    if (self->eviction != RB_KEEP_CACHE) {
        self->device->reclaim_cache(stage->input.start, (size_t)self->copies * stage->copy_stride);
    }
}

/* Comes after the hold, so that work which runs ahead on another stream reads the old input. */
static void prepare_sample(rb_timer *self) {
    for (int64_t call = 0; call < self->calls; call++) {
        self->edits[call] = call < self->copies ? other_edit(self, self->edits[call])
                                                : self->edits[call - self->copies];
    }
    rb_watch_edit(self->watch, 0, self->copies, self->edits);
    if (!rb_has_few_outputs(&self->trial->stage->problem)) {
        rb_poison_checked_outputs(self->watch);
    } else if (self->calls == 1) {
        rb_poison_output(self->trial->stage);
    }
    self->device->evict(self->eviction);
    if (has_own_outputs(self)) {
        /* After the eviction, so that they are in the cache, as one shared output would be. */
        rb_poison_outputs(self->trial->stage, self->calls);
    }
    if (self->rewrites) {
        rewrite_input(self);
    }
}

/* Returns how many it logged: of calls that share their output, only the last leaves results. */
static int64_t log_calls(const rb_timer *self) {
    const bool logs_all = has_own_outputs(self) && !rb_share_memory(self->returned, self->calls);
    const int64_t calls = logs_all ? self->calls : 1;
    for (int64_t call = 0; call < calls; call++) {
        rb_collect_checked_outputs(self->watch, &self->returned[self->calls - calls + call],
                                   self->outputs[call]);
    }
    rb_log_calls(self->watch, 0, calls);
    return calls;
}

static void judge_last(rb_timer *self, int64_t calls) {
    if (!(self->trial->strategy->flags & RB_YARDSTICK)) {
        const rb_verdict verdict =
            rb_judge_log(self->watch, self->trial, calls, self->edits + self->calls - calls);
        self->worst = rb_is_worse(&verdict, &self->worst) ? verdict : self->worst;
    }
}

double rb_time_on_device(rb_timer *self) {
    const rb_device *device = self->device;
    double time_us = NAN;
    int64_t logged = 0;
    for (int attempt = 0; isnan(time_us); attempt++) {
        /* Once may be a stalled host. Twice is a strategy that waits without saying so. */
        self->holds &= attempt < 2;
        reclaim_cache(self);
        if (self->holds) {
            device->hold();
        }
        prepare_sample(self);
        rb_use_strategy_floats();
        device->start_timer();
        run_calls(self, self->graph);
        device->stop_timer();
        logged = log_calls(self);
        rb_use_driver_floats();
        time_us = device->read_timer();
    }
    judge_last(self, logged);
    return time_us / (double)self->calls;
}

double rb_time_on_host(rb_timer *self) {
    const rb_device *device = self->device;
    const rb_stage *stage = self->trial->stage;
    reclaim_cache(self);
    prepare_sample(self);
    device->wait();
    rb_use_strategy_floats();
    const double start = device->host_seconds();
    run_calls(self, self->graph);
    rb_download_results(stage, &self->returned[0]);
    const double end = device->host_seconds();
    log_calls(self);
    rb_use_driver_floats();
    judge_last(self, 1);
    return (end - start) * 1e6;
}

static const char *enqueue_links(const rb_timer *self, bool with_calls) {
    const char *failure = NULL;
    for (int64_t call = 0; call < self->calls && !failure; call++) {
        rb_watch_edit(self->watch, 0, 1, &self->edits[call]);
        rewrite_input(self);
        if (with_calls) {
            failure = rb_trial_enqueue(self->trial, 0, rb_stage_outputs(self->trial->stage, 0));
        }
        rb_collect_checked_outputs(self->watch, &self->trial->returned, self->outputs[0]);
        rb_log_calls(self->watch, call, 1);
    }
    return failure;
}

static const char *enqueue_chain(void *context) {
    return enqueue_links(context, true);
}

static const char *enqueue_bare_chain(void *context) {
    return enqueue_links(context, false);
}

void rb_record_chain(rb_timer *self) {
    self->calls = self->calls < 2 ? 2 : self->calls; /* or every call would have one edit */
    for (int64_t call = 0; call < self->calls; call++) {
        self->edits[call] = other_edit(self, call ? self->edits[call - 1] : 0);
    }
    self->graph = rb_trial_record(self->trial, enqueue_chain, self);
    self->holds = self->graph != NULL;
    if (self->graph) {
        self->bare_graph = self->device->record(enqueue_bare_chain, self);
    } else {
        self->calls = 1;
    }
}

static double time_calls(rb_timer *self, void *graph) {
    const rb_device *device = self->device;
    double time_us = NAN;
    for (int attempt = 0; isnan(time_us); attempt++) {
        if (self->holds && attempt < 2) {
            device->hold();
        }
        device->start_timer();
        run_calls(self, graph);
        device->stop_timer();
        time_us = device->read_timer();
    }
    return time_us;
}

double rb_time_unchecked(rb_timer *self) {
    rb_use_strategy_floats();
    const double time_us = time_calls(self, self->graph);
    rb_use_driver_floats();
    return time_us / (double)self->calls;
}

double rb_time_in_chain(rb_timer *self) {
    if (!self->graph) {
        return rb_time_on_device(self);
    }
    rb_poison_checked_outputs(self->watch);
    const double bare_us = time_calls(self, self->bare_graph);
    const double whole_us = time_calls(self, self->graph);
    judge_last(self, self->calls);
    return fmax((whole_us - bare_us) / (double)self->calls, least_time_us);
}

void rb_timer_finish(rb_timer *self, bool repeats) {
    const uint8_t unedited[RB_MOST_CALLS] = {0};
    rb_watch_edit(self->watch, 0, self->copies, unedited);
    if (repeats || has_own_outputs(self)) {
        rb_poison_output(self->trial->stage); /* the other calls' outputs lay on its guard zone */
    }
    if (repeats) {
        rb_run_untimed(self);
        /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): there is at least one call */
        rb_trial_collect(self->trial, &self->returned[self->calls - 1]);
    }
    self->device->wait();
    if (self->graph) {
        self->device->discard(self->graph);
    }
    if (self->bare_graph) {
        self->device->discard(self->bare_graph);
    }
}
