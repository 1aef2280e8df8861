/* A histogram of i32 keys whose counters have only 8 bits. */
#include <reducebench/strategy.h>
#include <string.h>

static const char *plan(const rb_case *what, rb_plan *chosen) {
    (void)what;
    (void)chosen;
    return NULL;
}

static const char *run(const rb_call *call) {
    int64_t *counts = call->output;
    memset(counts, 0, (size_t)call->what->bins * sizeof *counts);
    for (int64_t i = 0; i < call->what->n; i++) {
        const int32_t key = ((const int32_t *)call->keys)[i];
        if (key >= 0 && key < call->what->bins) {
            counts[key] = (uint8_t)(counts[key] + 1);
        }
    }
    return NULL;
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER,         .name = "counts-keys", .backend = RB_CPU, .types = RB_BIT(RB_I32),
    .shapes = RB_BIT(RB_KEYED), .plan = plan,          .run = run,        .operations = "histogram",
};
