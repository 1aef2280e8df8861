/* prod. Integers wrap. A float product is kept as a fraction and a power of two, so that the
 * reference never leaves its range. */
#include "ops/proofs.h"
#include "ops/table.h"
#include "ops/terms.h"

/* `bits` are a float's exponent, or the integer. */
typedef struct product {
    long double fraction;
    uint64_t bits;
} product;

static product times(rb_type type, product a, product b) {
    if (!rb_is_float(type)) {
        return (product){1, a.bits * b.bits};
    }
    int exponent = 0;
    const long double fraction = frexpl(a.fraction * b.fraction, &exponent);
    return (product){fraction, a.bits + b.bits + (uint64_t)(isfinite(fraction) ? exponent : 0)};
}

static product product_of(const rb_fold *fold) {
    return fold->count ? (product){fold->rest, fold->bits}
                       : (product){1, !rb_is_float(fold->result_type)};
}

static void note_rounding(rb_fold *fold, double x, double count) {
    int exponent = 0;
    fold->has_nan |= isnan(x);
    if (isfinite(x) && x != 0 && fabs(x) != 1) {
        *(fabs(x) > 1 ? &fold->top : &fold->bottom) += log2(fabs(x)) * count;
        fold->magnitudes += fabs(frexp(x, &exponent)) == 0.5 ? 0 : count;
    }
}

static void take_factors(rb_fold *fold, const rb_batch *batch) {
    const rb_type type = batch->type;
    product all = product_of(fold);
    for (int k = 0; k < batch->count; k++) {
        product power = {batch->reals[0][k], rb_is_float(type) ? 0 : batch->bits[0][k]};
        for (int64_t left = batch->times; left > 0; left /= 2) {
            all = left % 2 ? times(type, all, power) : all;
            power = left > 1 ? times(type, power, power) : power;
        }
        if (rb_is_float(type)) {
            note_rounding(fold, batch->reals[0][k], (double)batch->times);
        }
    }
    fold->rest = all.fraction;
    fold->bits = all.bits;
}

static void merge_factors(rb_fold *fold, const rb_fold *later) {
    const product all = times(fold->result_type, product_of(fold), product_of(later));
    fold->rest = all.fraction;
    fold->bits = all.bits;
    fold->top += later->top;
    fold->bottom += later->bottom;
    fold->magnitudes += later->magnitudes;
    fold->has_nan |= later->has_nan;
}

/* Each factor but a power of two rounds the product once, in any order. `top` and `bottom` are the
 * furthest that the exponent of a partial product can go. */
static void give_product(const rb_fold *fold, void *value, double *scale) {
    const rb_type type = fold->result_type;
    const product all = product_of(fold);
    if (!rb_is_float(type)) {
        rb_store_bits(type, value, 0, all.bits);
        *scale = 0;
        return;
    }
    const long double exact =
        ldexpl(all.fraction, (int)fmax(fmin((double)(int64_t)all.bits, 9999), -9999));
    rb_store_bits(type, value, 0, rb_bits_of(type, type == RB_F32 ? (float)exact : (double)exact));
    const bool stays_in_range = fmax(fold->top, -fold->bottom) < rb_exponent_bias(type) - 1;
    const double size = isfinite(exact) ? fabs((double)exact) : 1;
    *scale = stays_in_range || fold->has_nan ? size * (1 + fold->magnitudes / 256) : INFINITY;
}

static const rb_reference_steps reference = {take_factors, merge_factors, give_product};

/* A product of random values soon underflows, or has too many factors of two. Of these, each
 * counts: 1 and -1, or the integers 3 and 7. */
static void use_lasting_factors(rb_problem *problem) {
    rb_recipe *recipe = &problem->recipe;
    const bool is_float = rb_is_float(recipe->type);
    recipe->kind = RB_CLUSTER;
    recipe->center = is_float ? 0 : 5;
    recipe->step = is_float ? 1 : 2;
    recipe->levels = 1;
}

static int64_t proof_passes(const rb_problem *problem) {
    const bool may_be_negative = rb_problem_holds(problem) & RB_HOLDS_NEGATIVE;
    return rb_passes_of_needle(problem) + (may_be_negative || !rb_is_float(problem->recipe.type));
}

static void prove(rb_problem *proof, int64_t pass) {
    if (pass < RB_NEEDLE_PASSES) {
        rb_prove_by_needle(proof, 1, rb_is_bool(proof->recipe.type) ? 0 : 3, pass);
    } else {
        use_lasting_factors(proof);
    }
}

static uint64_t background(const rb_problem *problem) {
    return rb_bits_of(problem->recipe.type, 1);
}

/* Only one float may have a fraction, and only a few may be 2. */
static uint64_t marker(const rb_problem *background, int terms, bool wins, uint64_t random) {
    const rb_type type = background->recipe.type;
    if (rb_is_bool(type)) {
        return rb_other_truth(background, wins, random);
    }
    return wins || !rb_is_float(type) ? rb_marker_term(background, 1, wins, random)
                                      : rb_bits_of(type, 1 + (random % (uint64_t)terms < 16));
}

static uint64_t change_factor(const rb_change *change) {
    const rb_type type = change->row->problem->recipe.type;
    if (rb_is_float(type)) {
        return rb_bits_of(type, 2 + 2 * rb_fraction(change->random));
    }
    return rb_uniform_bits(type, change->random) | !rb_is_bool(type);
}

static int poison(const rb_problem *problem) {
    return rb_is_bool(problem->recipe.type) ? 0 : rb_usual_poison(problem->recipe.type);
}

static const rb_test_data data = {proof_passes,    prove,
                                  background,      marker,
                                  change_factor,   .adapt_for_timing = use_lasting_factors,
                                  .poison = poison};

const rb_operation rb_operation_prod = {
    "prod",
    RB_PROD,
    RB_ONE_INPUT,
    .outputs = {{"product", .bound = {2, .may_leave_range = true}}},
    .reference = &reference,
    .rounding = RB_ROUNDS_FLOATS,
    .data = &data};
