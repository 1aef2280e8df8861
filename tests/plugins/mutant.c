/* A right strategy, in which $MUTANT plants one fault for each general check of the verifier:
 *
 *   reads-past-input  writes-past-output  writes-past-scratch  modifies-input  stale-scratch
 *   varies  drops-nan  last-tie  assumes-alignment  flushes-subnormals */
#include <math.h>
#include <reducebench/strategy.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static bool has_fault(const char *name) {
    const char *planted = getenv("MUTANT");
    return planted && strcmp(planted, name) == 0;
}

static float sum(const float *input, int64_t n, double *total) {
    const bool flushes = has_fault("flushes-subnormals");
    double mine = 0;
    for (int64_t i = 0; i < n; i++) {
        mine += flushes && fpclassify(input[i]) == FP_SUBNORMAL ? 0 : input[i];
    }
    *total = (has_fault("stale-scratch") ? *total : 0) + mine;
    float rounded = (float)*total;
    /* As with a changing order of additions, only a result that needs rounding moves. */
    if (has_fault("varies") && isfinite(rounded) && rounded != *total) {
        static unsigned calls;
        for (unsigned ulps = calls++ % 7; ulps > 0; ulps--) {
            rounded = nextafterf(rounded, 0);
        }
    }
    return rounded;
}

static int64_t argmax(const float *input, int64_t n) {
    const bool drops_nan = has_fault("drops-nan");
    const bool last_tie = has_fault("last-tie");
    int64_t best = n > 0 ? 0 : -1;
    for (int64_t i = 0; i < n; i++) {
        if (isnan(input[i]) && !drops_nan) {
            return i;
        }
        if (input[i] > input[best] || (last_tie && input[i] == input[best])) {
            best = i;
        }
    }
    return best;
}

static const char *plan(const rb_case *what, rb_plan *chosen) {
    (void)what;
    chosen->scratch_bytes = sizeof(double);
    return NULL;
}

static const char *prepare(const rb_call *call) {
    *(double *)call->scratch = 0;
    return NULL;
}

static const char *run(const rb_call *call) {
    const float *input = call->input;
    const int64_t n = call->what->n + has_fault("reads-past-input");
    float *output = call->output;
    if (has_fault("assumes-alignment")) {
        input -= call->what->offset % 4; /* a 16-byte load that ignores the low address bits */
    }

    if (call->what->op == RB_SUM) {
        *output = sum(input, n, call->scratch);
    } else {
        const int64_t best = argmax(input, n);
        *output = best < 0 ? -INFINITY : input[best];
        if (call->what->op == RB_ARGMAX) {
            *call->index = best;
        }
    }

    if (has_fault("writes-past-output")) {
        output[1] = 0;
    }
    if (has_fault("writes-past-scratch")) {
        ((char *)call->scratch)[call->plan->scratch_bytes] = 0;
    }
    /* Rotating the elements leaves every later sum right. */
    if (has_fault("modifies-input") && call->what->op == RB_SUM && n > 2) {
        float *writable = (float *)input;
        const float first = writable[0];
        memmove(writable, writable + 1, (size_t)(n - 1) * sizeof first);
        writable[n - 1] = first;
    }
    return NULL;
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "mutant",
    .summary = "right, but for the fault that $MUTANT names",
    .backend = RB_CPU,
    .flags = RB_DETERMINISTIC,
    .types = RB_BIT(RB_F32),
    .ops = RB_BIT(RB_SUM) | RB_BIT(RB_MAX) | RB_BIT(RB_ARGMAX),
    .plan = plan,
    .prepare = prepare,
    .run = run,
};
