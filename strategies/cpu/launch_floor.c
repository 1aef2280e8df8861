/* A yardstick: a call that does nothing, which leaves the cost of the timer and the driver. */
#include <reducebench/cpu/dispatch.h>

static const char *run(const rb_call *call) {
    (void)call;
    return NULL;
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER,         .name = "launch-floor",
    .summary = "an empty call", .backend = RB_CPU,
    .flags = RB_YARDSTICK,      .types = RB_EVERY_TYPE,
    .ops = RB_EVERY_OP,         .shapes = RB_ALL_REDUCTIONS | RB_ALL_SCANS | RB_BIT(RB_KEYED),
    .plan = rb_accept_any_case, .run = run,
};
