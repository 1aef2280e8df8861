#include "verify/examine.h"

#include "check/audit.h"
#include "process/supervisor.h"
#include "registry/instances.h"
#include "verify/patterns.h"

#include <stdlib.h>

enum { USUAL_CALLS = 2, RANDOM_DATA_CALLS = 4, CHANGING_CALLS = 6 };
enum { AUDITED_CALLS = 16 };
/* A larger input gets half of those calls, and so does a formula. */
enum { LARGE = 1 << 18 };

void rb_examiner_open(rb_examiner *examiner, const rb_verification *verification) {
    *examiner = (rb_examiner){verification->request, rb_open_stage(&verification->request->target)};
    examiner->stage.bare = verification->bare;
}

void rb_examiner_free(rb_examiner *examiner) {
    rb_watch_free(&examiner->watch);
    rb_stage_free(&examiner->stage);
    rb_free_rows(&examiner->rows);
    free(examiner->elements.data);
}

rb_problem rb_case_problem(rb_examiner *examiner, const rb_verify_case *one) {
    const rb_verify_input *input = &one->input;
    const rb_segment *segment = input->segment.name ? &input->segment : NULL;
    rb_problem problem =
        rb_make_problem(examiner->request, one->operation, one->type, &input->shape, segment);
    problem.offset = input->offset;
    rb_generate_rows(&problem, segment, &input->shape.keys, &examiner->rows);
    examiner->is_staged = false; /* its generated rows may have been replaced */
    return problem;
}

int64_t rb_case_passes(rb_examiner *examiner, const rb_verify_case *one, bool quick) {
    rb_worker_leave();
    const rb_problem problem = rb_case_problem(examiner, one);
    return rb_pattern_passes(one->input.pattern, &problem, quick);
}

static bool same_input(const rb_verify_case *a, const rb_verify_case *b) {
    return a->group == b->group && a->pass == b->pass &&
           memcmp(&a->input.shape.tensor, &b->input.shape.tensor, sizeof(rb_tensor)) == 0 &&
           a->input.offset == b->input.offset && a->input.pattern == b->input.pattern &&
           a->input.segment.name == b->input.segment.name &&
           rb_is_same_key_source(a->input.shape.keys, b->input.shape.keys) &&
           a->input.shape.attributes == b->input.shape.attributes;
}

bool rb_stage_case(rb_examiner *examiner, const rb_verify_case *one) {
    if (!examiner->is_staged || !same_input(&examiner->staged, one)) {
        rb_worker_leave();
        const rb_problem plain = rb_case_problem(examiner, one);
        const rb_problem problem =
            rb_apply_pattern(one->input.pattern, &plain, &examiner->elements, one->pass);
        examiner->staged = *one;
        examiner->is_staged = rb_stage_problem(&examiner->stage, &problem, 1);
        if (examiner->is_staged) {
            rb_stage_answers(&examiner->stage);
        }
    }
    return examiner->is_staged;
}

static int calls_for(const rb_verify_case *one) {
    const rb_verify_input *input = &one->input;
    const int divisor = rb_input_size(input) > LARGE || one->operation->formula ? 2 : 1;
    if (input->pattern == RB_PATTERN_CHANGING) {
        return CHANGING_CALLS / divisor;
    }
    /* A formula's calls are costly, and every shape gets signed data. */
    if (rb_is_past_int32(input) || rb_pattern_has_needles(input->pattern) ||
        (one->operation->formula && input->pattern != RB_SIGNED)) {
        return 1;
    }
    /* Only data that rounds can show that the order of addition changes. */
    return (input->pattern < RB_DATA_COUNT ? RANDOM_DATA_CALLS : USUAL_CALLS) / divisor;
}

static bool can_audit(const rb_stage *stage) {
    return !stage->bare && stage->problem.operation->data && rb_can_edit(&stage->problem);
}

static void audit(rb_examiner *examiner, const rb_verify_case *one, rb_trial *trial,
                  rb_result *result) {
    rb_worker_leave();
    rb_watch_plan(&examiner->watch, &examiner->stage, rb_plan_proof_edits,
                  examiner->request->given.seed);
    rb_worker_enter(one, sizeof *one);
    rb_worker_allow(rb_audit_seconds(AUDITED_CALLS, result->call_s));
    const rb_verdict verdict = rb_audit(trial, &examiner->watch, AUDITED_CALLS, true);
    if (verdict.fault != RB_NO_FAULT) {
        *result = (rb_result){RB_FAILED, verdict, .call = result->call - 1, .in_audit = true};
    }
}

rb_result rb_examine(rb_examiner *examiner, const rb_verify_case *one) {
    const rb_verify_input *input = &one->input;
    if (!rb_stage_case(examiner, one)) {
        return (rb_result){.kind = RB_NO_ROOM};
    }
    const rb_entry *entry = &examiner->request->registry.items[one->entry];
    const rb_strategy *strategy = rb_strategy_for(entry, &examiner->stage.problem);
    rb_worker_enter(one, sizeof *one);
    /* Scratch that reads as NaN, and scratch that reads as a huge number, trip different bugs. */
    const int poison = rb_input_size(input) % 2 ? 0xff : RB_POISON;
    rb_trial trial;
    const char *declined = rb_trial_open_variant(&trial, &examiner->stage, strategy, input->launch,
                                                 poison, entry->has_siblings);
    if (declined) {
        return (rb_result){trial.refusal ? RB_REFUSED : RB_DECLINED, .reason = declined};
    }
    rb_result result = {.kind = RB_PASSED, .call_s = INFINITY};
    for (; result.call < calls_for(one); result.call++) {
        const bool changes = input->pattern == RB_PATTERN_CHANGING && result.call > 0;
        if (changes) {
            rb_verify_case next = *one;
            next.pass = result.call;
            rb_stage_case(examiner, &next);
            rb_worker_enter(one, sizeof *one);
        }
        const uint64_t earlier = result.verdict.digest;
        if (result.call > 0 || !trial.has_called) {
            result.call_s = fmin(result.call_s, rb_trial_call(&trial));
        }
        if (trial.refusal) {
            return (rb_result){RB_REFUSED, .reason = trial.refusal};
        }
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
    if (input->pattern == RB_PATTERN_CHANGING && can_audit(&examiner->stage)) {
        audit(examiner, one, &trial, &result);
    }
    return result;
}
