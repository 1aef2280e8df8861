/* What each reduction means, once, for every CPU strategy. C has no templates, so an operator is a
 * prefix, such as rb_sum_f32, on these names:
 *
 *   _input, _state        the types of an element and of the running value
 *   _slot                 its place in a table: see cpu_dispatch.h
 *   _identity()           the state of no elements
 *   _lift(x, index)       the state of one element
 *   _combine(a, b)        the state of a's elements followed by b's
 *   _store(call, i, s)    writes result i */
#pragma once

#include <math.h>
#include <reducebench/cpu_halves.h>
#include <reducebench/strategy.h>
#include <stdbool.h>

#define RB_SLOT(type, op) ((int)(op) * (RB_F64 + 1) + (int)(type))

/* NOLINTBEGIN(bugprone-macro-parentheses, misc-redundant-expression): arguments are types, and
 * x != x finds NaN in code that integers share. */

#define RB_OPERATOR_TYPES(Op, slot, Input, State)                                                  \
    typedef Input Op##_input;                                                                      \
    typedef State Op##_state;                                                                      \
    enum { Op##_slot = slot };

/* `term` is an expression in x, the widened element. Integer totals are unsigned, so they wrap. */
#define RB_ADDITION(Op, slot, Input, Value, widen, Total, term)                                    \
    RB_OPERATOR_TYPES(Op, slot, Input, Total)                                                      \
    static inline Total Op##_identity(void) {                                                      \
        return 0;                                                                                  \
    }                                                                                              \
    static inline Total Op##_lift(Input element, int64_t index) {                                  \
        (void)index;                                                                               \
        const Value x = widen(element);                                                            \
        return term;                                                                               \
    }                                                                                              \
    static inline Total Op##_combine(Total a, Total b) {                                           \
        return a + b;                                                                              \
    }                                                                                              \
    static inline void Op##_store(const rb_call *call, int64_t i, Total total) {                   \
        ((Total *)call->output)[i] = total;                                                        \
    }

/* NaN beats every number, and ties with another NaN. */
#define RB_EXTREME(Op, slot, Input, Value, widen, narrow, no_better_than, worst)                   \
    RB_OPERATOR_TYPES(Op, slot, Input, Value)                                                      \
    static inline bool Op##_beats(Value a, Value b) {                                              \
        return !(a no_better_than b) & (b == b);                                                   \
    }                                                                                              \
    static inline Value Op##_identity(void) {                                                      \
        return worst;                                                                              \
    }                                                                                              \
    static inline Value Op##_lift(Input element, int64_t index) {                                  \
        (void)index;                                                                               \
        return widen(element);                                                                     \
    }                                                                                              \
    static inline Value Op##_combine(Value a, Value b) {                                           \
        return Op##_beats(b, a) ? b : a;                                                           \
    }                                                                                              \
    static inline void Op##_store(const rb_call *call, int64_t i, Value best) {                    \
        ((Input *)call->output)[i] = narrow(best);                                                 \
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

#define RB_OPERATORS(t, type, Input, Value, widen, narrow, Total, magnitude, lowest, highest)      \
    RB_ADDITION(rb_sum_##t, RB_SLOT(type, RB_SUM), Input, Value, widen, Total, (Total)x)           \
    RB_ADDITION(rb_asum_##t, RB_SLOT(type, RB_ASUM), Input, Value, widen, Total, magnitude)        \
    RB_ADDITION(rb_sumsq_##t, RB_SLOT(type, RB_SUMSQ), Input, Value, widen, Total,                 \
                ((Total)x) * ((Total)x))                                                           \
    RB_EXTREME(rb_min_##t, RB_SLOT(type, RB_MIN), Input, Value, widen, narrow, >=, highest)        \
    RB_EXTREME(rb_max_##t, RB_SLOT(type, RB_MAX), Input, Value, widen, narrow, <=, lowest)         \
    RB_ARG_EXTREME(rb_argmin_##t, RB_SLOT(type, RB_ARGMIN), rb_min_##t)                            \
    RB_ARG_EXTREME(rb_argmax_##t, RB_SLOT(type, RB_ARGMAX), rb_max_##t)

#define RB_AS_IS(x) (x)
#define RB_INTEGER_OPERATORS(t, type, Input, Total, lowest, highest)                               \
    RB_OPERATORS(t, type, Input, Input, RB_AS_IS, RB_AS_IS, Total,                                 \
                 x < 0 ? 0 - (Total)x : (Total)x, lowest, highest)
#define RB_FLOAT_OPERATORS(t, type, Input, Value, widen, narrow, absolute)                         \
    RB_OPERATORS(t, type, Input, Value, widen, narrow, Value, absolute(x), -(Value)INFINITY,       \
                 (Value)INFINITY)

RB_INTEGER_OPERATORS(i8, RB_I8, int8_t, uint64_t, INT8_MIN, INT8_MAX)
RB_INTEGER_OPERATORS(i32, RB_I32, int32_t, uint32_t, INT32_MIN, INT32_MAX)
RB_INTEGER_OPERATORS(i64, RB_I64, int64_t, uint64_t, INT64_MIN, INT64_MAX)
RB_FLOAT_OPERATORS(f16, RB_F16, uint16_t, float, rb_widen_f16, rb_narrow_f16, fabsf)
RB_FLOAT_OPERATORS(bf16, RB_BF16, uint16_t, float, rb_widen_bf16, rb_narrow_bf16, fabsf)
RB_FLOAT_OPERATORS(f32, RB_F32, float, float, RB_AS_IS, RB_AS_IS, fabsf)
RB_FLOAT_OPERATORS(f64, RB_F64, double, double, RB_AS_IS, RB_AS_IS, fabs)

/* NOLINTEND(bugprone-macro-parentheses, misc-redundant-expression) */
