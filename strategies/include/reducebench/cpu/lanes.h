/* The loops of an rb_method. Each lane has a running value of its own, so the compiler can use
 * vectors without reordering anything. */
#pragma once

#include <reducebench/cpu/bands.h>

/* A tile may end in a shorter line. */
static inline int rb_lines_of(const rb_tile *tile) {
    return tile->lines + (tile->rest > 0);
}

static inline int rb_width_of(const rb_tile *tile, int line) {
    return line < tile->lines ? tile->width : tile->rest;
}

/* A loop over lanes. Saying that its arrays don't overlap, and that its scalar end is not worth
 * unrolling, spares the compiler half its work. */
/* NOLINTBEGIN(bugprone-macro-parentheses): k is a name */
#define RB_FOR_LANES(k, count)                                                                     \
    _Pragma("GCC ivdep") _Pragma("GCC unroll 1") for (int k = 0; k < (count); k++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* What RB_ELEMENT reads from. */
#define RB_CALL_ON(tile) {.input = (tile).inputs[0], .input_count = 2, .inputs = (tile).inputs}

/* Defines Op_fold. */
#define RB_FOLD_LANES(Op)                                                                          \
    RB_VECTORISED static void Op##_fold(const rb_tile *given, void *states) {                      \
        const rb_tile tile = *given; /* a copy, which no store to a lane can change */             \
        const rb_call call = RB_CALL_ON(tile);                                                     \
        Op##_state *lanes = states;                                                                \
        RB_FOR_LANES(k, tile.width) {                                                              \
            lanes[k] = Op##_identity();                                                            \
        }                                                                                          \
        for (int line = 0; line < rb_lines_of(&tile); line++) {                                    \
            const int width = rb_width_of(&tile, line);                                            \
            RB_FOR_LANES(k, width) {                                                               \
                lanes[k] = Op##_combine(                                                           \
                    lanes[k], Op##_lift(RB_ELEMENT(Op, &call, line * tile.stride + k), 0));        \
            }                                                                                      \
        }                                                                                          \
    }

/* Defines Op_merge. */
#define RB_MERGE_LANES(Op)                                                                         \
    static void Op##_merge(void *into, const void *later, int count) {                             \
        Op##_state *lanes = into;                                                                  \
        RB_FOR_LANES(k, count) {                                                                   \
            lanes[k] = Op##_combine(lanes[k], ((const Op##_state *)later)[k]);                     \
        }                                                                                          \
    }
