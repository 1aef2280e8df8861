/* What each reduction means, once, for every CPU strategy. C has no templates, so an operator is a
 * prefix, such as rb_sum_f32, on these names:
 *
 *   _input, _state        the types of an element and of the running value
 *   _slot                 its place in a table: see dispatch.h
 *   _read(call, i)        element i
 *   _identity()           the state of no elements
 *   _lift(x, index)       the state of one element
 *   _combine(a, b)        the state of a's elements followed by b's
 *   _store(call, i, s)    writes result i */
#pragma once

#include <reducebench/cpu/elements.h>
#include <reducebench/cpu/statistics.h>
#include <reducebench/strategy.h>

#define RB_SLOT(type, op) ((int)(op) * RB_TYPE_COUNT + (int)(type))

/* NOLINTBEGIN(bugprone-macro-parentheses, misc-redundant-expression): arguments are types, and
 * x != x finds NaN in code that integers share. */

#define RB_OPERATOR_TYPES(Op, slot, Input, State)                                                  \
    typedef Input Op##_input;                                                                      \
    typedef State Op##_state;                                                                      \
    enum { Op##_slot = slot };

#define RB_READ_ONE(Op)                                                                            \
    static inline Op##_input Op##_read(const rb_call *call, int64_t i) {                           \
        return ((const Op##_input *)call->input)[i];                                               \
    }

/* An addition's terms, from a number of type `t`. */
#define RB_TERM_PLAIN(t, x) (rb_total##t)(x)
#define RB_TERM_ABSOLUTE(t, x) rb_magnitude##t(x)
#define RB_TERM_SQUARE(t, x) RB_TERM_PLAIN(t, x) * RB_TERM_PLAIN(t, x)

/* Takes the bodies of the steps as expressions: a lift in x, a combination in a and b, and a store
 * of s as result i. */
#define RB_OPERATOR_STEPS(Op, slot, t, State, identity, lift, combine, store)                      \
    RB_OPERATOR_TYPES(Op, slot, rb_element##t, State)                                              \
    RB_READ_ONE(Op)                                                                                \
    static inline State Op##_identity(void) {                                                      \
        return identity;                                                                           \
    }                                                                                              \
    static inline State Op##_lift(Op##_input element, int64_t index) {                             \
        (void)index;                                                                               \
        const rb_number##t x = rb_widen##t(element);                                               \
        return lift;                                                                               \
    }                                                                                              \
    static inline State Op##_combine(State a, State b) {                                           \
        return combine;                                                                            \
    }                                                                                              \
    static inline void Op##_store(const rb_call *call, int64_t i, State s) {                       \
        store;                                                                                     \
    }

#define RB_PUT(Type, output, value) (((Type *)(output))[i] = (Type)(value))

#define RB_DEFINE_ADDITION(Op, slot, t, variant)                                                   \
    RB_OPERATOR_STEPS(Op, slot, t, rb_total##t, 0, RB_TERM_##variant(t, x), a + b,                 \
                      RB_PUT(rb_total##t, call->output, s))

#define RB_DEFINE_PRODUCT(Op, slot, t, variant)                                                    \
    RB_OPERATOR_STEPS(Op, slot, t, rb_total##t, 1, RB_TERM_PLAIN(t, x), (a * b),                   \
                      RB_PUT(rb_total##t, call->output, s))

#define RB_NO_BETTER_SMALLEST(a, b) ((a) >= (b))
#define RB_NO_BETTER_LARGEST(a, b) ((a) <= (b))
#define RB_WORST_SMALLEST(t) rb_top##t()
#define RB_WORST_LARGEST(t) rb_bottom##t()

/* NaN beats every number, and ties with another NaN. */
#define RB_DEFINE_EXTREME(Op, slot, t, variant)                                                    \
    static inline bool Op##_beats(rb_number##t a, rb_number##t b) {                                \
        return !RB_NO_BETTER_##variant(a, b) & (b == b);                                           \
    }                                                                                              \
    RB_OPERATOR_STEPS(Op, slot, t, rb_number##t, RB_WORST_##variant(t), x,                         \
                      Op##_beats(b, a) ? b : a,                                                    \
                      RB_PUT(rb_element##t, call->output, rb_narrow##t(s)))

/* The index is unsigned so that the identity's -1 loses every tie. */
#define RB_ARG_EXTREME(Op, slot, Values)                                                           \
    typedef struct {                                                                               \
        Values##_state value;                                                                      \
        uint64_t index;                                                                            \
    } Op##_pair;                                                                                   \
    RB_OPERATOR_TYPES(Op, slot, Values##_input, Op##_pair)                                         \
    RB_READ_ONE(Op)                                                                                \
    static inline Op##_pair Op##_identity(void) {                                                  \
        return (Op##_pair){Values##_identity(), UINT64_MAX};                                       \
    }                                                                                              \
    static inline Op##_pair Op##_lift(Op##_input element, int64_t index) {                         \
        return (Op##_pair){Values##_lift(element, index), (uint64_t)index};                        \
    }                                                                                              \
    static inline Op##_pair Op##_combine(Op##_pair a, Op##_pair b) {                               \
        const bool take_b = b.index < a.index ? !Values##_beats(a.value, b.value)                  \
                                              : Values##_beats(b.value, a.value);                  \
        return take_b ? b : a;                                                                     \
    }                                                                                              \
    static inline void Op##_store(const rb_call *call, int64_t i, Op##_pair best) {                \
        Values##_store(call, i, best.value);                                                       \
        call->index[i] = (int64_t)best.index;                                                      \
    }

#define RB_ARG_SMALLEST(Op, slot, t) RB_ARG_EXTREME(Op, slot, rb_min##t)
#define RB_ARG_LARGEST(Op, slot, t) RB_ARG_EXTREME(Op, slot, rb_max##t)
#define RB_DEFINE_ARG_EXTREME(Op, slot, t, variant) RB_ARG_##variant(Op, slot, t)

/* A signed element has the bits of the unsigned result. */
#define RB_DEFINE_MAGNITUDE(Op, slot, t, variant)                                                  \
    RB_OPERATOR_STEPS(Op, slot, t, rb_total##t, 0, rb_magnitude##t(x), (b > a) | (b != b) ? b : a, \
                      RB_PUT(rb_element##t, call->output, rb_narrow##t((rb_number##t)s)))

#define RB_DEFINE_RANGE(Op, slot, t, variant)                                                      \
    typedef struct {                                                                               \
        rb_number##t min, max;                                                                     \
    } Op##_ends;                                                                                   \
    RB_OPERATOR_STEPS(                                                                             \
        Op, slot, t, Op##_ends, ((Op##_ends){rb_top##t(), rb_bottom##t()}), ((Op##_ends){x, x}),   \
        ((Op##_ends){rb_min##t##_combine(a.min, b.min), rb_max##t##_combine(a.max, b.max)}),       \
        (RB_PUT(rb_element##t, call->output, rb_narrow##t(s.min)),                                 \
         RB_PUT(rb_element##t, call->outputs[1], rb_narrow##t(s.max))))

#define RB_TRUTH(Op, slot, t, State, identity, combine)                                            \
    RB_OPERATOR_STEPS(Op, slot, t, State, identity, x != 0, combine, RB_PUT(State, call->output, s))
#define RB_TRUTH_ANY(Op, slot, t) RB_TRUTH(Op, slot, t, uint8_t, 0, (a | b))
#define RB_TRUTH_ALL(Op, slot, t) RB_TRUTH(Op, slot, t, uint8_t, 1, (a & b))
#define RB_TRUTH_COUNT(Op, slot, t) RB_TRUTH(Op, slot, t, int64_t, 0, (a + b))
#define RB_DEFINE_TRUTH(Op, slot, t, variant) RB_TRUTH_##variant(Op, slot, t)

#define RB_DEFINE_MEAN(Op, slot, t, variant)                                                       \
    RB_OPERATOR_STEPS(Op, slot, t, rb_counted_sum, (rb_counted_sum){0},                            \
                      ((rb_counted_sum){1, (double)x}),                                            \
                      ((rb_counted_sum){a.count + b.count, a.sum + b.sum}),                        \
                      RB_PUT(rb_real##t, call->output, s.sum / s.count))

#define RB_DEFINE_MOMENTS(Op, slot, t, variant)                                                    \
    RB_OPERATOR_STEPS(Op, slot, t, rb_moments, (rb_moments){0}, rb_moments_of((double)x),          \
                      rb_pool_moments(a, b),                                                       \
                      (RB_PUT(rb_real##t, call->output, s.count > 0 ? s.mean : NAN),               \
                       RB_PUT(rb_real##t, call->outputs[1], s.squares / s.count)))

#define RB_DEFINE_NORM(Op, slot, t, variant)                                                       \
    RB_OPERATOR_STEPS(Op, slot, t, rb_scaled_squares, (rb_scaled_squares){0},                      \
                      rb_scaled_square_of((double)x), rb_add_scaled_squares(a, b),                 \
                      RB_PUT(rb_real##t, call->output, rb_root_of_scaled_squares(s)))

#define RB_DEFINE_LOG_SUM(Op, slot, t, variant)                                                    \
    RB_OPERATOR_STEPS(Op, slot, t, rb_exponentials, ((rb_exponentials){-INFINITY, 0}),             \
                      ((rb_exponentials){(double)x, 1}), rb_add_exponentials(a, b),                \
                      RB_PUT(rb_real##t, call->output, s.top + log(s.sum)))

/* Its element is a pair, with one part from each input. */
#define RB_DEFINE_DOT(Op, slot, t, variant)                                                        \
    typedef struct {                                                                               \
        rb_element##t x, y;                                                                        \
    } Op##_pair;                                                                                   \
    RB_OPERATOR_TYPES(Op, slot, Op##_pair, rb_total##t)                                            \
    static inline Op##_pair Op##_read(const rb_call *call, int64_t i) {                            \
        return (Op##_pair){((const rb_element##t *)call->inputs[0])[i],                            \
                           ((const rb_element##t *)call->inputs[1])[i]};                           \
    }                                                                                              \
    static inline Op##_state Op##_identity(void) {                                                 \
        return 0;                                                                                  \
    }                                                                                              \
    static inline Op##_state Op##_lift(Op##_pair pair, int64_t index) {                            \
        return rb_sum##t##_lift(pair.x, index) * rb_sum##t##_lift(pair.y, index);                  \
    }                                                                                              \
    static inline Op##_state Op##_combine(Op##_state a, Op##_state b) {                            \
        return a + b;                                                                              \
    }                                                                                              \
    static inline void Op##_store(const rb_call *call, int64_t i, Op##_state total) {              \
        rb_sum##t##_store(call, i, total);                                                         \
    }

/* Every row of the table of operators, for every row of the table of types. */
#define RB_DEFINE_BUILT_IN(t, constant, number, name, kind, variant, ...)                          \
    RB_DEFINE_##kind(rb_##name##t, RB_SLOT(rb_type##t, constant), t, variant)
#define RB_DEFINE_OPERATORS(unused, constant, name, ...) RB_OP_TABLE(RB_DEFINE_BUILT_IN, _##name)
RB_TYPE_TABLE(RB_DEFINE_OPERATORS, )

/* NOLINTEND(bugprone-macro-parentheses, misc-redundant-expression) */
