/* Each operator's loops over a tile's lanes, as an rb_method. */
#pragma once

#include <reducebench/cpu/lanes.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): arguments are types and names */
#ifdef RB_WITH_OPERATOR
RB_FOLD_LANES(rb_own)
RB_MERGE_LANES(rb_own)
static rb_slice_fold *const rb_slice_folds[RB_SLOTS];
#else
#include <reducebench/cpu/real_lanes.h>

/* A lane keeps its best value and the line that had it: whole indices would fill more vectors. */
#define RB_FOLD_WITH_INDEX(Op, Values)                                                             \
    RB_VECTORISED static void Op##_fold(const rb_tile *given, void *states) {                      \
        const rb_tile tile = *given;                                                               \
        Values##_state best[RB_WIDEST_TILE];                                                       \
        int32_t best_line[RB_WIDEST_TILE];                                                         \
        RB_FOR_LANES(k, tile.width) {                                                              \
            best[k] = Values##_identity();                                                         \
            best_line[k] = 0;                                                                      \
        }                                                                                          \
        for (int line = 0; line < rb_lines_of(&tile); line++) {                                    \
            const Op##_input *input = (const Op##_input *)tile.inputs[0] + line * tile.stride;     \
            const int width = rb_width_of(&tile, line);                                            \
            RB_FOR_LANES(k, width) {                                                               \
                const Values##_state x = Values##_lift(input[k], 0);                               \
                const int32_t if_better = -(int32_t)Values##_beats(x, best[k]);                    \
                best_line[k] ^= (best_line[k] ^ line) & if_better;                                 \
                best[k] = Values##_combine(best[k], x);                                            \
            }                                                                                      \
        }                                                                                          \
        const int lanes = tile.width / tile.columns;                                               \
        for (int lane = 0, k = 0; lane < lanes; lane++) {                                          \
            for (int column = 0; column < tile.columns; column++, k++) {                           \
                const int64_t index =                                                              \
                    tile.lines > 0 ? tile.index + best_line[k] * lanes + lane : -1;                \
                ((Op##_state *)states)[k] = (Op##_state){best[k], (uint64_t)index};                \
            }                                                                                      \
        }                                                                                          \
    }

/* Which of two lanes wins is a toss-up, so this takes no branch. */
#define RB_MERGE_WITH_INDEX(Op, Values)                                                            \
    static void Op##_merge(void *into, const void *later, int count) {                             \
        for (int k = 0; k < count; k++) {                                                          \
            Op##_state *a = (Op##_state *)into + k;                                                \
            const Op##_state *b = (const Op##_state *)later + k;                                   \
            const bool ties_earlier = !Values##_beats(a->value, b->value) & (b->index < a->index); \
            *a = *(const Op##_state *[]){a, b}[Values##_beats(b->value, a->value) | ties_earlier]; \
        }                                                                                          \
    }
#define RB_LOOPS_WITH_INDEX(extreme)                                                               \
    RB_FOLD_WITH_INDEX(rb_arg##extreme, rb_##extreme)                                              \
    RB_MERGE_WITH_INDEX(rb_arg##extreme, rb_##extreme)
RB_EACH_EXTREME(RB_LOOPS_WITH_INDEX)

#define RB_WIDEN(unused, constant, name, ...)                                                      \
    RB_VECTORISED static void rb_widen_many_##name(const void *input, int64_t first, int count,    \
                                                   double *restrict numbers) {                     \
        RB_FOR_LANES(k, count) {                                                                   \
            numbers[k] = (double)rb_widen_##name(((const rb_element_##name *)input)[first + k]);   \
        }                                                                                          \
    }
RB_TYPE_TABLE(RB_WIDEN, )

#define RB_LOOPS_ON_REALS(Op, t, fold)                                                             \
    static void Op##_fold(const rb_tile *tile, void *states) {                                     \
        fold(&(rb_real_tile){*tile, rb_widen_many##t, sizeof(rb_real##t) == sizeof(float)},        \
             states);                                                                              \
    }                                                                                              \
    RB_MERGE_LANES(Op)
#define RB_PLAIN_LOOPS(Op, t) RB_FOLD_LANES(Op) RB_MERGE_LANES(Op)

/* By the operator's kind. */
#define RB_LOOPS_ADDITION RB_PLAIN_LOOPS
#define RB_LOOPS_EXTREME RB_PLAIN_LOOPS
#define RB_LOOPS_MAGNITUDE RB_PLAIN_LOOPS
#define RB_LOOPS_RANGE RB_PLAIN_LOOPS
#define RB_LOOPS_DOT RB_PLAIN_LOOPS
#define RB_LOOPS_PRODUCT RB_PLAIN_LOOPS
#define RB_LOOPS_TRUTH RB_PLAIN_LOOPS
#define RB_LOOPS_ARG_EXTREME(Op, t) /* above */
#define RB_LOOPS_MEAN(Op, t) RB_LOOPS_ON_REALS(Op, t, rb_fold_sums)
#define RB_LOOPS_MOMENTS(Op, t) RB_LOOPS_ON_REALS(Op, t, rb_fold_moments)
#define RB_LOOPS_NORM(Op, t) RB_LOOPS_ON_REALS(Op, t, rb_fold_squares)
#define RB_LOOPS_LOG_SUM(Op, t) RB_LOOPS_ON_REALS(Op, t, rb_fold_exponentials)
#define RB_LOOPS(t, constant, number, name, kind, ...) RB_LOOPS_##kind(rb_##name##t, t)
#define RB_LOOPS_OF_TYPE(unused, constant, name, ...) RB_OP_TABLE(RB_LOOPS, _##name)
RB_TYPE_TABLE(RB_LOOPS_OF_TYPE, )

#define RB_FOLD_SLICE(Op)                                                                          \
    RB_TREE_LEAF(Op)                                                                               \
    static void Op##_slice(const void *input, int64_t count, int64_t index, void *state) {         \
        (void)index;                                                                               \
        *(Op##_state *)state = Op##_leaf(input, (rb_range){0, count}).Op;                          \
    }

/* Finds the best value, and then its place: first among stretches, and then within one. */
#define RB_FOLD_SLICE_WITH_INDEX(Op, Values)                                                       \
    RB_VECTORISED static void Op##_slice(const void *elements, int64_t count, int64_t index,       \
                                         void *state) {                                            \
        const Op##_input *input = elements;                                                        \
        const Values##_state best = Values##_leaf(input, (rb_range){0, count}).Values;             \
        int64_t i = 0;                                                                             \
        for (; count - i > RB_LANES; i += RB_LANES) {                                              \
            int beaten = 0;                                                                        \
            RB_FOR_LANES(k, RB_LANES) {                                                            \
                beaten += Values##_beats(best, Values##_lift(input[i + k], 0));                    \
            }                                                                                      \
            if (beaten < RB_LANES) {                                                               \
                break;                                                                             \
            }                                                                                      \
        }                                                                                          \
        while (i < count && Values##_beats(best, Values##_lift(input[i], 0))) {                    \
            i++;                                                                                   \
        }                                                                                          \
        *(Op##_state *)state = i < count ? Op##_lift(input[i], index + i) : Op##_identity();       \
    }

/* Lanes in registers are slow to compile, and only help where a step is as short as a store. */
#ifdef __clang_analyzer__ /* its RB_EACH_TYPE has no other wide type */
#define RB_EACH_WIDE_TYPE(X, op) X(op##_f32)
#else
#define RB_EACH_WIDE_TYPE(X, op) X(op##_i32) X(op##_i64) X(op##_f32) X(op##_f64)
#endif
#define RB_EACH_QUICK_OPERATOR(X)                                                                  \
    RB_EACH_TYPE(X, rb_sum)                                                                        \
    RB_EACH_WIDE_TYPE(X, rb_asum)                                                                  \
    RB_EACH_WIDE_TYPE(X, rb_sumsq) RB_EACH_WIDE_TYPE(X, rb_min) RB_EACH_WIDE_TYPE(X, rb_max)
#define RB_EACH_QUICK_EXTREME(X) RB_EACH_WIDE_TYPE(X, min) RB_EACH_WIDE_TYPE(X, max)
#define RB_SLICE_WITH_INDEX(extreme) RB_FOLD_SLICE_WITH_INDEX(rb_arg##extreme, rb_##extreme)
RB_EACH_QUICK_OPERATOR(RB_FOLD_SLICE)
RB_EACH_QUICK_EXTREME(RB_SLICE_WITH_INDEX)

#define RB_SLICE_ENTRY(Op) [Op##_slot] = RB_IF_BUILT(Op, Op##_slice),
#define RB_SLICE_ENTRY_WITH_INDEX(extreme) RB_SLICE_ENTRY(rb_arg##extreme)
static rb_slice_fold *const rb_slice_folds[RB_SLOTS] = {
    RB_EACH_QUICK_OPERATOR(RB_SLICE_ENTRY) RB_EACH_QUICK_EXTREME(RB_SLICE_ENTRY_WITH_INDEX)};
#endif

#define RB_STORE_LANES(Op)                                                                         \
    static void Op##_put(const rb_call *shared, const void *states, int count, int64_t first,      \
                         int64_t stride) {                                                         \
        const rb_call call = *shared; /* a copy, which no store to the output can change */        \
        RB_FOR_LANES(k, count) {                                                                   \
            Op##_store(&call, first + k * stride, ((const Op##_state *)states)[k]);                \
        }                                                                                          \
    }
RB_EACH_OPERATOR(RB_STORE_LANES)

static inline rb_method rb_method_for(const rb_case *what) {
#define RB_ENTRY(Op)                                                                               \
    [Op##_slot] = {sizeof(Op##_state), RB_DEPTH, RB_IF_BUILT(Op, Op##_fold),                       \
                   RB_IF_BUILT(Op, Op##_merge), RB_IF_BUILT(Op, Op##_put)},
    static const rb_method methods[RB_SLOTS] = {RB_EACH_OPERATOR(RB_ENTRY)};
    rb_method how = methods[rb_slot_of(what)];
    how.fold_slice = rb_slice_folds[rb_slot_of(what)];
    return how;
}
/* NOLINTEND(bugprone-macro-parentheses) */
