/* From a case to an operator, written once for all CPU strategies. A strategy writes its loops as
 * a macro over an operator's prefix, expands it with one of the lists below, and keeps the
 * resulting functions in a table:
 *
 *     #define ENTRY(Op) [Op##_slot] = Op##_loop,
 *     static loop *const loops[RB_SLOTS] = {RB_EACH_OPERATOR(ENTRY)};
 *     ... loops[rb_slot_of(what)] ... */
#pragma once

#include <reducebench/cpu_operators.h>

#ifdef RB_WITH_OPERATOR
/* A user's operator was compiled in ahead of this file, and is the only one. */
typedef rb_user_element rb_own_input;
typedef rb_user_value rb_own_state;
enum { rb_own_slot = RB_SLOT(0, RB_USER_OP) };
#define rb_own_identity rb_user_identity
#define rb_own_lift(element, index) ((void)(index), rb_user_lift(element))
#define rb_own_combine rb_user_combine
#define rb_own_store(call, i, state) (((rb_user_value *)(call)->output)[i] = (state))

#define RB_EACH_VALUE_OPERATOR(X) X(rb_own)
#define RB_EACH_EXTREME(X)
#define RB_EACH_OPERATOR(X) X(rb_own)
#define RB_EACH_SCAN_OPERATOR(X) X(rb_own)
#else
/* clang-format off */
#define RB_EACH_TYPE(X, op) \
    X(op##_i8) X(op##_i32) X(op##_i64) X(op##_f16) X(op##_bf16) X(op##_f32) X(op##_f64)

/* Operators whose result is a value alone. */
#define RB_EACH_VALUE_OPERATOR(X) \
    RB_EACH_TYPE(X, rb_sum) RB_EACH_TYPE(X, rb_asum) RB_EACH_TYPE(X, rb_sumsq) \
    RB_EACH_TYPE(X, rb_min) RB_EACH_TYPE(X, rb_max)
/* argmin and argmax. X is handed min or max, and pastes rb_arg or rb_ in front. */
#define RB_EACH_EXTREME(X) RB_EACH_TYPE(X, min) RB_EACH_TYPE(X, max)
#define RB_EACH_OPERATOR(X) \
    RB_EACH_VALUE_OPERATOR(X) RB_EACH_TYPE(X, rb_argmin) RB_EACH_TYPE(X, rb_argmax)
#define RB_EACH_SCAN_OPERATOR(X) X(rb_sum_i32) X(rb_sum_i64) X(rb_sum_f32) X(rb_sum_f64)
/* clang-format on */
#endif

enum { RB_SLOTS = RB_SLOT(0, RB_USER_OP) + 1 };

static inline int rb_slot_of(const rb_case *what) {
    return RB_SLOT(what->op == RB_USER_OP ? 0 : what->type, what->op);
}

#define RB_NOT_BUILT "not built for this type and operator"

/* The elements from `begin` up to `end`. */
typedef struct rb_range {
    int64_t begin, end;
} rb_range;

/* Part `i` of a range that is cut every `length` elements. */
static inline rb_range rb_part_of(rb_range all, int64_t length, int64_t i) {
    const int64_t begin = all.begin + i * length;
    return (rb_range){begin, length < all.end - begin ? begin + length : all.end};
}

/* The elements behind one result. A whole array is a single row. */
static inline rb_range rb_row_of(const rb_call *call, int64_t row) {
    const rb_range all = {0, call->what->n};
    switch (call->what->shape) {
    case RB_ROWS: return rb_part_of(all, call->what->row_length, row);
    case RB_RAGGED: return (rb_range){call->row_offsets[row], call->row_offsets[row + 1]};
    default: return all;
    }
}

/* The `plan` of a strategy that takes every case and needs no scratch. */
static inline const char *rb_accept_any_case(const rb_case *what, rb_plan *chosen) {
    (void)what;
    (void)chosen;
    return NULL;
}
