/* From a case to an operator, written once for all CPU strategies. A strategy writes its loops as
 * a macro over an operator's prefix, expands it with one of the lists below, and keeps the
 * resulting functions in a table:
 *
 *     #define ENTRY(Op) [Op##_slot] = RB_IF_BUILT(Op, Op##_loop),
 *     static loop *const loops[RB_SLOTS] = {RB_EACH_OPERATOR(ENTRY)};
 *     ... loops[rb_slot_of(what)] ... */
#pragma once

#include <reducebench/cpu/operators.h>
#include <reducebench/instances.h>

#ifdef RB_WITH_OPERATOR
/* A user's operator was compiled in ahead of this file, and is the only one. */
typedef rb_user_element rb_own_input;
typedef rb_user_value rb_own_state;
enum { rb_own_slot = RB_SLOT(0, RB_USER_OP) };
#define rb_own_identity rb_user_identity
#define rb_own_lift(element, index) ((void)(index), rb_user_lift(element))
#define rb_own_combine rb_user_combine
#define rb_own_store(call, i, state) (((rb_user_result *)(call)->output)[i] = rb_user_finish(state))
/* An element, of one input or of two. */
#define RB_ELEMENT(Op, call, i)                                                                    \
    rb_user_element_of(((const rb_user_input *)(call)->inputs[0])[i],                              \
                       ((const rb_user_input *)(call)->inputs[(call)->input_count - 1])[i])

#define RB_EACH_EXTREME(X)
#define RB_EACH_OPERATOR(X) X(rb_own)
#define RB_EACH_CUMSUM(X) X(rb_own)
#define RB_EACH_SCAN(X) X(rb_own)
#else
#define RB_ELEMENT(Op, call, i) Op##_read(call, i)

/* X(op_t) for each type t, or each float. The table passes one value through, so X and op go as a
 * pair. */
#ifdef __clang_analyzer__ /* every instance has the same lines, and takes it a second */
#define RB_EACH_TYPE(X, op) X(op##_i8) X(op##_f32)
#else
#define RB_EACH_TYPE(X, op) RB_TYPE_TABLE(RB_ON_TYPE, (X, op))
#endif
#define RB_EACH_FLOAT(X, op) RB_TYPE_TABLE(RB_ON_FLOAT, (X, op))
#define RB_ON_TYPE(pair, constant, name, ...) RB_APPLY_PAIR(pair, _##name)
#define RB_ON_FLOAT(pair, constant, name, of_class, ...) RB_IF_##of_class(pair, _##name)
#define RB_IF_SIGNED(pair, t)
#define RB_IF_UNSIGNED(pair, t)
#define RB_IF_BOOL(pair, t)
#define RB_IF_FLOAT(pair, t) RB_APPLY_PAIR(pair, t)
#define RB_IF_FINITE_FLOAT(pair, t) RB_APPLY_PAIR(pair, t)
#define RB_APPLY_PAIR(pair, t) RB_APPLY_PARTS(RB_PARTS_OF pair, t)
#define RB_PARTS_OF(X, op) X, op
#define RB_APPLY_PARTS(...) RB_APPLY(__VA_ARGS__)
#define RB_APPLY(X, op, t) X(op##t)

/* Each built-in operator on each type. */
#define RB_EACH_OPERATOR(X) RB_OP_TABLE(RB_ON_OPERATOR, X)
#define RB_ON_OPERATOR(X, constant, number, name, ...) RB_EACH_TYPE(X, rb_##name)

/* For argmin and argmax. X gets a name such as min_f32, so it can form both rb_argmin_f32 and the
 * operator that compares its values, rb_min_f32. */
#define RB_EACH_EXTREME(X) RB_EACH_TYPE(X, min) RB_EACH_TYPE(X, max)

/* cumsum on each type; and with cummin and cummax. */
#define RB_EACH_CUMSUM(X) RB_EACH_TYPE(X, rb_sum)
#define RB_EACH_SCAN(X) RB_EACH_CUMSUM(X) RB_EACH_TYPE(X, rb_min) RB_EACH_TYPE(X, rb_max)
#endif

enum { RB_SLOTS = RB_SLOT(0, RB_OP_END) };

static inline int rb_slot_of(const rb_case *what) {
    return RB_SLOT(what->op == RB_USER_OP ? 0 : what->type, what->op);
}

/* NULL for an instance that instances.h leaves out, so that the compiler drops its function. */
#define RB_IF_BUILT(Op, function)                                                                  \
    (RB_IS_BUILT(Op##_slot % RB_TYPE_COUNT, Op##_slot / RB_TYPE_COUNT) ? (function) : NULL)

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
