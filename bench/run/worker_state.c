#include "run/worker_state.h"

#include "process/supervisor.h"

#include <stdio.h>

rb_outcome *rb_outcome_of(const rb_worker *self, size_t number) {
    return &self->sweep->cases.items[number].outcome;
}

void rb_enter_case(size_t number) {
    rb_worker_enter(&number, sizeof number);
}

void rb_send_outcome(const rb_worker *self, size_t number) {
    const rb_case_news news = {.number = number, .outcome = *rb_outcome_of(self, number)};
    rb_worker_send(&news, sizeof news);
}

void rb_skip_case(const rb_worker *self, size_t number, const char *reason) {
    rb_outcome *outcome = rb_outcome_of(self, number);
    outcome->status = RB_SKIPPED;
    snprintf(outcome->note, sizeof outcome->note, "%s", reason);
    rb_send_outcome(self, number);
}

void rb_record_verdict(rb_outcome *outcome, const rb_verdict *verdict, const rb_problem *problem,
                       const char *context) {
    outcome->worst = *verdict;
    outcome->judged = true;
    outcome->status = rb_verdict_status(verdict);
    if (outcome->status != RB_OK) {
        const int used = snprintf(outcome->note, sizeof outcome->note, "%s", context);
        rb_describe_verdict(verdict, problem, outcome->note + used,
                            sizeof outcome->note - (size_t)used);
    }
}

bool rb_stage_or_skip(rb_worker *self, const rb_sweep_input *input, const rb_problem *problem,
                      int64_t copies) {
    rb_worker_leave();
    if (problem && rb_stage_problem(&self->stage, problem, copies)) {
        return true;
    }
    for (size_t number = input->first_case; number < input->end_case; number++) {
        if (rb_case_is_own(self->sweep, &self->sweep->cases.items[number]) &&
            rb_status_is_timed(rb_outcome_of(self, number)->status)) {
            rb_skip_case(self, number,
                         "out of memory: the input and its answers don't fit on the device");
        }
    }
    return false;
}
