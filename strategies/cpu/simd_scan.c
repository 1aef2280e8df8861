/* Reduce, then scan: threads total their pieces, the totals become each piece's carry, and threads
 * scan their pieces. Carries come down a binary tree, so rounding grows with log n and not n. */
#include <reducebench/cpu/tree.h>

enum { GROUP = 16, SCAN_LEAF = 32 * GROUP };

/* Op_scan_leaf writes a leaf's prefixes and returns its total. Groups are scanned apart, so their
 * chains of additions overlap; adding what came before a group is then a vector operation. */
#define SCAN_OPERATOR(Op)                                                                          \
    RB_TREE_LEAF(Op)                                                                               \
    RB_TREE_COMBINE(Op)                                                                            \
    RB_VECTORISED static rb_state Op##_scan_leaf(const rb_call *shared, rb_range range,            \
                                                 rb_state carry) {                                 \
        const rb_call call = *shared; /* a copy, which no store to the output can change */        \
        const Op##_input *input = (const Op##_input *)call.input + range.begin;                    \
        const int64_t count = range.end - range.begin;                                             \
        const int64_t groups = count / GROUP;                                                      \
        Op##_state within[SCAN_LEAF / GROUP][GROUP];                                               \
        for (int64_t group = 0; group < groups; group++) {                                         \
            Op##_state state = Op##_identity();                                                    \
            for (int64_t j = 0, i = group * GROUP; j < GROUP; j++, i++) {                          \
                state = Op##_combine(state, Op##_lift(input[i], range.begin + i));                 \
                within[group][j] = state;                                                          \
            }                                                                                      \
        }                                                                                          \
        Op##_state total = Op##_identity();                                                        \
        for (int64_t group = 0; group < groups; group++) {                                         \
            const Op##_state before = Op##_combine(carry.Op, total);                               \
            for (int64_t j = 0; j < GROUP; j++) {                                                  \
                Op##_store(&call, range.begin + group * GROUP + j,                                 \
                           Op##_combine(before, within[group][j]));                                \
            }                                                                                      \
            total = Op##_combine(total, within[group][GROUP - 1]);                                 \
        }                                                                                          \
        for (int64_t i = groups * GROUP; i < count; i++) {                                         \
            total = Op##_combine(total, Op##_lift(input[i], range.begin + i));                     \
            Op##_store(&call, range.begin + i, Op##_combine(carry.Op, total));                     \
        }                                                                                          \
        return (rb_state){.Op = total};                                                            \
    }
RB_EACH_SCAN_OPERATOR(SCAN_OPERATOR)

typedef struct method {
    rb_tree tree;
    rb_state (*scan_leaf)(const rb_call *call, rb_range range, rb_state carry);
} method;

#define ENTRY(Op)                                                                                  \
    [Op##_slot] = {{RB_IF_BUILT(Op, Op##_leaf), RB_IF_BUILT(Op, Op##_join)},                       \
                   RB_IF_BUILT(Op, Op##_scan_leaf)},
static const method methods[RB_SLOTS] = {RB_EACH_SCAN_OPERATOR(ENTRY)};

typedef struct job {
    const rb_call *call;
    const method *how;
    rb_pieces pieces;
} job;

/* NOLINTBEGIN(misc-no-recursion): the depth is log2(n) */

/* Scans a range that follows `carry`, and returns the range's own total. */
static rb_state scan_range(const job *work, rb_range range, rb_state carry) {
    if (range.end - range.begin <= SCAN_LEAF) {
        return work->how->scan_leaf(work->call, range, carry);
    }
    const rb_tree *tree = &work->how->tree;
    const int64_t middle = range.begin + rb_left_length(range.end - range.begin, SCAN_LEAF);
    const rb_state left = scan_range(work, (rb_range){range.begin, middle}, carry);
    return tree->combine(
        left, scan_range(work, (rb_range){middle, range.end}, tree->combine(carry, left)));
}

/* Replaces each state with all that comes before it, and returns their total. */
static rb_state totals_to_carries(const rb_tree *tree, rb_state *states, int64_t count,
                                  rb_state carry) {
    if (count == 1) {
        const rb_state total = *states;
        *states = carry;
        return total;
    }
    const int64_t half = count / 2;
    const rb_state left = totals_to_carries(tree, states, half, carry);
    return tree->combine(
        left, totals_to_carries(tree, states + half, count - half, tree->combine(carry, left)));
}

/* NOLINTEND(misc-no-recursion) */

static void scan_piece(void *context, int64_t i) {
    const job *work = context;
    const rb_pieces *pieces = &work->pieces;
    scan_range(work, rb_part_of(pieces->all, pieces->length, i), pieces->states[i]);
}

static const char *plan(const rb_case *what, rb_plan *chosen) {
    (void)chosen;
    return methods[rb_slot_of(what)].scan_leaf ? NULL : RB_NOT_BUILT;
}

static const char *run(const rb_call *call) {
    job work;
    work.call = call;
    work.how = &methods[rb_slot_of(call->what)];
    const rb_tree *tree = &work.how->tree;
    const rb_range all = {0, call->what->n};
    const rb_state nothing = tree->leaf(call->input, (rb_range){0, 0});
    const int threads = rb_threads_for(call->what);
    if (threads == 1) {
        scan_range(&work, all, nothing);
        return NULL;
    }
    rb_reduce_pieces(&work.pieces, tree, call, all);
    totals_to_carries(tree, work.pieces.states, work.pieces.count, nothing);
    rb_parallel_for(threads, work.pieces.count, scan_piece, &work);
    return NULL;
}

RB_STRATEGY = {
    RB_STRATEGY_HEADER,
    .name = "cpu-simd",
    .summary = "OpenMP threads total their pieces, then scan them",
    .backend = RB_CPU,
    .flags = RB_DETERMINISTIC | RB_FINISHES,
    .types = RB_SCAN_TYPES,
    .ops = RB_BIT(RB_SUM) | RB_BIT(RB_USER_OP),
    .shapes = RB_BIT(RB_SCAN),
    .plan = plan,
    .run = run,
};
