/* Reductions by key: a counting sort of the positions by key, and then a thread takes a result and
 * halves its bin down to short leaves. So rounding grows with log n, and the bits repeat. */
#include <reducebench/cpu/tree.h>
#include <string.h>

enum { LEAF = 64 };

typedef struct job {
    const rb_call *call;
    rb_indexing where;
    rb_keyed_layout layout;
    int64_t *ends;  /* of each bin, in `order` */
    int64_t *order; /* the positions, sorted by key */
    const struct method *how;
} job;

typedef struct method {
    rb_state (*fold)(const job *work, int64_t start, rb_range range);
    rb_state (*join)(rb_state a, rb_state b);
    void (*put)(const rb_call *call, int64_t i, rb_state state);
} method;

#define EACH_KEYED(X) RB_EACH_SCAN(X) RB_EACH_TYPE(X, rb_mean) RB_EACH_TYPE(X, rb_count)

#define REDUCTION(Op)                                                                              \
    RB_TREE_COMBINE(Op)                                                                            \
    static rb_state Op##_fold(const job *work, int64_t start, rb_range range) {                    \
        Op##_state state = Op##_identity();                                                        \
        for (int64_t j = range.begin; j < range.end; j++) {                                        \
            const int64_t i = start + work->order[j] * work->where.reduced.strides[0];             \
            state = Op##_combine(state, Op##_lift(Op##_read(work->call, i), j));                   \
        }                                                                                          \
        return (rb_state){.Op = state};                                                            \
    }                                                                                              \
    static void Op##_put(const rb_call *call, int64_t i, rb_state state) {                         \
        Op##_store(call, i, state.Op);                                                             \
    }
EACH_KEYED(REDUCTION)

#define ENTRY(Op)                                                                                  \
    [Op##_slot] = {RB_IF_BUILT(Op, Op##_fold), RB_IF_BUILT(Op, Op##_join),                         \
                   RB_IF_BUILT(Op, Op##_put)},
static const method methods[RB_SLOTS] = {EACH_KEYED(ENTRY)};

/* A negative key becomes larger than any number of bins. */
static uint64_t key_at(const rb_call *call, int64_t i) {
    switch (call->what->key_type) {
    case RB_I8: return (uint64_t)((const int8_t *)call->keys)[i];
    case RB_U8: return ((const uint8_t *)call->keys)[i];
    case RB_I16: return (uint64_t)((const int16_t *)call->keys)[i];
    case RB_U16: return ((const uint16_t *)call->keys)[i];
    case RB_I32: return (uint64_t)((const int32_t *)call->keys)[i];
    case RB_U32: return ((const uint32_t *)call->keys)[i];
    default: return ((const uint64_t *)call->keys)[i];
    }
}

/* Adds each key to its counter, and notes its position there unless `order` is NULL. */
static void count_keys(const rb_call *call, int64_t positions, int64_t *counters, int64_t *order) {
    for (int64_t i = 0; i < positions; i++) {
        const uint64_t key = key_at(call, i);
        if (key < (uint64_t)call->what->bins) {
            const int64_t place = counters[key]++;
            if (order) {
                order[place] = i;
            }
        }
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is log2(n) */
static rb_state fold(const job *work, int64_t start, rb_range range) {
    if (range.end - range.begin <= LEAF) {
        return work->how->fold(work, start, range);
    }
    const int64_t middle = range.begin + rb_left_length(range.end - range.begin, LEAF);
    return work->how->join(fold(work, start, (rb_range){range.begin, middle}),
                           fold(work, start, (rb_range){middle, range.end}));
}

static void do_result(void *context, int64_t result) {
    const job *work = context;
    const int64_t width = work->layout.width, bins = work->call->what->bins;
    const int64_t bin = result / width % bins;
    const int64_t start =
        rb_start_of_row(&work->where, result / width / bins * width + result % width);
    const rb_range range = {bin ? work->ends[bin - 1] : 0, work->ends[bin]};
    work->how->put(work->call, result, fold(work, start, range));
}

static const char *plan(const rb_case *what, rb_plan *chosen) {
    if (rb_counts_keys(what)) {
        return NULL;
    }
    chosen->scratch_bytes =
        (size_t)(what->bins + rb_keyed_layout_of(what).positions) * sizeof(int64_t);
    return methods[rb_slot_of(what)].fold ? NULL : RB_NOT_BUILT;
}

static const char *run(const rb_call *call) {
    const rb_case *what = call->what;
    int64_t *counters = rb_counts_keys(what) ? call->output : call->scratch;
    job work = {call,     rb_indexing_of(call),  rb_keyed_layout_of(what),
                counters, counters + what->bins, &methods[rb_slot_of(what)]};
    memset(counters, 0, (size_t)what->bins * sizeof *counters);
    count_keys(call, work.layout.positions, counters, NULL);
    if (rb_counts_keys(what)) {
        return NULL;
    }
    for (int64_t bin = 0, before = 0; bin < what->bins; bin++) {
        before += counters[bin];
        counters[bin] = before - counters[bin];
    }
    count_keys(call, work.layout.positions, counters, work.order);
    rb_parallel_for(rb_threads_for(what), what->outputs, do_result, &work);
    return NULL;
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "cpu-keyed",
    .summary = "a counting sort by key, and a pairwise tree for each bin",
    .backend = RB_CPU,
    .flags = RB_DETERMINISTIC,
    .types = RB_EVERY_TYPE,
    .ops = RB_BIT(RB_SUM) | RB_BIT(RB_MEAN) | RB_EXTREMES | RB_BIT(RB_COUNT),
    .shapes = RB_BIT(RB_KEYED),
    .plan = plan,
    .run = run,
    .operations = "histogram",
};
