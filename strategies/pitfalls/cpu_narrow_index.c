/* Wrong on purpose: the count and the index are ints, so from 2^31 elements on most are left out.
 */
#include <reducebench/cpu/dispatch.h>

static const char *run(const rb_call *call) {
    const int8_t *input = call->input;
    const int n = (int)call->what->n;
    int64_t total = 0;
    for (int i = 0; i < n; i++) {
        total += input[i];
    }
    *(int64_t *)call->output = total;
    return NULL;
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "pitfall-cpu-narrow-index",
    .summary = "wrong: a 32-bit count and index",
    .backend = RB_CPU,
    .flags = RB_ONLY_WHEN_NAMED,
    .types = RB_BIT(RB_I8),
    .ops = RB_BIT(RB_SUM),
    .plan = rb_accept_any_case,
    .run = run,
};
