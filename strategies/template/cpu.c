/* A CPU strategy to copy and change:  reducebench run --backend cpu --plugin cpu.c */
#include <reducebench/strategy.h>

/* Returns NULL to accept the case, or the reason to decline it. */
static const char *plan(const rb_case *what, rb_plan *chosen) {
    (void)what;
    chosen->scratch_bytes = 0;
    return NULL;
}

/* Does one reduction. The output starts as garbage. */
static const char *run(const rb_call *call) {
    const float *input = call->input;
    double total = 0; /* a float would stall at 2^24 */
    for (int64_t i = 0; i < call->what->n; i++) {
        total += input[i];
    }
    *(float *)call->output = (float)total;
    return NULL;
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "my-cpu-sum",
    .summary = "a loop with a double accumulator",
    .backend = RB_CPU,
    .flags = RB_DETERMINISTIC,
    .types = RB_BIT(RB_F32),
    .ops = RB_BIT(RB_SUM),
    .plan = plan,
    .run = run,
};
