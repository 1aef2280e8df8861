#include "run/proving.h"

#include "check/proof.h"
#include "check/row_data.h"
#include "process/supervisor.h"
#include "registry/instances.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* A case's proof stops early once it has taken this many budgets. */
enum { PROOF_BUDGETS = 10 };
/* The rounding of a narrow result would hide a lost element in the usual passes. So such a case,
 * and any formula, has further ones ahead of them, which are numbered below 0: balanced rows, and
 * this many needles. */
enum { NEEDLE_PASSES = 2 };

static rb_problem pass_of(const rb_problem *problem, rb_array *storage, int64_t pass) {
    if (pass >= 0) {
        return rb_proof_problem(problem, pass);
    }
    return -pass <= NEEDLE_PASSES
               ? rb_needle_problem(problem, storage, -pass - 1)
               : rb_balanced_problem(problem, storage, -pass - 1 - NEEDLE_PASSES);
}

static bool awaits_proof(const rb_worker *self, size_t number) {
    return rb_case_awaits_proof(self->sweep, &self->sweep->cases.items[number]);
}

static void prove_case(rb_worker *self, size_t number, int64_t pass, int64_t passes) {
    const rb_sweep *sweep = self->sweep;
    rb_sweep_case *one = &sweep->cases.items[number];
    rb_outcome *outcome = &one->outcome;
    rb_enter_case(number);
    rb_trial trial;
    const rb_strategy *strategy = rb_strategy_for(one->entry, &self->stage.problem);
    const char *declined = rb_trial_open(&trial, &self->stage, strategy, one->launch, RB_POISON);
    if (declined) {
        /* Balanced rows have negatives, which the timed data may lack. */
        if (pass >= 0) {
            rb_skip_case(self, number, declined);
        }
        return;
    }
    rb_trial_call(&trial);
    const rb_verdict verdict = rb_judge(&trial, true);
    if (verdict.fault != RB_NO_FAULT) {
        rb_record_verdict(outcome, &verdict, &self->stage.problem, "on data that can't round: ");
    } else if (pass < 0) {
        return;
    } else if (pass + 1 == passes) {
        outcome->proved = true;
    } else if (rb_outlasts_budget(sweep, outcome) ||
               (double)(pass + 2) * outcome->call_s > PROOF_BUDGETS * sweep->budget_s) {
        const size_t used = strlen(outcome->note);
        snprintf(outcome->note + used, sizeof outcome->note - used,
                 "%sthe time budget allowed %" PRId64 " of the proof's %" PRId64 " passes",
                 used ? "; " : "", pass + 1, passes);
        outcome->proved = true;
    }
    if (!awaits_proof(self, number)) {
        rb_send_outcome(self, number);
    }
}

void rb_prove_input(rb_worker *self, const rb_sweep_input *input, const rb_problem *problem) {
    const int64_t passes = rb_proof_passes(problem);
    const int64_t first = problem->shape.n > 0 ? -NEEDLE_PASSES - rb_balanced_passes(problem) : 0;
    rb_array storage = {0};
    bool fits = true;
    for (int64_t pass = first; fits && (pass < passes || pass == 0); pass++) {
        bool staged = false;
        for (size_t number = input->first_case; number < input->end_case; number++) {
            if (!awaits_proof(self, number) ||
                (pass < 0 && !rb_outcome_of(self, number)->has_own_precision &&
                 !problem->operation->formula)) {
                continue;
            }
            if (passes == 0) {
                rb_outcome_of(self, number)->proved = true;
                rb_send_outcome(self, number);
                continue;
            }
            if (!staged) {
                rb_worker_leave();
                const rb_problem proof = pass_of(problem, &storage, pass);
                fits = rb_stage_or_skip(self, input, &proof, 1);
                if (!fits) {
                    break;
                }
                rb_stage_answers(&self->stage);
                staged = true;
            }
            prove_case(self, number, pass, passes);
        }
    }
    free(storage.data);
}
