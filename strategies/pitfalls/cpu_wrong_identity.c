/* Wrong on purpose: a maximum that starts from 0, which wins whenever every element is negative. */
#include <reducebench/cpu/dispatch.h>

static const char *run(const rb_call *call) {
    const float *input = call->input;
    float best = 0;
    for (int64_t i = 0; i < call->what->n; i++) {
        best = rb_max_f32_combine(best, input[i]);
    }
    *(float *)call->output = best;
    return NULL;
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "pitfall-cpu-wrong-identity",
    .summary = "wrong: a maximum that starts from 0",
    .backend = RB_CPU,
    .flags = RB_ONLY_WHEN_NAMED,
    .types = RB_BIT(RB_F32),
    .ops = RB_BIT(RB_MAX),
    .plan = rb_accept_any_case,
    .run = run,
};
