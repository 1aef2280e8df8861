#include "verify/specials.h"

#include "check/row_data.h"
#include "model/names.h"
#include "ops/table.h"
#include "support/memory.h"
#include "verify/fills.h"

typedef enum value {
    MIXED, /* as a background only: small steps of both signs */
    SUBNORMALS,
    FAR_SCALES, /* small steps, 2^60 times as large in some bins as in others */
    OFFSET,     /* these four are clusters */
    FAR_OFFSET,
    HUGE_VALUES,
    TINY_VALUES,
    ZERO,
    MINUS_ZERO,
    NOT_A_NUMBER,
    MINUS_NAN,
    LEAST_NAN, /* signalling, and an infinity to code that reads only the high bits */
    MINUS_LEAST_NAN,
    FULL_NAN, /* rounding it to a narrower type carries into the sign */
    MINUS_FULL_NAN,
    PLUS_INFINITY,
    MINUS_INFINITY,
    LEAST_POSITIVE,
    ONE,
    LOWEST,
    HIGHEST
} value;

enum { FIRST = 1, MIDDLE = 2, LAST = 4 };

static const struct special {
    const char *name;
    value background, planted;
    unsigned places;
    bool for_integers_too;
    value last;         /* what the last place gets, if not `planted` */
    bool one_at_a_time; /* a pass for each place, so that none hides another */
    bool is_on_request; /* of an operation, among its `hard_cases` */
    bool leads;         /* see rb_pattern_leads_its_kind() */
} specials[] = {
    {"nan-first", MIXED, NOT_A_NUMBER, FIRST},
    {"nan-inside", MIXED, NOT_A_NUMBER, MIDDLE, .leads = true},
    {"nan-last", MIXED, NOT_A_NUMBER, LAST, .leads = true},
    {"nan-twice", MIXED, NOT_A_NUMBER, MIDDLE | LAST},
    {"minus-nan", MIXED, MINUS_NAN, MIDDLE | LAST, .one_at_a_time = true},
    {"least-nan", MIXED, LEAST_NAN, MIDDLE | LAST, .one_at_a_time = true},
    {"minus-least-nan", MIXED, MINUS_LEAST_NAN, MIDDLE | LAST, .one_at_a_time = true},
    {"full-nan", MIXED, FULL_NAN, MIDDLE | LAST, .one_at_a_time = true},
    {"minus-full-nan", MIXED, MINUS_FULL_NAN, MIDDLE | LAST, .one_at_a_time = true},
    /* Any order among NaNs picks the later in one of these two. */
    {"nans-rising", MIXED, LEAST_NAN, MIDDLE | LAST, .last = MINUS_FULL_NAN},
    {"nans-falling", MIXED, MINUS_FULL_NAN, MIDDLE | LAST, .last = LEAST_NAN},
    {"inf-first", MIXED, PLUS_INFINITY, FIRST},
    {"inf-inside", MIXED, PLUS_INFINITY, MIDDLE, .leads = true},
    {"inf-last", MIXED, PLUS_INFINITY, LAST},
    {"minus-inf", MIXED, MINUS_INFINITY, FIRST | LAST, .leads = true},
    {"inf-both", MIXED, PLUS_INFINITY, MIDDLE | LAST, .last = MINUS_INFINITY},
    {"all-inf", PLUS_INFINITY, .leads = true},
    {"all-minus-inf", MINUS_INFINITY, .leads = true},
    {"zeros-plus", MINUS_ZERO, ZERO, MIDDLE},
    {"zeros-minus", ZERO, MINUS_ZERO, FIRST | LAST},
    {"subnormals", SUBNORMALS, .leads = true},
    {"subnormal-first", ZERO, LEAST_POSITIVE, FIRST},
    {"subnormal-inside", ZERO, LEAST_POSITIVE, MIDDLE, .leads = true},
    {"subnormal-last", ZERO, LEAST_POSITIVE, LAST},
    {"ties-high", ZERO, ONE, MIDDLE | LAST, .for_integers_too = true, .leads = true},
    {"ties-low", ONE, ZERO, MIDDLE | LAST, .for_integers_too = true, .leads = true},
    {"lowest", LOWEST, .for_integers_too = true, .leads = true},
    {"highest", HIGHEST, .for_integers_too = true, .leads = true},
    {"minus-zero-inside", MIXED, MINUS_ZERO, MIDDLE, true, .is_on_request = true},
    {"masked", MINUS_INFINITY, ZERO, MIDDLE | LAST, .is_on_request = true, .leads = true},
    {"offset", OFFSET, .for_integers_too = true, .is_on_request = true},
    {"far-offset", FAR_OFFSET, .for_integers_too = true, .is_on_request = true, .leads = true},
    {"huge", HUGE_VALUES, .is_on_request = true, .leads = true},
    {"tiny", TINY_VALUES, .is_on_request = true, .leads = true},
    {"far-scales", FAR_SCALES, .leads = true},
};
_Static_assert(RB_COUNT(specials) == RB_SPECIAL_COUNT, "a name each");

const char *rb_special_name(int number) {
    return specials[number].name;
}

bool rb_special_leads_its_kind(int number) {
    return specials[number].leads;
}

static uint64_t bits_of(rb_type type, value which) {
    const uint64_t sign = rb_sign_bit(type);
    const uint64_t least_nan = rb_highest_bits(type) + (rb_has_infinity(type) ? 2 : 1);
    switch (which) {
    case MINUS_ZERO: return sign;
    case NOT_A_NUMBER: return rb_bits_of(type, NAN);
    case MINUS_NAN: return sign | rb_bits_of(type, NAN);
    case LEAST_NAN: return least_nan;
    case MINUS_LEAST_NAN: return sign | least_nan;
    case FULL_NAN: return sign - 1;
    case MINUS_FULL_NAN: return sign | (sign - 1);
    case PLUS_INFINITY: return rb_bits_of(type, INFINITY);
    case MINUS_INFINITY: return rb_bits_of(type, -INFINITY);
    case LEAST_POSITIVE: return 1;
    case ONE: return rb_bits_of(type, 1);
    case LOWEST: return rb_lowest_bits(type);
    case HIGHEST: return rb_highest_bits(type);
    default: return 0;
    }
}

/* A sum's proof data, which for the extremes is full of ties. */
static rb_problem mixed(rb_problem problem, bool both_signs) {
    const rb_operation *operation = problem.operation;
    problem.operation = operation->adds ? operation : rb_reduction_with(RB_SUM);
    problem = rb_proof_with_signs(problem, both_signs, 0);
    problem.operation = operation;
    problem.is_proof &= operation->adds || operation->rounding == RB_NEVER_ROUNDS;
    return problem;
}

static rb_problem constant(rb_problem problem, value fill) {
    /* Long sums of ones, and of the limits, round. */
    return rb_filled_with(problem, bits_of(problem.recipe.type, fill), fill < ONE);
}

/* The offsets put the mean 2 10^4 and 10^6 deviations from zero, or 10^12 in 64 bits. The squares
 * of the others overflow or underflow, and their sums don't. */
static rb_problem cluster(rb_problem problem, value which) {
    rb_recipe *recipe = &problem.recipe;
    recipe->kind = RB_CLUSTER;
    if (which == OFFSET || which == FAR_OFFSET) {
        const double unit = rb_is_float(recipe->type) ? 1 : 4;
        const double far = rb_width(recipe->type) == 64 ? 1e12 : 1e6;
        recipe->center = unit * (which == OFFSET ? 1e4 : far);
        recipe->step = unit / 4;
        recipe->levels = which == OFFSET ? 3 : 6;
    } else {
        const int exponent = rb_exponent_bias(recipe->type) * 2 / 3;
        recipe->step = ldexp(1, which == HUGE_VALUES ? exponent : -exponent);
        recipe->levels = 15;
        recipe->both_signs = true;
    }
    return problem;
}

static rb_problem subnormals(const rb_problem *plain) {
    rb_problem problem = mixed(*plain, true);
    rb_recipe *recipe = &problem.recipe;
    problem.is_proof &= recipe->kind == RB_SPACED_STEPS && recipe->stride == 1;
    recipe->kind = RB_SUBNORMALS;
    if (problem.operation->rounding == RB_ALWAYS_ROUNDS) {
        /* Its tolerance would hide the loss of the least of them. */
        recipe->levels = (uint32_t)(rb_precision_mask(recipe->type) >> 1);
        recipe->both_signs = false;
    }
    return problem;
}

/* A power of two rounds nothing, so a sum's proof stays one. */
static rb_problem far_scales(const rb_problem *plain, rb_array *storage) {
    rb_problem problem = mixed(*plain, true);
    const rb_type type = problem.recipe.type;
    const rb_geometry *shape = &problem.shape;
    bool has_room = true;
    for (int64_t row = 0; row < shape->rows && has_room; row++) {
        const int exponent = rb_bin_of_row(shape, row) % 2 ? 30 : -30;
        for (rb_position at = {row, 0}; at.j < rb_shape_row_length(shape, row) && has_room;
             at.j++) {
            const uint64_t bits = rb_problem_scalar(&problem, rb_shape_element(shape, at));
            has_room = rb_set_element(&problem, storage, at,
                                      rb_bits_of(type, ldexp(rb_real_of(type, bits), exponent)));
        }
    }
    return has_room ? problem : mixed(*plain, true);
}

static rb_problem background_of(const struct special *special, const rb_problem *plain,
                                rb_array *storage) {
    switch (special->background) {
    case MIXED:
        /* Only among zeros does a NaN or an infinity decide `any`. */
        return rb_is_logical(plain) && plain->operation->direction > 0 ? constant(*plain, ZERO)
                                                                       : mixed(*plain, true);
    case SUBNORMALS: return subnormals(plain);
    case FAR_SCALES: return far_scales(plain, storage);
    case OFFSET:
    case FAR_OFFSET:
    case HUGE_VALUES:
    case TINY_VALUES: return cluster(*plain, special->background);
    default: return constant(*plain, special->background);
    }
}

/* The middle differs from row to row. */
static int64_t special_place(unsigned place, int64_t length, uint64_t turn) {
    if (place != MIDDLE) {
        return place == FIRST ? 0 : length - 1;
    }
    return turn ? (int64_t)(rb_random_at(0, turn) % (uint64_t)length) : length * 2 / 5;
}

/* Some rows are left plain, which shows a value that leaks into a neighbour. */
rb_problem rb_special_problem(int number, const rb_problem *plain, rb_array *storage,
                              int64_t pass) {
    const struct special *special = &specials[number];
    rb_problem problem = background_of(special, plain, storage);
    const rb_geometry *shape = &problem.shape;
    bool has_room = special->places && shape->n > 0;
    for (int64_t row = shape->rows - 1; row >= 0 && has_room; row--) {
        const uint64_t from_end = (uint64_t)(shape->rows - 1 - row);
        const int64_t length = rb_shape_row_length(shape, row);
        int64_t turn = 0;
        for (unsigned place = FIRST; place <= LAST && length > 0 && from_end % 3 != 1; place *= 2) {
            if ((special->places & place) && (!special->one_at_a_time || turn++ == pass)) {
                const value which =
                    special->last && place == LAST ? special->last : special->planted;
                const rb_position at = {row, special_place(place, length, from_end)};
                has_room =
                    rb_set_element(&problem, storage, at, bits_of(problem.recipe.type, which));
            }
        }
    }
    return problem;
}

static bool is_infinity(value which) {
    return which == PLUS_INFINITY || which == MINUS_INFINITY;
}

static bool can_hold(rb_type type, const struct special *special) {
    if (is_infinity(special->background) || is_infinity(special->planted)) {
        return rb_has_infinity(type);
    }
    if (special->background == OFFSET || special->background == FAR_OFFSET) {
        return rb_precision(type) >= rb_precision(RB_F32);
    }
    if (special->background == HUGE_VALUES || special->background == TINY_VALUES ||
        special->background == FAR_SCALES) {
        return rb_has_long_exponent(type);
    }
    return rb_is_float(type) || special->for_integers_too;
}

/* A user's own reference can say what NaN, infinities and zeros give. At the ends of a type's
 * range, the order of work decides that. */
static bool suits_operator(const struct special *special, const rb_problem *problem) {
    if (special->background == FAR_SCALES) {
        return problem->shape.bins && problem->operation->rounding != RB_NEVER_ROUNDS;
    }
    if (problem->operation->data) {
        return !special->is_on_request ||
               rb_lists_word(problem->operation->hard_cases, special->name);
    }
    const value background = special->background;
    return problem->operation->user->has_reference && special->planted != LEAST_POSITIVE &&
           (background == MIXED || (background >= ZERO && background <= ONE));
}

int64_t rb_special_passes(int number, const rb_problem *problem) {
    const struct special *special = &specials[number];
    if (!can_hold(problem->recipe.type, special) || !suits_operator(special, problem)) {
        return 0;
    }
    return special->one_at_a_time ? __builtin_popcount(special->places) : 1;
}
