#include "verify/patterns.h"

#include "check/names.h"
#include "check/proof.h"
#include "support/memory.h"

typedef enum value {
    MIXED, /* as a background only: small steps of both signs */
    SUBNORMALS,
    ZERO,
    MINUS_ZERO,
    NOT_A_NUMBER,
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
    bool negate_last;
} specials[] = {
    {"nan-first", MIXED, NOT_A_NUMBER, FIRST},
    {"nan-inside", MIXED, NOT_A_NUMBER, MIDDLE},
    {"nan-last", MIXED, NOT_A_NUMBER, LAST},
    {"nan-twice", MIXED, NOT_A_NUMBER, MIDDLE | LAST},
    {"inf-first", MIXED, PLUS_INFINITY, FIRST},
    {"inf-inside", MIXED, PLUS_INFINITY, MIDDLE},
    {"inf-last", MIXED, PLUS_INFINITY, LAST},
    {"minus-inf", MIXED, MINUS_INFINITY, FIRST | LAST},
    {"inf-both", MIXED, PLUS_INFINITY, MIDDLE | LAST, .negate_last = true},
    {"all-inf", PLUS_INFINITY},
    {"all-minus-inf", MINUS_INFINITY},
    {"zeros-plus", MINUS_ZERO, ZERO, MIDDLE},
    {"zeros-minus", ZERO, MINUS_ZERO, FIRST | LAST},
    {"subnormals", SUBNORMALS},
    {"subnormal-first", ZERO, LEAST_POSITIVE, FIRST},
    {"subnormal-inside", ZERO, LEAST_POSITIVE, MIDDLE},
    {"subnormal-last", ZERO, LEAST_POSITIVE, LAST},
    {"ties-high", ZERO, ONE, MIDDLE | LAST, .for_integers_too = true},
    {"ties-low", ONE, ZERO, MIDDLE | LAST, .for_integers_too = true},
    {"lowest", LOWEST, .for_integers_too = true},
    {"highest", HIGHEST, .for_integers_too = true},
};
_Static_assert(RB_COUNT(specials) == RB_PATTERN_COUNT - RB_FIRST_SPECIAL_PATTERN, "a name each");

const char *rb_pattern_name(int pattern) {
    static const char *const names[] = {"proof", "signed-proof", "sparse", "changing"};
    if (pattern < RB_DATA_COUNT) {
        return rb_data_names[pattern];
    }
    return pattern < RB_FIRST_SPECIAL_PATTERN ? names[pattern - RB_DATA_COUNT]
                                              : specials[pattern - RB_FIRST_SPECIAL_PATTERN].name;
}

static uint64_t bits_of(rb_type type, value which) {
    const uint64_t sign = rb_sign_bit(type);
    const uint64_t highest = rb_is_float(type) ? rb_bits_of(type, INFINITY) - 1 : sign - 1;
    switch (which) {
    case MINUS_ZERO: return sign;
    case NOT_A_NUMBER: return rb_bits_of(type, NAN);
    case PLUS_INFINITY: return rb_bits_of(type, INFINITY);
    case MINUS_INFINITY: return rb_bits_of(type, -INFINITY);
    case LEAST_POSITIVE: return 1;
    case ONE: return rb_bits_of(type, 1);
    case LOWEST: return rb_is_float(type) ? sign | highest : sign;
    case HIGHEST: return highest;
    default: return 0;
    }
}

static rb_problem proof_of(rb_problem problem, bool both_signs, int64_t pass) {
    problem.recipe.kind = both_signs ? RB_SIGNED : RB_UNIFORM;
    return problem.user ? problem : rb_proof_problem(&problem, pass);
}

/* A sum's proof data, which for the extremes is full of ties. */
static rb_problem mixed(rb_problem problem, bool both_signs) {
    const rb_op op = problem.op;
    problem.op = op == RB_SUMSQ ? RB_SUMSQ : RB_SUM;
    problem = proof_of(problem, both_signs, 0);
    problem.op = op;
    return problem;
}

static rb_problem constant(rb_problem problem, value fill) {
    problem.recipe.kind = RB_CONSTANT;
    problem.recipe.fill = bits_of(problem.recipe.type, fill);
    /* Long sums of ones, and of the limits, round. */
    problem.is_proof = fill < ONE;
    return problem;
}

static rb_problem special_problem(const struct special *special, const rb_problem *plain) {
    rb_problem problem = special->background > SUBNORMALS ? constant(*plain, special->background)
                                                          : mixed(*plain, true);
    rb_recipe *recipe = &problem.recipe;
    if (special->background == SUBNORMALS) {
        problem.is_proof = recipe->kind == RB_COMB && recipe->stride == 1;
        recipe->kind = RB_SUBNORMALS;
    }
    const uint64_t bits = bits_of(recipe->type, special->planted);
    const int64_t places[] = {0, problem.n * 2 / 5, problem.n - 1};
    for (unsigned place = 0; place < RB_COUNT(places); place++) {
        if (special->places & RB_BIT(place)) {
            const bool negate = special->negate_last && RB_BIT(place) == LAST;
            rb_plant(recipe, places[place], negate ? rb_negated(recipe->type, bits) : bits);
        }
    }
    return problem;
}

/* Unlike values at both ends and where a 32-bit index wraps. The extreme is the last. */
static rb_problem sparse(const rb_problem *plain) {
    rb_problem problem = constant(*plain, ZERO);
    const double sign = problem.op == RB_MIN || problem.op == RB_ARGMIN ? -1 : 1;
    const int64_t places[] = {problem.n - 1, ((int64_t)1 << 31) + 1, problem.n / 3, 0};
    for (size_t i = 0; i < RB_COUNT(places); i++) {
        rb_plant(&problem.recipe, places[i], rb_bits_of(problem.recipe.type, sign * (8 >> i)));
    }
    return problem;
}

rb_problem rb_apply_pattern(int pattern, const rb_problem *problem, int64_t pass) {
    rb_problem made = *problem;
    if (made.file) {
        return made;
    }
    switch (pattern) {
    case RB_PATTERN_PROOF: return proof_of(made, false, pass);
    case RB_PATTERN_SIGNED_PROOF: return proof_of(made, true, pass);
    case RB_PATTERN_SPARSE: return sparse(problem);
    case RB_PATTERN_CHANGING:
        made.recipe.seed = rb_random_at(made.recipe.seed, (uint64_t)pass);
        return proof_of(made, false, RB_BIT(made.op) & RB_SUMS ? 0 : pass % 3);
    default:
        if (pattern >= RB_FIRST_SPECIAL_PATTERN) {
            return special_problem(&specials[pattern - RB_FIRST_SPECIAL_PATTERN], problem);
        }
        made.recipe.kind = (rb_data)pattern;
        return made;
    }
}

int64_t rb_pattern_passes(int pattern, const rb_problem *problem) {
    const bool is_proof = pattern == RB_PATTERN_PROOF || pattern == RB_PATTERN_SIGNED_PROOF;
    if (problem->file) {
        return pattern == RB_UNIFORM;
    }
    if (problem->user) {
        /* Its range is unknown, so it gets nothing extreme. */
        return is_proof || pattern == RB_UNIFORM || pattern == RB_SIGNED ||
               pattern == RB_PATTERN_CHANGING;
    }
    if (pattern >= RB_FIRST_SPECIAL_PATTERN) {
        return rb_is_float(problem->recipe.type) ||
               specials[pattern - RB_FIRST_SPECIAL_PATTERN].for_integers_too;
    }
    return is_proof ? rb_proof_passes(problem) : 1;
}
