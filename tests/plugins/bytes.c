/* The sum, min and max of u8 and bool, with the fault that $FAULT names. */
#include <reducebench/cpu/dispatch.h>
#include <stdlib.h>

static bool has(const char *fault) {
    const char *named = getenv("FAULT");
    return named && strcmp(named, fault) == 0;
}

static int64_t reduce(const rb_case *what, const uint8_t *input) {
    const int64_t n = what->n + has("overreads");
    const int sign = has("signed") ? 0x80 : 0;
    const int top = what->type == RB_BOOL ? 1 : UINT8_MAX;
    int64_t result = what->op == RB_MIN && !has("starts-from-zero") ? top : 0;
    for (int64_t i = 0; i < n; i++) {
        const int x = (input[i] ^ sign) - sign;
        if (what->op == RB_SUM) {
            result += x;
        } else if (what->op == RB_MIN ? x < result : x > result) {
            result = x;
        }
    }
    return result;
}

/* Scratch holds the number of calls, and the last result. */
static const char *plan(const rb_case *what, rb_plan *chosen) {
    (void)what;
    chosen->scratch_bytes = 2 * sizeof(int64_t);
    return NULL;
}

static const char *prepare(const rb_call *call) {
    *(int64_t *)call->scratch = 0;
    return NULL;
}

static const char *run(const rb_call *call) {
    int64_t *kept = call->scratch;
    if (kept[0]++ == 0 || !has("stale")) {
        kept[1] = reduce(call->what, call->input);
    }
    if (call->what->op == RB_SUM) {
        *(int64_t *)call->output = kept[1];
    } else {
        *(uint8_t *)call->output = (uint8_t)kept[1];
    }
    return NULL;
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "bytes",
    .backend = RB_CPU,
    .types = RB_BIT(RB_U8) | RB_BIT(RB_BOOL),
    .ops = RB_BIT(RB_SUM) | RB_EXTREMES,
    .plan = plan,
    .prepare = prepare,
    .run = run,
};
