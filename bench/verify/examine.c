#include "verify/examine.h"

#include "check/audit.h"
#include "support/clock.h"
#include "sweep/instances.h"
#include "sweep/problems.h"
#include "sweep/supervisor.h"
#include "verify/patterns.h"

enum { USUAL_CALLS = 2, RANDOM_DATA_CALLS = 4, CHANGING_CALLS = 6, TRIES_FOR_A_RACE = 3 };
enum { AUDITED_CALLS = 16 };

rb_problem rb_attempt_problem(rb_examiner *examiner, const rb_attempt *attempt) {
    const rb_probe *probe = &attempt->probe;
    const rb_segment *segment = probe->segment.shape == RB_WHOLE ? NULL : &probe->segment;
    rb_problem problem =
        rb_make_problem(examiner->axes, attempt->task, attempt->type, probe->n, segment);
    problem.offset = probe->offset;
    rb_generate_rows(&problem, segment, &examiner->rows);
    return problem;
}

static bool same_input(const rb_attempt *a, const rb_attempt *b) {
    return a->group == b->group && a->pass == b->pass && a->probe.n == b->probe.n &&
           a->probe.offset == b->probe.offset && a->probe.pattern == b->probe.pattern &&
           a->probe.segment.name == b->probe.segment.name;
}

static bool stage(rb_examiner *examiner, const rb_attempt *attempt) {
    if (!examiner->is_staged || !same_input(&examiner->staged, attempt)) {
        rb_worker_leave();
        const rb_problem plain = rb_attempt_problem(examiner, attempt);
        const rb_problem problem = rb_apply_pattern(attempt->probe.pattern, &plain, attempt->pass);
        examiner->staged = *attempt;
        examiner->is_staged = rb_stage_problem(&examiner->stage, &problem, 1);
        if (examiner->is_staged) {
            rb_stage_answers(&examiner->stage);
        }
    }
    return examiner->is_staged;
}

static int calls_for(const rb_probe *probe) {
    if (probe->pattern == RB_PATTERN_CHANGING) {
        return CHANGING_CALLS;
    }
    if (probe->is_giant) {
        return 1;
    }
    /* Only data that rounds can show that the order of addition changes. */
    return probe->pattern < RB_DATA_COUNT ? RANDOM_DATA_CALLS : USUAL_CALLS;
}

static void audit(rb_examiner *examiner, const rb_attempt *attempt, rb_trial *trial,
                  rb_result *result) {
    rb_worker_leave();
    rb_watch_plan(&examiner->watch, &examiner->stage, rb_plan_proof_edits,
                  examiner->axes->given.seed);
    rb_worker_enter(attempt, sizeof *attempt);
    const rb_verdict verdict = rb_audit(trial, &examiner->watch, AUDITED_CALLS, true);
    if (verdict.fault != RB_NO_FAULT) {
        *result = (rb_result){RB_FAILED, verdict, .call = CHANGING_CALLS - 1, .in_audit = true};
    }
}

rb_result rb_examine(rb_examiner *examiner, const rb_attempt *attempt) {
    const rb_probe *probe = &attempt->probe;
    if (!stage(examiner, attempt)) {
        return (rb_result){.kind = RB_NO_ROOM};
    }
    const rb_strategy *strategy =
        rb_strategy_for(&examiner->axes->registry.items[attempt->entry], &examiner->stage.problem);
    rb_worker_enter(attempt, sizeof *attempt);
    /* Scratch that reads as NaN, and scratch that reads as a huge number, trip different bugs. */
    const int poison = probe->n % 2 ? 0xff : RB_POISON;
    rb_trial trial;
    if (rb_trial_open(&trial, &examiner->stage, strategy, probe->launch, poison)) {
        return (rb_result){.kind = RB_DECLINED};
    }
    rb_result result = {.kind = RB_PASSED, .call_s = INFINITY};
    for (; result.call < calls_for(probe); result.call++) {
        const bool changes = probe->pattern == RB_PATTERN_CHANGING && result.call > 0;
        if (changes) {
            rb_attempt next = *attempt;
            next.pass = result.call;
            stage(examiner, &next);
            rb_worker_enter(attempt, sizeof *attempt);
        }
        const uint64_t earlier = result.verdict.digest;
        result.call_s = fmin(result.call_s, rb_trial_call(&trial));
        result.verdict = rb_judge(&trial, true);
        if (rb_verdict_status(&result.verdict) != RB_WRONG && result.call > 0 && !changes &&
            (strategy->flags & RB_DETERMINISTIC) && result.verdict.digest != earlier) {
            result.verdict = rb_judge(&trial, false);
            result.verdict.fault = RB_NOT_DETERMINISTIC;
        }
        if (rb_verdict_status(&result.verdict) == RB_WRONG) {
            const rb_fault fault = result.verdict.fault;
            if (result.verdict.output < 0) {
                result.verdict = rb_judge(&trial, false); /* a brief verdict has no values */
            }
            result.verdict.fault = fault;
            result.kind = RB_FAILED;
            return result;
        }
    }
    const rb_stage *staged = &examiner->stage;
    if (probe->pattern == RB_PATTERN_CHANGING && !staged->bare && !staged->problem.user) {
        audit(examiner, attempt, &trial, &result);
    }
    return result;
}

/* Takes the candidate if it fails too. */
static bool adopt(rb_examiner *examiner, rb_attempt *attempt, rb_result *result,
                  rb_probe candidate) {
    rb_attempt next = *attempt;
    next.probe = candidate;
    const rb_problem problem = rb_attempt_problem(examiner, &next);
    const int64_t passes = rb_pattern_passes(candidate.pattern, &problem);
    examiner->is_staged = false; /* its generated rows have just been replaced */
    for (int try = 0; try < (candidate.is_giant ? 1 : TRIES_FOR_A_RACE); try++) {
        next.pass = (attempt->pass + try) % passes;
        const rb_result outcome = rb_examine(examiner, &next);
        if (outcome.kind == RB_FAILED) {
            *attempt = next;
            *result = outcome;
            return true;
        }
    }
    return false;
}

static void shrink_size(rb_examiner *examiner, rb_attempt *attempt, rb_result *result) {
    const double deadline = rb_seconds() + 1.5;
    int64_t passing = -1;
    while (attempt->probe.n - passing > 1 && rb_seconds() < deadline) {
        rb_probe smaller = attempt->probe;
        /* Small sizes one by one, then by halves. */
        smaller.n = passing < 8 ? passing + 1 : passing + (smaller.n - passing) / 2;
        if (!adopt(examiner, attempt, result, smaller)) {
            passing = smaller.n;
        }
    }
}

void rb_shrink(rb_examiner *examiner, rb_attempt *attempt, rb_result *result) {
    for (int part = 0; part < 4 && !attempt->probe.is_giant; part++) {
        rb_probe plainer = attempt->probe;
        plainer.offset = part == 0 ? 0 : plainer.offset;
        plainer.launch.items = part == 1 ? 0 : plainer.launch.items;
        plainer.launch.grid = part == 2 ? 0 : plainer.launch.grid;
        plainer.launch.block = part == 3 ? 0 : plainer.launch.block;
        adopt(examiner, attempt, result, plainer);
    }
    if (!examiner->axes->file && !attempt->probe.segment.listed) {
        shrink_size(examiner, attempt, result);
    }
    rb_attempt failing = *attempt;
    failing.pass = attempt->probe.pattern == RB_PATTERN_CHANGING ? result->call : attempt->pass;
    stage(examiner, &failing);
}
