/* A plug-in for ABI 2. Frozen, like the headers beside it. */
#include <reducebench/strategy.h>

static const char *plan(const rb_case *what, rb_plan *chosen) {
    chosen->scratch_bytes = sizeof(int32_t);
    chosen->launch.block = what->launch.block ? what->launch.block : 7;
    return what->offset == 3 ? "declined by the frozen plug-in" : NULL;
}

static const char *prepare(const rb_call *call) {
    *(int32_t *)call->scratch = INT32_MIN;
    return NULL;
}

static int64_t row_start(const rb_call *call, int64_t row) {
    const rb_case *what = call->what;
    if (row == what->outputs) {
        return what->n;
    }
    return what->shape == RB_RAGGED ? call->row_offsets[row] : row * what->row_length;
}

static const char *run(const rb_call *call) {
    const int32_t *input = call->input;
    for (int64_t row = 0; row < call->what->outputs; row++) {
        const int64_t start = row_start(call, row);
        int32_t most = *(const int32_t *)call->scratch;
        int64_t where = -1;
        for (int64_t i = start; i < row_start(call, row + 1); i++) {
            if (where < 0 || input[i] > most) {
                most = input[i];
                where = i - start;
            }
        }
        ((int32_t *)call->output)[row] = most;
        if (call->what->op == RB_ARGMAX) {
            call->index[row] = where;
        }
    }
    return NULL;
}

static const char *library(void) {
    return "frozen 1.0";
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "frozen",
    .summary = "a plug-in of ABI 2",
    .backend = RB_CPU,
    .flags = RB_DETERMINISTIC | RB_TAKES_BLOCK,
    .types = RB_BIT(RB_I32),
    .ops = RB_BIT(RB_MAX) | RB_BIT(RB_ARGMAX),
    .shapes = RB_BIT(RB_WHOLE) | RB_ALL_ROWS,
    .plan = plan,
    .prepare = prepare,
    .run = run,
    .library = library,
};
