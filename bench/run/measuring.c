#include "run/measuring.h"

#include "check/audit.h"
#include "process/supervisor.h"
#include "registry/instances.h"
#include "run/shortcuts.h"
#include "run/titles.h"
#include "support/float_state.h"

#include <stdio.h>
#include <stdlib.h>

/* A strategy whose call outlasts this many budgets runs in only its first launch shape. */
enum { ONE_SHAPE_ONLY = 4 };

/* A plug-in's audit takes a round's budget, but at least this many calls. Our own strategies, and
 * any that is too slow to matter, get one call on each kind of proof edit. */
enum { LEAST_AUDITED_CALLS = 12, BRIEF_AUDIT_CALLS = 2 };
/* A small budget or a busy machine must not excuse a plug-in. */
static const double slowest_audited_call_s = 0.1;

/* The row shows the first verdict with the worst fault, and the largest errors of any call. */
static void keep_worst(rb_outcome *outcome, const rb_verdict *verdict, const rb_trial *trial,
                       const char *context) {
    const rb_verdict other = outcome->judged ? outcome->worst : *verdict;
    if (!outcome->judged || verdict->fault > other.fault) {
        rb_record_verdict(outcome, verdict, &trial->stage->problem, context);
    }
    if (outcome->status != RB_WRONG) {
        outcome->worst.rel_error = fmax(verdict->rel_error, other.rel_error);
        outcome->worst.ulp_error = fmax(verdict->ulp_error, other.ulp_error);
        outcome->worst.roundings = fmax(verdict->roundings, other.roundings);
    }
}

/* Checks the results in place, and keeps the worst seen. False if they are wrong. */
static bool check(rb_worker *self, size_t number, rb_trial *trial, const char *context) {
    rb_outcome *outcome = rb_outcome_of(self, number);
    if (outcome->status == RB_LIMIT ||
        (outcome->judged && rb_same_as_judged(trial, &outcome->worst))) {
        return true;
    }
    /* The reference takes its own time, which is not the strategy's. */
    rb_worker_leave();
    rb_stage_answers(&self->stage);
    rb_enter_case(number);
    rb_verdict verdict = rb_judge(trial, false);
    outcome->repeatable =
        !outcome->judged || (outcome->repeatable && verdict.digest == outcome->worst.digest);
    if (!outcome->repeatable && (trial->strategy->flags & RB_DETERMINISTIC) &&
        rb_verdict_status(&verdict) != RB_WRONG) {
        verdict.fault = RB_NOT_DETERMINISTIC;
    }
    keep_worst(outcome, &verdict, trial, context);
    return outcome->status != RB_WRONG;
}

/* For a verdict on something other than the stage's results. False if it is `wrong`. */
static bool record(rb_outcome *outcome, rb_verdict verdict, const rb_trial *trial,
                   const char *context) {
    if (outcome->status != RB_LIMIT) {
        verdict.digest = outcome->worst.digest;
        keep_worst(outcome, &verdict, trial, context);
    }
    return outcome->status != RB_WRONG;
}

static rb_watch *planned(rb_worker *self, rb_watch *watch, bool *is_planned,
                         rb_edit_planner *planner) {
    if (!*is_planned) {
        rb_worker_leave();
        rb_watch_plan(watch, &self->stage, planner, rb_random_next(&self->shuffle));
        *is_planned = true;
    }
    return watch;
}

static void note_refusal(rb_outcome *outcome, const rb_trial *trial) {
    outcome->status = RB_SKIPPED;
    outcome->is_refused = true;
    snprintf(outcome->note, sizeof outcome->note, "does not launch: %s", trial->refusal);
}

/* The first call loads the code, and any call may be interrupted, so the quickest counts. */
static bool call_and_check(rb_worker *self, size_t number, rb_trial *trial) {
    rb_outcome *outcome = rb_outcome_of(self, number);
    if (trial->has_called && !check(self, number, trial, "in its first call: ")) {
        return false;
    }
    const double first_call_s = rb_trial_call(trial);
    if (trial->refusal) {
        note_refusal(outcome, trial);
        return false;
    }
    outcome->bytes -= rb_bytes_not_written(&trial->stage->problem, &trial->returned);
    bool right = check(self, number, trial, "");
    if (outcome->rounds > 0 || self->sweep->profile) {
        return right;
    }
    outcome->call_s = first_call_s;
    for (int call = 0; right && call < 3 && (call == 0 || outcome->call_s < 0.01); call++) {
        rb_enter_case(number);
        outcome->call_s = fmin(outcome->call_s, rb_trial_call(trial));
        right = check(self, number, trial, "on a repeated call: ");
    }
    return right;
}

static void note_plan(rb_outcome *outcome, const rb_trial *trial) {
    const rb_strategy *strategy = trial->strategy;
    rb_use_strategy_floats();
    const char *library = strategy->library ? strategy->library() : NULL;
    rb_use_driver_floats();
    snprintf(outcome->library, sizeof outcome->library, "%s", library ? library : "");
    outcome->has_own_precision = trial->stage->giving.own_precision.applies;
    outcome->used = trial->plan.launch;
    outcome->scratch_bytes = (int64_t)trial->plan.scratch_bytes;
    outcome->bytes = strategy->flags & RB_YARDSTICK ? trial->plan.bytes_moved
                                                    : rb_traffic_bytes(&trial->stage->problem);
}

/* The worst of the timed calls, and what a note says of where it was. */
typedef struct timed_call {
    rb_verdict verdict;
    char context[48];
} timed_call;

static bool time_modes(rb_worker *self, rb_trial *trial, rb_case_news *news, timed_call *worst) {
    static const char after[] = "after the timed calls: ";
    const rb_sweep *sweep = self->sweep;
    rb_outcome *outcome = rb_outcome_of(self, news->number);
    rb_watch *watch = planned(self, &self->timed, &self->has_timed_edits, rb_plan_light_edits);
    rb_watch_restart(watch);
    bool right = true;
    for (size_t i = 0; i < sweep->modes.count && right; i++) {
        const rb_mode mode = (rb_mode)sweep->modes.items[i];
        timed_call call;
        snprintf(call.context, sizeof call.context, "in a timed call (%s): ", rb_mode_names[mode]);
        rb_enter_case(news->number);
        trial->stage->device->mark(rb_mode_names[mode]);
        const rb_measurement measured =
            rb_time_trial(trial, watch, mode, outcome->call_s, sweep->budget_s / sweep->rounds);
        trial->stage->device->mark(NULL);
        news->timings[mode] = measured.timing;
        if (measured.timing.is_skipped) {
            snprintf(outcome->uncaptured, sizeof outcome->uncaptured, "no graph can capture it: %s",
                     trial->not_captured
                         ? trial->not_captured
                         : "it waits for the GPU, or leaves work on another stream");
        }
        outcome->repeatable &= watch->repeats;
        call.verdict = measured.verdict;
        *worst = rb_is_worse(&call.verdict, &worst->verdict) ? call : *worst;
        right = record(outcome, call.verdict, trial, call.context) &&
                (!measured.left_results || check(self, news->number, trial, after));
    }
    return record(outcome, rb_judge_damage(trial->stage), trial, after);
}

/* Which edits are timed depends on the clock. A strategy that repeats itself and comes near the
 * tolerance is given them all, so that its status is the same in every run. */
static bool try_every_edit(rb_worker *self, size_t number, rb_trial *trial) {
    rb_outcome *outcome = rb_outcome_of(self, number);
    if (outcome->status != RB_OK || !outcome->repeatable || outcome->has_own_precision ||
        4 * outcome->worst.roundings < RB_TOLERATED_ROUNDINGS ||
        outcome->call_s > slowest_audited_call_s) {
        return true;
    }
    rb_enter_case(number);
    rb_worker_allow(rb_audit_seconds(RB_EDITS, outcome->call_s));
    return record(outcome, rb_audit(trial, &self->timed, RB_EDITS, false), trial,
                  "on the data of a timed call: ");
}

static bool audit(rb_worker *self, size_t number, rb_trial *trial) {
    const rb_sweep *sweep = self->sweep;
    rb_outcome *outcome = rb_outcome_of(self, number);
    const bool is_ours = !rb_entry_is_plug_in(sweep->cases.items[number].entry);
    if (outcome->status == RB_LIMIT || !trial->stage->problem.operation->data ||
        (is_ours && outcome->rounds)) {
        return true;
    }
    const bool outlasts_budget = rb_outlasts_budget(sweep, outcome);
    const double affordable =
        fmin(sweep->budget_s / sweep->rounds / outcome->call_s, RB_MOST_CALLS);
    const bool is_brief = is_ours || (outlasts_budget && outcome->call_s > slowest_audited_call_s);
    const double calls = is_brief ? BRIEF_AUDIT_CALLS : fmax(affordable, LEAST_AUDITED_CALLS);
    rb_watch *watch = planned(self, &self->audited, &self->has_audited_edits, rb_plan_proof_edits);
    rb_enter_case(number);
    rb_worker_allow(rb_audit_seconds(calls, outcome->call_s));
    const rb_verdict verdict =
        rb_audit(trial, watch, (int64_t)calls, !(is_ours && outlasts_budget));
    if (verdict.fault != RB_NO_FAULT) {
        return record(outcome, verdict, trial,
                      "on data that changes between calls and can't round: ");
    }
    const double gain =
        is_brief || outcome->rounds ? 0 : rb_gain_from_kept_work(self, number, trial);
    if (gain > 0) {
        char context[80];
        snprintf(context, sizeof context, "%.3g times as fast on data that it has seen: ", gain);
        rb_verdict kept = rb_no_fault();
        kept.fault = RB_KEEPS_WORK;
        return record(outcome, kept, trial, context);
    }
    return true;
}

/* False if the strategy is `wrong`. The trial is of no more use. */
static bool time_and_check(rb_worker *self, rb_trial *trial, rb_case_news *news) {
    const size_t number = news->number;
    rb_outcome *outcome = rb_outcome_of(self, number);
    if (!call_and_check(self, number, trial)) {
        return false;
    }
    const double usual_roundings = outcome->worst.roundings;
    timed_call worst = {.verdict = rb_no_fault()};
    if (!time_modes(self, trial, news, &worst) || !try_every_edit(self, number, trial) ||
        !audit(self, number, trial)) {
        return false;
    }
    if (rb_is_worse_when_timed(self, number, trial, &worst.verdict, usual_roundings)) {
        worst.verdict.fault = RB_WORSE_WHEN_TIMED;
        return record(outcome, worst.verdict, trial, worst.context);
    }
    return true;
}

static void measure_case(rb_worker *self, size_t number, const char *input_title) {
    const rb_sweep *sweep = self->sweep;
    rb_sweep_case *one = &sweep->cases.items[number];
    if (!rb_case_is_due(sweep, one)) {
        return;
    }
    if (one->search != RB_FINALIST &&
        rb_outcome_of(self, one->lead)->call_s > ONE_SHAPE_ONLY * sweep->budget_s) {
        rb_skip_case(self, number,
                     "over the time budget: only its first launch shape ran (see --budget)");
        return;
    }
    rb_enter_case(number);
    rb_trial trial;
    const rb_strategy *strategy = rb_strategy_for(one->entry, &self->stage.problem);
    const char *declined =
        rb_trial_open_variant(&trial, &self->stage, strategy, one->launch, RB_POISON,
                              one->entry->has_siblings && !one->outcome.judged);
    if (trial.refusal) {
        note_refusal(&one->outcome, &trial);
        rb_send_outcome(self, number);
        return;
    }
    if (declined) {
        rb_skip_case(self, number, declined);
        return;
    }
    note_plan(&one->outcome, &trial);
    char *title = rb_launch_title(strategy, one->launch);
    char *range = rb_range_title(title, input_title);
    rb_case_news news = {.number = number};
    if (sweep->profile) {
        trial.range = range;
        call_and_check(self, number, &trial);
    } else {
        self->stage.device->mark(range);
        news.has_timings = time_and_check(self, &trial, &news);
        self->stage.device->mark(NULL);
    }
    free(range);
    free(title);
    one->outcome.rounds = sweep->round + 1;
    one->outcome.proved |= one->outcome.status == RB_LIMIT || sweep->profile;
    news.outcome = one->outcome;
    rb_worker_send(&news, sizeof news);
}

void rb_measure_input(rb_worker *self, const rb_sweep_input *input, const rb_problem *problem) {
    const rb_sweep *sweep = self->sweep;
    int64_t copies = 1;
    for (size_t i = 0; i < sweep->modes.count && !sweep->profile; i++) {
        if (sweep->modes.items[i] == RB_STEADY) {
            copies = rb_steady_copies(problem, self->stage.info);
        }
    }
    if (!rb_stage_or_skip(self, input, problem, copies)) {
        return;
    }
    self->has_timed_edits = self->has_audited_edits = false;
    const size_t count = input->end_case - input->first_case;
    size_t *order = rb_allocate(count, sizeof *order);
    for (size_t i = 0; i < count; i++) {
        const size_t other = sweep->profile ? i : rb_random_next(&self->shuffle) % (i + 1);
        order[i] = order[other];
        order[other] = input->first_case + i;
    }
    char *title = rb_input_title(input);
    for (size_t i = 0; i < count; i++) {
        const rb_sweep_case *one = &sweep->cases.items[order[i]];
        if (sweep->round == 0) {
            measure_case(self, one->lead, title); /* it shows whether the others are affordable */
        }
        measure_case(self, order[i], title);
    }
    free(title);
    free(order);
}
