/* Wrong on purpose: lanes in lockstep all load the total before any of them stores it, as a warp
 * does with a plain +=. Only the last store counts. */
#include <reducebench/cpu/dispatch.h>

enum { LANES = 32 };

static const char *run(const rb_call *call) {
    const float *input = call->input;
    const int64_t n = call->what->n;
    double total = 0;
    for (int64_t first = 0; first < n; first += LANES) {
        const double loaded = total;
        for (int64_t i = first; i < first + LANES && i < n; i++) {
            total = loaded + input[i];
        }
    }
    *(float *)call->output = (float)total;
    return NULL;
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "pitfall-cpu-plain-add",
    .summary = "wrong: a plain += from lanes in lockstep",
    .backend = RB_CPU,
    .flags = RB_ONLY_WHEN_NAMED,
    .types = RB_BIT(RB_F32),
    .ops = RB_BIT(RB_SUM),
    .plan = rb_accept_any_case,
    .run = run,
};
