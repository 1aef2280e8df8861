/* Threads and vector instructions over a pairwise tree. Threads take whole rows while there are
 * enough to go round, and share the pieces of a row that is too long for one. */
#include <reducebench/cpu/tree.h>

#define VALUE_OPERATOR(Op)                                                                         \
    RB_TREE_LEAF(Op)                                                                               \
    RB_TREE_COMBINE(Op)                                                                            \
    static void Op##_finish(const rb_call *call, int64_t row, rb_range range, rb_state state) {    \
        (void)range;                                                                               \
        Op##_store(call, row, state.Op);                                                           \
    }
RB_EACH_VALUE_OPERATOR(VALUE_OPERATOR)

/* Carrying an index in every lane is slow. So a leaf offers its extreme value under the index of
 * its first element, and only the winning leaf is searched. */
#define ARG_OPERATOR(Op, Values)                                                                   \
    static rb_state Op##_leaf(const void *input, rb_range range) {                                 \
        return (rb_state){.Op = {Values##_leaf(input, range).Values, (uint64_t)range.begin}};      \
    }                                                                                              \
    RB_TREE_COMBINE(Op)                                                                            \
    static void Op##_finish(const rb_call *call, int64_t row, rb_range range, rb_state state) {    \
        const Op##_input *input = call->input;                                                     \
        int64_t i = (int64_t)state.Op.index;                                                       \
        while (i < range.end && Values##_beats(state.Op.value, Values##_lift(input[i], i))) {      \
            i++;                                                                                   \
        }                                                                                          \
        Op##_store(call, row,                                                                      \
                   i < range.end ? Op##_lift(input[i], i - range.begin) : Op##_identity());        \
    }
#define ARG_OPERATOR_OVER(extreme) ARG_OPERATOR(rb_arg##extreme, rb_##extreme)
RB_EACH_EXTREME(ARG_OPERATOR_OVER)

typedef struct method {
    rb_tree tree;
    void (*finish)(const rb_call *call, int64_t row, rb_range range, rb_state state);
} method;

#define ENTRY(Op)                                                                                  \
    [Op##_slot] = {{RB_IF_BUILT(Op, Op##_leaf), RB_IF_BUILT(Op, Op##_join)},                       \
                   RB_IF_BUILT(Op, Op##_finish)},
static const method methods[RB_SLOTS] = {RB_EACH_OPERATOR(ENTRY)};

typedef struct job {
    const rb_call *call;
    const method *how;
    int64_t longest_for_one_thread;
    _Atomic bool has_long_row;
} job;

static bool is_long(const job *work, rb_range range) {
    return range.end - range.begin > work->longest_for_one_thread;
}

static void reduce_if_short(void *context, int64_t row) {
    job *work = context;
    const rb_range range = rb_row_of(work->call, row);
    if (is_long(work, range)) {
        work->has_long_row = true;
        return;
    }
    work->how->finish(work->call, row, range,
                      rb_tree_reduce(&work->how->tree, work->call->input, range));
}

static void reduce_if_long(const job *work, int64_t row) {
    const rb_range range = rb_row_of(work->call, row);
    if (!is_long(work, range)) {
        return;
    }
    const rb_tree *tree = &work->how->tree;
    rb_pieces pieces;
    rb_reduce_pieces(&pieces, tree, work->call, range);
    for (int64_t step = 1; step < pieces.count; step *= 2) {
        for (int64_t i = 0; i + step < pieces.count; i += 2 * step) {
            pieces.states[i] = tree->combine(pieces.states[i], pieces.states[i + step]);
        }
    }
    work->how->finish(work->call, row, range, pieces.states[0]);
}

static const char *plan(const rb_case *what, rb_plan *chosen) {
    (void)chosen;
    return methods[rb_slot_of(what)].finish ? NULL : RB_NOT_BUILT;
}

static const char *run(const rb_call *call) {
    const rb_case *what = call->what;
    const int threads = rb_threads_for(what);
    /* A row of over a quarter of a thread's share would leave the others waiting. */
    job work = {call, &methods[rb_slot_of(what)], threads > 1 ? what->n / threads / 4 : what->n};
    rb_parallel_for(what->outputs > 1 ? threads : 1, what->outputs, reduce_if_short, &work);
    if (work.has_long_row) {
        for (int64_t row = 0; row < what->outputs; row++) {
            reduce_if_long(&work, row);
        }
    }
    return NULL;
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "cpu-simd",
    .summary = "OpenMP threads and vector instructions over a pairwise tree",
    .backend = RB_CPU,
    .flags = RB_DETERMINISTIC | RB_FINISHES,
    .types = RB_EVERY_TYPE,
    .ops = RB_EVERY_OP | RB_BIT(RB_USER_OP),
    .shapes = RB_BIT(RB_WHOLE) | RB_ALL_ROWS,
    .plan = plan,
    .run = run,
};
