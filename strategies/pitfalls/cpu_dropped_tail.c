/* Wrong on purpose: only whole vectors are added, and the elements after the last are left out. */
#include <reducebench/cpu/dispatch.h>

enum { VECTOR = 8 };

static const char *run(const rb_call *call) {
    const float *input = call->input;
    double total = 0;
    for (int64_t i = 0; i < call->what->n / VECTOR * VECTOR; i++) {
        total += input[i];
    }
    *(float *)call->output = (float)total;
    return NULL;
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "pitfall-cpu-dropped-tail",
    .summary = "wrong: leaves out the last, partial vector",
    .backend = RB_CPU,
    .flags = RB_ONLY_WHEN_NAMED,
    .types = RB_BIT(RB_F32),
    .ops = RB_BIT(RB_SUM),
    .plan = rb_accept_any_case,
    .run = run,
};
