/* The plain loop: one thread, one accumulator of the result's type, first element to last. A float
 * total stops growing once it dwarfs the elements. */
#include <reducebench/cpu/dispatch.h>

#define REDUCE(Op)                                                                                 \
    static void Op##_reduce(const rb_call *call) {                                                 \
        const rb_call own = *call; /* a copy, which no store to the output can change */           \
        for (int64_t row = 0; row < call->what->outputs; row++) {                                  \
            const rb_range range = rb_row_of(call, row);                                           \
            Op##_state state = Op##_identity();                                                    \
            for (int64_t i = range.begin; i < range.end; i++) {                                    \
                state = Op##_combine(state, Op##_lift(RB_ELEMENT(Op, &own, i), i - range.begin));  \
            }                                                                                      \
            Op##_store(call, row, state);                                                          \
        }                                                                                          \
    }
RB_EACH_OPERATOR(REDUCE)

#define SCAN(Op)                                                                                   \
    static void Op##_scan(const rb_call *call) {                                                   \
        const rb_call own = *call; /* a copy, which no store to the output can change */           \
        Op##_state state = Op##_identity();                                                        \
        for (int64_t i = 0, n = call->what->n; i < n; i++) {                                       \
            state = Op##_combine(state, Op##_lift(RB_ELEMENT(Op, &own, i), i));                    \
            Op##_store(call, i, state);                                                            \
        }                                                                                          \
    }
RB_EACH_CUMSUM(SCAN)

typedef void loop(const rb_call *call);

static loop *loop_for(const rb_case *what) {
#define REDUCE_ENTRY(Op) [Op##_slot] = RB_IF_BUILT(Op, Op##_reduce),
#define SCAN_ENTRY(Op) [Op##_slot] = RB_IF_BUILT(Op, Op##_scan),
    static loop *const reductions[RB_SLOTS] = {RB_EACH_OPERATOR(REDUCE_ENTRY)};
    static loop *const scans[RB_SLOTS] = {RB_EACH_CUMSUM(SCAN_ENTRY)};
    return (what->shape == RB_SCAN ? scans : reductions)[rb_slot_of(what)];
}

static const char *plan(const rb_case *what, rb_plan *chosen) {
    (void)chosen;
    return loop_for(what) ? NULL : RB_NOT_BUILT;
}

static const char *run(const rb_call *call) {
    loop_for(call->what)(call);
    return NULL;
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "cpu-serial",
    .summary = "the plain loop on one thread",
    .backend = RB_CPU,
    .flags = RB_DETERMINISTIC | RB_KEEPS_ORDER | RB_FINISHES | RB_TAKES_PAIRS,
    .types = RB_EVERY_TYPE,
    .ops = RB_EVERY_OP | RB_BIT(RB_USER_OP),
    .shapes = RB_BIT(RB_WHOLE) | RB_ALL_ROWS | RB_BIT(RB_SCAN),
    .plan = plan,
    .run = run,
};
