/* What each reduction means, once, for every CPU strategy. C has no templates, so an operator is a
 * prefix, such as rb_sum_f32, on these names:
 *
 *   _input, _state        the types of an element and of the running value
 *   _slot                 its place in a table: see dispatch.h
 *   _identity()           the state of no elements
 *   _lift(x, index)       the state of one element
 *   _combine(a, b)        the state of a's elements followed by b's
 *   _store(call, i, s)    writes result i */
#pragma once

#include <reducebench/cpu/elements.h>
#include <reducebench/strategy.h>

#define RB_SLOT(type, op) ((int)(op) * RB_TYPE_COUNT + (int)(type))

/* NOLINTBEGIN(bugprone-macro-parentheses, misc-redundant-expression): arguments are types, and
 * x != x finds NaN in code that integers share. */

#define RB_OPERATOR_TYPES(Op, slot, Input, State)                                                  \
    typedef Input Op##_input;                                                                      \
    typedef State Op##_state;                                                                      \
    enum { Op##_slot = slot };

/* An addition's terms, from a number of type `t`. */
#define RB_TERM_PLAIN(t, x) (rb_total##t)(x)
#define RB_TERM_ABSOLUTE(t, x) rb_magnitude##t(x)
#define RB_TERM_SQUARE(t, x) RB_TERM_PLAIN(t, x) * RB_TERM_PLAIN(t, x)

#define RB_DEFINE_ADDITION(Op, slot, t, variant)                                                   \
    RB_OPERATOR_TYPES(Op, slot, rb_element##t, rb_total##t)                                        \
    static inline Op##_state Op##_identity(void) {                                                 \
        return 0;                                                                                  \
    }                                                                                              \
    static inline Op##_state Op##_lift(Op##_input element, int64_t index) {                        \
        (void)index;                                                                               \
        const rb_number##t x = rb_widen##t(element);                                               \
        return RB_TERM_##variant(t, x);                                                            \
    }                                                                                              \
    static inline Op##_state Op##_combine(Op##_state a, Op##_state b) {                            \
        return a + b;                                                                              \
    }                                                                                              \
    static inline void Op##_store(const rb_call *call, int64_t i, Op##_state total) {              \
        ((Op##_state *)call->output)[i] = total;                                                   \
    }

#define RB_NO_BETTER_SMALLEST(a, b) ((a) >= (b))
#define RB_NO_BETTER_LARGEST(a, b) ((a) <= (b))
#define RB_WORST_SMALLEST(t) rb_top##t()
#define RB_WORST_LARGEST(t) rb_bottom##t()

/* NaN beats every number, and ties with another NaN. */
#define RB_DEFINE_EXTREME(Op, slot, t, variant)                                                    \
    RB_OPERATOR_TYPES(Op, slot, rb_element##t, rb_number##t)                                       \
    static inline bool Op##_beats(Op##_state a, Op##_state b) {                                    \
        return !RB_NO_BETTER_##variant(a, b) & (b == b);                                           \
    }                                                                                              \
    static inline Op##_state Op##_identity(void) {                                                 \
        return RB_WORST_##variant(t);                                                              \
    }                                                                                              \
    static inline Op##_state Op##_lift(Op##_input element, int64_t index) {                        \
        (void)index;                                                                               \
        return rb_widen##t(element);                                                               \
    }                                                                                              \
    static inline Op##_state Op##_combine(Op##_state a, Op##_state b) {                            \
        return Op##_beats(b, a) ? b : a;                                                           \
    }                                                                                              \
    static inline void Op##_store(const rb_call *call, int64_t i, Op##_state best) {               \
        ((Op##_input *)call->output)[i] = rb_narrow##t(best);                                      \
    }

/* The index is unsigned so that the identity's -1 loses every tie. */
#define RB_ARG_EXTREME(Op, slot, Values)                                                           \
    typedef struct {                                                                               \
        Values##_state value;                                                                      \
        uint64_t index;                                                                            \
    } Op##_pair;                                                                                   \
    RB_OPERATOR_TYPES(Op, slot, Values##_input, Op##_pair)                                         \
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

/* Every row of the table of operators, for every row of the table of types. */
#define RB_DEFINE_OPERATOR(t, constant, number, name, kind, variant, ...)                          \
    RB_DEFINE_##kind(rb_##name##t, RB_SLOT(rb_type##t, constant), t, variant)
#define RB_DEFINE_OPERATORS(unused, constant, name, ...) RB_OP_TABLE(RB_DEFINE_OPERATOR, _##name)
RB_TYPE_TABLE(RB_DEFINE_OPERATORS, )

/* NOLINTEND(bugprone-macro-parentheses, misc-redundant-expression) */
