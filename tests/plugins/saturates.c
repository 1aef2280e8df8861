/* The largest magnitude of i8, wrongly: that of -128 saturates to 127. */
#include <reducebench/cpu/dispatch.h>
#include <stdlib.h>

static const char *plan(const rb_case *what, rb_plan *plan) {
    (void)what;
    (void)plan;
    return NULL;
}

static const char *run(const rb_call *call) {
    const int8_t *input = call->input;
    int largest = 0;
    for (int64_t i = 0; i < call->what->n; i++) {
        largest = abs(input[i]) > largest ? abs(input[i]) : largest;
    }
    *(uint8_t *)call->output = (uint8_t)(largest > INT8_MAX ? INT8_MAX : largest);
    return NULL;
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER,       .name = "saturates", .backend = RB_CPU, .types = RB_BIT(RB_I8),
    .ops = RB_BIT(RB_ABSMAX), .plan = plan,        .run = run,
};
