#include "check/audit.h"

#include "support/float_state.h"

enum { DELAYED_CALLS = 4 };

typedef struct audit {
    rb_trial *trial;
    rb_watch *watch;
    int64_t calls, copies;
    uint8_t edits[RB_MOST_CALLS];
    bool delays;
} audit;

/* The output is not poisoned between calls, since a batch with many results shares it too. */
static const char *enqueue_calls(void *context) {
    const audit *self = context;
    const rb_stage *stage = self->trial->stage;
    const char *failure = NULL;
    for (int64_t call = 0; call < self->calls && !failure; call++) {
        /* An address comes twice running, and again after another. */
        const int64_t copy = call / 2 % self->copies;
        if (self->delays && call < DELAYED_CALLS) {
            /* The host gets ahead, so work on another stream starts too soon or ends too late. */
            stage->device->evict(RB_EVICT_BY_READING);
        }
        rb_watch_edit(self->watch, copy, 1, &self->edits[call]);
        failure = rb_trial_enqueue(self->trial, copy, rb_stage_outputs(stage, 0));
        rb_collect_checked_outputs(self->watch, &self->trial->returned, rb_stage_outputs(stage, 0));
        rb_log_calls(self->watch, call, 1);
    }
    return failure;
}

static void start_series(audit *self, int64_t first_edit) {
    for (int64_t call = 0; call < self->calls; call++) {
        self->edits[call] = (uint8_t)((first_edit + call) % RB_EDITS + 1);
    }
    rb_poison_output(self->trial->stage);
}

rb_verdict rb_audit(rb_trial *trial, rb_watch *watch, int64_t calls, bool in_graph) {
    const rb_stage *stage = trial->stage;
    const rb_device *device = stage->device;
    audit self = {.trial = trial,
                  .watch = watch,
                  .calls = calls < RB_MOST_CALLS ? calls : RB_MOST_CALLS,
                  .copies = stage->copies > 1 ? 2 : 1,
                  .delays = device->record != NULL};
    rb_watch_restart(watch);
    rb_stage_elements(stage, &watch->edits.problem, self.copies);
    start_series(&self, 0);
    rb_use_strategy_floats();
    rb_must_succeed(enqueue_calls(&self));
    rb_use_driver_floats();
    rb_verdict verdict = rb_judge_log(watch, trial, self.calls, self.edits);
    if (in_graph && verdict.fault == RB_NO_FAULT) {
        start_series(&self, self.calls);
        self.delays = false;
        void *graph = rb_trial_record(trial, enqueue_calls, &self);
        if (graph) {
            device->replay(graph);
            verdict = rb_judge_log(watch, trial, self.calls, self.edits);
            device->discard(graph);
        }
    }
    rb_stage_elements(stage, &stage->problem, self.copies);
    return verdict;
}
