#include "check/fold.h"

void rb_fold_start(rb_fold *fold, const rb_problem *problem) {
    memset(fold, 0, offsetof(rb_fold, exact));
    fold->problem = problem;
    fold->index = -1;
    rb_exact_clear(&fold->exact);
    if (problem->user) {
        problem->user->hooks->identity(&fold->user);
    }
}

static inline void add_real(rb_fold *fold, rb_op_variant term, double value, int64_t times) {
    const double magnitude = term == RB_VARIANT_SQUARE ? value * value : fabs(value);
    fold->scales[0] += magnitude * (double)times;
    fold->has_fraction = fold->has_fraction || value != floor(value);
    if (term == RB_VARIANT_SQUARE) {
        rb_exact_add_square(&fold->exact, value, times);
    } else {
        rb_exact_add(&fold->exact, term == RB_VARIANT_ABSOLUTE ? magnitude : value, times);
    }
}

static inline uint64_t integer_term(rb_type type, rb_op_variant term, uint64_t bits) {
    const uint64_t value = rb_extended(type, bits);
    if (term == RB_VARIANT_SQUARE) {
        return value * value;
    }
    return term == RB_VARIANT_ABSOLUTE && (value & rb_sign_bit(type)) ? 0 - value : value;
}

/* Only a strictly better element replaces the extreme, so ties go to the first. */
static inline void consider(rb_fold *fold, rb_type type, bool largest, uint64_t bits, int64_t at) {
    bool better = fold->index < 0;
    if (rb_is_float(type)) {
        const double value = rb_real_of(type, bits);
        const double best = rb_real_of(type, fold->bits);
        better |= (largest ? value > best : value < best) || (isnan(value) && !isnan(best));
    } else {
        const uint64_t value = rb_integer_order(type, bits);
        const uint64_t best = rb_integer_order(type, fold->bits);
        better |= largest ? value > best : value < best;
    }
    if (better) {
        fold->bits = bits;
        fold->index = at;
    }
}

/* A field's error is relative to the largest that it has been, had the fold finished there. */
static void combine_user(rb_fold *fold, const rb_value *next) {
    const rb_user_op *user = fold->problem->user;
    rb_value result;
    user->hooks->combine(&fold->user, next);
    user->hooks->finish(&result, &fold->user);
    for (int64_t field = 0; field < user->result.fields; field++) {
        const rb_type type = user->result.type[field];
        const uint64_t bits = rb_load_bits(type, result.bytes + user->result.offset[field], 0);
        const double magnitude = fabs(rb_real_of(type, bits));
        if (magnitude > fold->scales[field] && isfinite(magnitude)) {
            fold->scales[field] = magnitude;
        }
    }
}

static void fold_user_elements(rb_fold *fold, rb_run run) {
    for (int64_t k = 0; k < run.count; k++) {
        rb_value element;
        rb_value next;
        rb_read_element(fold->problem, run.first + k * run.stride, &element);
        fold->problem->user->hooks->transform(&next, &element);
        combine_user(fold, &next);
    }
}

/* Flattened, so that each copy of the loop in rb_fold_run() has its type as a constant. */
static inline void fold_scalars(rb_fold *fold, rb_type type, rb_run run) {
    const rb_array *file = fold->problem->file;
    rb_recipe recipe = fold->problem->recipe;
    recipe.type = type;
    const rb_op_kind kind = rb_op_kind_of(fold->problem->op);
    const rb_op_variant variant = rb_op_variant_of(fold->problem->op);
    for (int64_t k = 0, times; k < run.count; k += times) {
        const int64_t i = run.first + k * run.stride;
        const uint64_t bits = file ? rb_load_bits(type, file->data, i) : rb_recipe_bits(&recipe, i);
        times = file ? 1 : rb_recipe_run(&recipe, i);
        if (times > 1) {
            times = (times - 1) / run.stride + 1;
            times = times < run.count - k ? times : run.count - k;
        }
        switch (kind) {
        case RB_KIND_ADDITION:
            if (rb_is_float(type)) {
                add_real(fold, variant, rb_real_of(type, bits), times);
            } else {
                fold->bits += integer_term(type, variant, bits) * (uint64_t)times;
            }
            break;
        case RB_KIND_EXTREME:
        case RB_KIND_ARG_EXTREME:
            consider(fold, type, variant == RB_VARIANT_LARGEST, bits, fold->count + k);
            break;
        case RB_KIND_USER: break; /* its elements are not scalars */
        }
    }
}

#define FOLD_CASE(_, constant, ...)                                                                \
    case constant: fold_scalars(fold, constant, run); break;

__attribute__((flatten, noinline)) void rb_fold_run(rb_fold *fold, rb_run run) {
    if (fold->problem->user) {
        fold_user_elements(fold, run);
    } else {
        switch (fold->problem->recipe.type) { RB_TYPE_TABLE(FOLD_CASE, ) }
    }
    fold->count += run.count;
}

void rb_fold_elements(rb_fold *fold, rb_position from, int64_t end) {
    while (from.j < end) {
        const rb_run run = rb_shape_run(&fold->problem->shape, from, end);
        rb_fold_run(fold, run);
        from.j += run.count;
    }
}

void rb_fold_merge(rb_fold *fold, const rb_fold *later) {
    const rb_problem *problem = fold->problem;
    switch (rb_op_kind_of(problem->op)) {
    case RB_KIND_USER:
        combine_user(fold, &later->user);
        for (int field = 0; field < RB_MAX_FIELDS; field++) {
            fold->scales[field] = fmax(fold->scales[field], later->scales[field]);
        }
        break;
    case RB_KIND_ADDITION:
        fold->bits += later->bits;
        fold->scales[0] += later->scales[0];
        fold->has_fraction |= later->has_fraction;
        rb_exact_merge(&fold->exact, &later->exact);
        break;
    case RB_KIND_EXTREME:
    case RB_KIND_ARG_EXTREME:
        if (later->index >= 0) {
            consider(fold, problem->recipe.type, rb_seeks_largest(problem->op), later->bits,
                     fold->count + later->index);
        }
        break;
    }
    fold->count += later->count;
}

/* What every element beats or ties with. */
static uint64_t extreme_identity(rb_type type, bool largest) {
    if (rb_has_infinity(type)) {
        return rb_bits_of(type, largest ? -INFINITY : INFINITY);
    }
    return largest ? rb_lowest_bits(type) : rb_highest_bits(type);
}

static uint64_t total_bits(const rb_fold *fold, rb_type type, double *scale) {
    *scale = fold->scales[0];
    if (!rb_is_float(type)) {
        return fold->bits;
    }
    if (rb_squares(fold->problem->op)) {
        /* A square that underflows is rounded as coarsely as the least normal number. */
        const double least_normal = rb_real_of(type, (uint64_t)1 << (rb_precision(type) - 1));
        *scale += (double)fold->count * least_normal;
    }
    return rb_exact_round(&fold->exact, type);
}

void rb_fold_result(const rb_fold *fold, void *value, double *scales) {
    const rb_problem *problem = fold->problem;
    const rb_type type = rb_result_type(problem->recipe.type, problem->op);
    switch (rb_op_kind_of(problem->op)) {
    case RB_KIND_USER:
        problem->user->hooks->finish(value, &fold->user);
        memcpy(scales, fold->scales, (size_t)problem->user->result.fields * sizeof *scales);
        break;
    case RB_KIND_ADDITION: rb_store_bits(type, value, 0, total_bits(fold, type, scales)); break;
    case RB_KIND_EXTREME:
    case RB_KIND_ARG_EXTREME:
        *scales = 0;
        rb_store_bits(type, value, 0,
                      fold->index < 0 ? extreme_identity(type, rb_seeks_largest(problem->op))
                                      : fold->bits);
        break;
    }
}
