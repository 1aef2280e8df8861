/* Pairwise reduction on the CPU: vector lanes within a leaf, and a binary tree over the leaves.
 * An element meets under 170 + log2(n / RB_LEAF) roundings, and the tree depends
 * on n alone, so any number of threads gives the same bits. */
#pragma once

#include <reducebench/cpu/dispatch.h>
#include <reducebench/cpu/parallel.h>

enum { RB_LANES = 32, RB_LEAF = 4096, RB_MAX_PIECES = 512 };

/* The state of whichever operator is running, so that only the leaves are compiled for each. */
#define RB_STATE_MEMBER(Op) Op##_state Op;
typedef union rb_state {
    RB_EACH_OPERATOR(RB_STATE_MEMBER)
} rb_state;

typedef struct rb_tree {
    rb_state (*leaf)(const void *input, rb_range range);
    rb_state (*combine)(rb_state a, rb_state b);
} rb_tree;

/* Defines Op_leaf. Each lane is an accumulator of its own, so the compiler can use vectors without
 * reordering anything. */
#define RB_TREE_LEAF(Op)                                                                           \
    RB_VECTORISED static rb_state Op##_leaf(const void *elements, rb_range range) {                \
        const Op##_input *input = elements;                                                        \
        Op##_state state = Op##_identity();                                                        \
        int64_t i = range.begin;                                                                   \
        if (range.end - i >= RB_LANES) {                                                           \
            Op##_state lanes[RB_LANES];                                                            \
            for (int lane = 0; lane < RB_LANES; lane++) {                                          \
                lanes[lane] = state;                                                               \
            }                                                                                      \
            for (; range.end - i >= RB_LANES; i += RB_LANES) {                                     \
                for (int lane = 0; lane < RB_LANES; lane++) {                                      \
                    lanes[lane] = Op##_combine(lanes[lane], Op##_lift(input[i + lane], i + lane)); \
                }                                                                                  \
            }                                                                                      \
            for (int lane = 0; lane < RB_LANES / 4; lane++) {                                      \
                const Op##_state *four = &lanes[4 * lane];                                         \
                state = Op##_combine(state, Op##_combine(Op##_combine(four[0], four[1]),           \
                                                         Op##_combine(four[2], four[3])));         \
            }                                                                                      \
        }                                                                                          \
        for (; i < range.end; i++) {                                                               \
            state = Op##_combine(state, Op##_lift(input[i], i));                                   \
        }                                                                                          \
        return (rb_state){.Op = state};                                                            \
    }

/* Defines Op_join. */
#define RB_TREE_COMBINE(Op)                                                                        \
    static rb_state Op##_join(rb_state a, rb_state b) {                                            \
        return (rb_state){.Op = Op##_combine(a.Op, b.Op)};                                         \
    }

/* The length of the left child: the largest `unit` times a power of two that is below `length`. */
static inline int64_t rb_left_length(int64_t length, int64_t unit) {
    while (unit < length - unit) {
        unit *= 2;
    }
    return unit;
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is log2(n) */
static inline rb_state rb_tree_reduce(const rb_tree *tree, const void *input, rb_range range) {
    if (range.end - range.begin <= RB_LEAF) {
        return tree->leaf(input, range);
    }
    const int64_t middle = range.begin + rb_left_length(range.end - range.begin, RB_LEAF);
    const rb_state left = rb_tree_reduce(tree, input, (rb_range){range.begin, middle});
    return tree->combine(left, rb_tree_reduce(tree, input, (rb_range){middle, range.end}));
}

/* A range cut into whole subtrees, for threads to share. */
typedef struct rb_pieces {
    const rb_tree *tree;
    const void *input;
    rb_range all;
    int64_t length, count;
    rb_state states[RB_MAX_PIECES];
} rb_pieces;

static inline void rb_reduce_piece(void *context, int64_t i) {
    rb_pieces *pieces = context;
    pieces->states[i] =
        rb_tree_reduce(pieces->tree, pieces->input, rb_part_of(pieces->all, pieces->length, i));
}

static inline void rb_reduce_pieces(rb_pieces *pieces, const rb_tree *tree, const rb_call *call,
                                    rb_range all) {
    pieces->tree = tree;
    pieces->input = call->input;
    pieces->all = all;
    pieces->length = RB_LEAF;
    while (pieces->length * RB_MAX_PIECES < all.end - all.begin) {
        pieces->length *= 2;
    }
    pieces->count = (all.end - all.begin + pieces->length - 1) / pieces->length;
    rb_parallel_for(rb_threads_for(call->what), pieces->count, rb_reduce_piece, pieces);
}
