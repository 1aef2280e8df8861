/* One method for every shape: a thread takes a row, wherever its elements lie, and halves it down
 * to short leaves. That keeps the order, and rounding grows with log n and not n. */
#include <reducebench/cpu/tree.h>
#include <reducebench/indexing.h>

enum { LEAF = 64 };

typedef struct row {
    const rb_call *call;
    const rb_indexing *where;
    int64_t start, first_result;
} row;

#define ELEMENT(Op, of, j)                                                                         \
    Op##_lift(RB_ELEMENT(Op, (of)->call, (of)->start + rb_offset_along(&(of)->where->reduced, j)), \
              j)

#define REDUCTION(Op)                                                                              \
    RB_TREE_COMBINE(Op)                                                                            \
    static rb_state Op##_fold(const row *of, rb_range range) {                                     \
        Op##_state state = Op##_identity();                                                        \
        for (int64_t j = range.begin; j < range.end; j++) {                                        \
            state = Op##_combine(state, ELEMENT(Op, of, j));                                       \
        }                                                                                          \
        return (rb_state){.Op = state};                                                            \
    }                                                                                              \
    static void Op##_put(const rb_call *call, int64_t i, rb_state state) {                         \
        Op##_store(call, i, state.Op);                                                             \
    }
RB_EACH_OPERATOR(REDUCTION)

/* Writes the prefixes of a leaf that follows `carry`, and returns the leaf's own total. */
#define SCAN(Op)                                                                                   \
    static rb_state Op##_scan(const row *of, rb_range range, rb_state carry) {                     \
        Op##_state state = Op##_identity();                                                        \
        for (int64_t j = range.begin; j < range.end; j++) {                                        \
            state = Op##_combine(state, ELEMENT(Op, of, j));                                       \
            Op##_store(of->call, of->first_result + j * of->where->result_stride,                  \
                       Op##_combine(carry.Op, state));                                             \
        }                                                                                          \
        return (rb_state){.Op = state};                                                            \
    }
RB_EACH_SCAN(SCAN)

typedef struct method {
    rb_state (*fold)(const row *of, rb_range range);
    rb_state (*join)(rb_state a, rb_state b);
    void (*put)(const rb_call *call, int64_t i, rb_state state);
} method;

typedef rb_state leaf_scan(const row *of, rb_range range, rb_state carry);

#define ENTRY(Op)                                                                                  \
    [Op##_slot] = {RB_IF_BUILT(Op, Op##_fold), RB_IF_BUILT(Op, Op##_join),                         \
                   RB_IF_BUILT(Op, Op##_put)},
#define SCAN_ENTRY(Op) [Op##_slot] = RB_IF_BUILT(Op, Op##_scan),
static const method methods[RB_SLOTS] = {RB_EACH_OPERATOR(ENTRY)};
static leaf_scan *const leaf_scans[RB_SLOTS] = {RB_EACH_SCAN(SCAN_ENTRY)};

typedef struct job {
    const rb_call *call;
    rb_indexing where;
    const method *how;
    leaf_scan *scan_leaf; /* NULL for a reduction */
} job;

/* Returns the range's own total. A scan also writes its prefixes, which follow `carry`. */
/* NOLINTNEXTLINE(misc-no-recursion): the depth is log2(n) */
static rb_state walk(const job *work, const row *of, rb_range range, rb_state carry) {
    if (range.end - range.begin <= LEAF) {
        return work->scan_leaf ? work->scan_leaf(of, range, carry) : work->how->fold(of, range);
    }
    const int64_t middle = range.begin + rb_left_length(range.end - range.begin, LEAF);
    const rb_state left = walk(work, of, (rb_range){range.begin, middle}, carry);
    carry = work->scan_leaf ? work->how->join(carry, left) : carry;
    return work->how->join(left, walk(work, of, (rb_range){middle, range.end}, carry));
}

static void do_row(void *context, int64_t number) {
    const job *work = context;
    const rb_indexing *where = &work->where;
    const row of = {work->call, where, rb_start_of_row(where, number),
                    work->scan_leaf ? rb_first_result_of_row(where, number) : 0};
    const rb_state nothing = work->how->fold(&of, (rb_range){0, 0});
    const rb_state total = walk(work, &of, (rb_range){0, rb_length_of_row(where, number)}, nothing);
    if (!work->scan_leaf) {
        work->how->put(work->call, number, total);
    }
}

static const char *plan(const rb_case *what, rb_plan *chosen) {
    (void)chosen;
    const int slot = rb_slot_of(what);
    return methods[slot].fold && (leaf_scans[slot] || !rb_scans(what)) ? NULL : RB_NOT_BUILT;
}

static const char *run(const rb_call *call) {
    const rb_case *what = call->what;
    job work = {call, rb_indexing_of(call), &methods[rb_slot_of(what)],
                rb_scans(what) ? leaf_scans[rb_slot_of(what)] : NULL};
    if (what->outputs > 0) {
        rb_parallel_for(what->rows > 1 ? rb_threads_for(what) : 1, what->rows, do_row, &work);
    }
    return NULL;
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "cpu-any-shape",
    .summary = "a thread for each row and a pairwise tree, for any axes",
    .backend = RB_CPU,
    .flags = RB_DETERMINISTIC | RB_KEEPS_ORDER | RB_FINISHES | RB_TAKES_PAIRS,
    .types = RB_EVERY_TYPE,
    .ops = RB_EVERY_OP | RB_BIT(RB_USER_OP),
    .shapes = RB_ALL_REDUCTIONS | RB_ALL_SCANS,
    .plan = plan,
    .run = run,
    .operations = "cummax cummin",
};
