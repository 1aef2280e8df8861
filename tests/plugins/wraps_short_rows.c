/* The largest byte of each row. Full rows of under 64 elements have a path of their own, whose
 * offset has 32 bits. */
#include <reducebench/strategy.h>

static const char *plan(const rb_case *what, rb_plan *chosen) {
    (void)what;
    (void)chosen;
    return NULL;
}

static const char *run(const rb_call *call) {
    const int64_t length = call->what->row_length;
#pragma omp parallel for
    for (int64_t row = 0; row < call->what->outputs; row++) {
        const int64_t start = row * length;
        const int64_t count = call->what->n - start < length ? call->what->n - start : length;
        const int8_t *elements = call->input;
        elements += count == length && length < 64 ? (uint32_t)start : start;
        int8_t best = INT8_MIN;
        for (int64_t i = 0; i < count; i++) {
            best = (int8_t)(elements[i] > best ? elements[i] : best);
        }
        ((int8_t *)call->output)[row] = best;
    }
    return NULL;
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "wraps-short-rows",
    .summary = "wrong only for short rows that start past 2^32",
    .backend = RB_CPU,
    .types = RB_BIT(RB_I8),
    .ops = RB_BIT(RB_MAX),
    .shapes = RB_BIT(RB_ROWS),
    .plan = plan,
    .run = run,
};
