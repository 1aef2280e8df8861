#include "verify/confirm.h"

#include "check/contexts.h"
#include "process/supervisor.h"
#include "registry/isolation.h"
#include "verify/diagnose.h"
#include "verify/patterns.h"

typedef struct attempt {
    const rb_verification *verification;
    size_t worker;
    rb_verify_case one;
    rb_failure *failure;
} attempt;

/* As the printed command does it. */
static void work(void *context) {
    const attempt *self = context;
    rb_load_for_worker(&self->verification->request->registry, self->worker);
    rb_examiner examiner;
    rb_examiner_open(&examiner, self->verification);
    rb_verify_case one = self->one;
    const int64_t passes = rb_case_passes(&examiner, &one, false);
    for (one.pass = 0; one.pass < passes; one.pass++) {
        const rb_result result = rb_examine(&examiner, &one);
        if (result.kind == RB_FAILED) {
            rb_failure failure = rb_describe_failure(&examiner.stage, &one, &result);
            failure.fails_alone = true;
            /* Looking for the cause calls the strategy again, which may end the worker. */
            rb_worker_send(&failure, sizeof failure);
            failure.cause = rb_likely_cause(&examiner, &one, &result);
            rb_worker_send(&failure, sizeof failure);
            break;
        }
    }
    rb_worker_resume();
    rb_close_contexts(examiner.stage.device);
    rb_worker_leave();
    rb_examiner_free(&examiner);
}

static void receive(void *context, const void *message) {
    memcpy(((attempt *)context)->failure, message, sizeof(rb_failure));
}

bool rb_confirm_failure(const rb_verification *verification, rb_failure *failure) {
    const rb_request *request = verification->request;
    if (!failure->failing.operation || failure->fails_alone) {
        return true;
    }
    /* The last is for what is kept from one call to the next on the same shape. */
    rb_verify_case cases[] = {failure->shrunk, failure->failing, failure->failing};
    cases[2].input.pattern = RB_PATTERN_CHANGING;
    const bool is_wrong = failure->status == RB_WRONG;
    for (size_t i = !is_wrong; i < 2U + is_wrong && !failure->fails_alone; i++) {
        attempt self = {verification, request->registry.items[cases[i].entry].worker, cases[i],
                        failure};
        const rb_worker_end end =
            rb_supervise(&(rb_supervision){.work = work,
                                           .receive = receive,
                                           .context = &self,
                                           .timeout_s = request->given.timeout_s});
        if (end.ending == RB_INTERRUPTED) {
            return false;
        }
        rb_error cause;
        failure->fails_alone |= i == 1 && rb_blames_strategy(&end, self.worker, &cause);
    }
    if (!failure->fails_alone && is_wrong) {
        failure->cause =
            "this case is right by itself: state is kept from an earlier one, or threads race";
    }
    return true;
}
