/* Wrong on purpose: an atomic add returns the total as it was before, and the assignment puts that
 * back. One thread needs no real atomic to show it. */
#include <reducebench/cpu/dispatch.h>

static double fetch_add(double *total, double element) {
    const double old = *total;
    *total = old + element;
    return old;
}

static const char *run(const rb_call *call) {
    const float *input = call->input;
    double total = 0;
    for (int64_t i = 0; i < call->what->n; i++) {
        total = fetch_add(&total, input[i]);
    }
    *(float *)call->output = (float)total;
    return NULL;
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "pitfall-cpu-atomic-assign",
    .summary = "wrong: stores an atomic add's old value back",
    .backend = RB_CPU,
    .flags = RB_ONLY_WHEN_NAMED,
    .types = RB_BIT(RB_F32),
    .ops = RB_BIT(RB_SUM),
    .plan = rb_accept_any_case,
    .run = run,
};
