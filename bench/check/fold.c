#include "check/fold.h"

#include <float.h>

void rb_fold_start(rb_fold *fold, const rb_problem *problem) {
    memset(fold, 0, offsetof(rb_fold, exact));
    fold->problem = problem;
    fold->index = -1;
    rb_exact_clear(&fold->exact);
    if (problem->user) {
        problem->user->hooks->identity(&fold->user);
    }
}

static inline void add_real(rb_fold *fold, rb_op op, double value, int64_t times) {
    const double magnitude = op == RB_SUMSQ ? value * value : fabs(value);
    fold->scales[0] += magnitude * (double)times;
    fold->has_fraction = fold->has_fraction || value != floor(value);
    if (op == RB_SUMSQ) {
        rb_exact_add_square(&fold->exact, value, times);
    } else {
        rb_exact_add(&fold->exact, op == RB_ASUM ? magnitude : value, times);
    }
}

static inline uint64_t integer_term(rb_op op, int64_t value) {
    const uint64_t wrapping = (uint64_t)value;
    if (op == RB_SUMSQ) {
        return wrapping * wrapping;
    }
    return op == RB_ASUM && value < 0 ? 0 - wrapping : wrapping;
}

/* Only a strictly better element replaces the extreme, so ties go to the first. */
static inline void consider(rb_fold *fold, rb_type type, bool largest, uint64_t bits, int64_t at) {
    bool better = fold->index < 0;
    if (rb_is_float(type)) {
        const double value = rb_real_of(type, bits);
        const double best = rb_real_of(type, fold->bits);
        better |= (largest ? value > best : value < best) || (isnan(value) && !isnan(best));
    } else {
        const int64_t value = rb_integer_of(type, bits);
        const int64_t best = rb_integer_of(type, fold->bits);
        better |= largest ? value > best : value < best;
    }
    if (better) {
        fold->bits = bits;
        fold->index = at;
    }
}

static void combine_user(rb_fold *fold, const rb_value *next) {
    const rb_user_op *user = fold->problem->user;
    user->hooks->combine(&fold->user, next);
    for (int64_t field = 0; field < user->value.fields; field++) {
        const rb_type type = user->value.type[field];
        const uint64_t bits = rb_load_bits(type, fold->user.bytes + user->value.offset[field], 0);
        const double magnitude = fabs(rb_real_of(type, bits));
        fold->scales[field] = magnitude > fold->scales[field] ? magnitude : fold->scales[field];
    }
}

static void fold_user_elements(rb_fold *fold, int64_t first, int64_t end) {
    const rb_problem *problem = fold->problem;
    const int64_t fields = problem->user->element.fields;
    for (int64_t i = first; i < end; i++) {
        rb_value element;
        rb_value next;
        for (int64_t field = 0; field < fields; field++) {
            rb_store_bits(problem->recipe.type, &element, field,
                          rb_problem_scalar(problem, i * fields + field));
        }
        problem->user->hooks->transform(&next, &element);
        combine_user(fold, &next);
    }
}

/* Flattened, so that each copy of the loop in rb_fold_elements() has its type as a constant. */
static inline void fold_scalars(rb_fold *fold, rb_type type, int64_t first, int64_t end) {
    rb_problem problem = *fold->problem;
    problem.recipe.type = type;
    for (int64_t i = first, times; i < end; i += times) {
        const uint64_t bits = rb_problem_scalar(&problem, i);
        times = problem.file ? 1 : rb_recipe_run(&problem.recipe, i);
        times = times < end - i ? times : end - i;
        if (!(RB_BIT(problem.op) & RB_SUMS)) {
            consider(fold, type, rb_seeks_largest(problem.op), bits, i);
        } else if (rb_is_float(type)) {
            add_real(fold, problem.op, rb_real_of(type, bits), times);
        } else {
            fold->bits += integer_term(problem.op, rb_integer_of(type, bits)) * (uint64_t)times;
        }
    }
}

__attribute__((flatten)) void rb_fold_elements(rb_fold *fold, int64_t first, int64_t end) {
    fold->count += end - first;
    if (fold->problem->user) {
        fold_user_elements(fold, first, end);
        return;
    }
    switch (fold->problem->recipe.type) {
    case RB_I8: fold_scalars(fold, RB_I8, first, end); break;
    case RB_I32: fold_scalars(fold, RB_I32, first, end); break;
    case RB_I64: fold_scalars(fold, RB_I64, first, end); break;
    case RB_F16: fold_scalars(fold, RB_F16, first, end); break;
    case RB_BF16: fold_scalars(fold, RB_BF16, first, end); break;
    case RB_F32: fold_scalars(fold, RB_F32, first, end); break;
    case RB_F64: fold_scalars(fold, RB_F64, first, end); break;
    }
}

void rb_fold_merge(rb_fold *fold, const rb_fold *later) {
    const rb_problem *problem = fold->problem;
    fold->count += later->count;
    if (problem->user) {
        combine_user(fold, &later->user);
        for (int field = 0; field < RB_MAX_FIELDS; field++) {
            fold->scales[field] = fmax(fold->scales[field], later->scales[field]);
        }
    } else if (RB_BIT(problem->op) & RB_SUMS) {
        fold->bits += later->bits;
        fold->scales[0] += later->scales[0];
        fold->has_fraction |= later->has_fraction;
        rb_exact_merge(&fold->exact, &later->exact);
    } else if (later->index >= 0) {
        consider(fold, problem->recipe.type, rb_seeks_largest(problem->op), later->bits,
                 later->index);
    }
}

static uint64_t extreme_identity(rb_type type, bool largest) {
    if (rb_is_float(type)) {
        return rb_bits_of(type, largest ? -INFINITY : INFINITY);
    }
    return largest ? rb_sign_bit(type) : rb_sign_bit(type) - 1;
}

void rb_fold_result(const rb_fold *fold, void *value, double *scales) {
    const rb_problem *problem = fold->problem;
    if (problem->user) {
        memcpy(value, &fold->user, (size_t)problem->user->value.size);
        memcpy(scales, fold->scales, (size_t)problem->user->value.fields * sizeof *scales);
        return;
    }
    const rb_type type = rb_result_type(problem->recipe.type, problem->op);
    uint64_t bits = fold->bits;
    *scales = fold->scales[0];
    if (!(RB_BIT(problem->op) & RB_SUMS)) {
        bits = fold->index < 0 ? extreme_identity(type, rb_seeks_largest(problem->op)) : bits;
    } else if (rb_is_float(type)) {
        bits = rb_exact_round(&fold->exact, type);
        if (problem->op == RB_SUMSQ) {
            /* A square that underflows is rounded as coarsely as the least normal number. */
            *scales += (double)fold->count * (type == RB_F32 ? FLT_MIN : DBL_MIN);
        }
    }
    rb_store_bits(type, value, 0, bits);
}
