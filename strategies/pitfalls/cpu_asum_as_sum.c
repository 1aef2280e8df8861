/* Wrong on purpose: a sum of absolute values, which is a sum only where there are no negatives. */
#include <reducebench/cpu/dispatch.h>

static const char *run(const rb_call *call) {
    const float *input = call->input;
    double total = 0;
    for (int64_t i = 0; i < call->what->n; i++) {
        total += fabsf(input[i]);
    }
    *(float *)call->output = (float)total;
    return NULL;
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "pitfall-cpu-asum-as-sum",
    .summary = "wrong: adds absolute values for a sum",
    .backend = RB_CPU,
    .flags = RB_ONLY_WHEN_NAMED,
    .types = RB_BIT(RB_F32),
    .ops = RB_BIT(RB_SUM),
    .plan = rb_accept_any_case,
    .run = run,
};
