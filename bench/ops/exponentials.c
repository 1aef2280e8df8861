/* logsumexp, which folds a row to its largest element and the sum of exp(x - that). */
#include "ops/extremes.h"
#include "ops/proofs.h"
#include "ops/table.h"
#include "ops/terms.h"

/* Joins the exponentials of further elements to the fold's. Nothing is relative to a top that is
 * not finite: it is the answer by itself. */
static void join_exponentials(rb_fold *fold, double top, uint64_t top_bits, long double rest) {
    const bool is_higher = fold->count == 0 || top > fold->top || isnan(top);
    if (fold->count == 0 || !isfinite(top) || !isfinite(fold->top)) {
        fold->rest = is_higher ? rest : fold->rest;
    } else if (is_higher) {
        fold->rest = rest + (1 + fold->rest) * expl((long double)fold->top - top);
    } else {
        fold->rest += (1 + rest) * expl((long double)top - fold->top);
    }
    if (is_higher) {
        fold->top = top;
        fold->bits = top_bits;
    }
}

/* Each term has at least 11 bits more than the result. */
static long double exponentials_below(const rb_fold *fold, const rb_batch *batch, int best) {
    const double *reals = batch->reals[0];
    const double underflows = -800;
    double short_rest = 0;
    long double rest = 0;
    for (int k = 0; k < batch->count; k++) {
        if (k == best || reals[k] - reals[best] < underflows) {
            continue;
        }
        if (fold->result_type == RB_F32) {
            short_rest += exp(reals[k] - reals[best]);
        } else {
            rest += expl((long double)reals[k] - reals[best]);
        }
    }
    return rest + short_rest + (long double)(batch->times - 1);
}

static void take_exponentials(rb_fold *fold, const rb_batch *batch) {
    const int best = rb_best_in_batch(batch, true);
    const double top = batch->reals[0][best];
    join_exponentials(fold, top, batch->bits[0][best],
                      isfinite(top) ? exponentials_below(fold, batch, best) : 0);
}

static void merge_exponentials(rb_fold *fold, const rb_fold *later) {
    join_exponentials(fold, later->top, later->bits, later->rest);
}

/* The sum's relative error is the result's absolute one. The scale's second term is for rounding
 * the top and the logarithm, which happens a few times and not once for each element. */
static void give_log_sum(const rb_fold *fold, void *value, double *scales) {
    rb_real_result result = {fold->count ? fold->top : -INFINITY};
    if (isfinite(result.value)) {
        const long double logarithm = log1pl(fold->rest);
        result = (rb_real_result){fold->top + logarithm, 1 + (fabs(fold->top) + logarithm) / 16,
                                  1 / (1 + fold->rest)};
    }
    rb_give_real(fold, result, 0, value, scales);
}

static const rb_reference_steps reference = {take_exponentials, merge_exponentials, give_log_sum};

/* Equal steps each add exactly 1, and what lies between them adds nothing. Half of one must be 24
 * roundings. */
static void prove(rb_problem *proof, int64_t pass) {
    (void)pass;
    rb_prove_by_steps(proof, (rb_steps_rule){.spare_bits = 9, .is_uniform = true, .between = -128});
}

/* Beside these, the exponentials of 2^40 zeros are lost. They are close together, so each counts,
 * but for one that may outweigh the rest. */
static uint64_t marker(const rb_problem *background, int terms, bool wins, uint64_t random) {
    (void)terms;
    const rb_type type = background->recipe.type;
    if (rb_is_bool(type)) {
        return rb_other_truth(background, true, random);
    }
    return rb_bits_of(type,
                      48 + ldexp((double)(random >> 11), -53) * (wins && random % 2 ? 32 : 2));
}

/* Its exponential is a heavy term. A narrow type's steps may be too coarse for that, and then it
 * beats the largest element by a few of them. */
static uint64_t heavy_exponent(const rb_change *change) {
    const rb_fold *row = change->row;
    const rb_type type = row->problem->recipe.type;
    if (!rb_is_float(type)) {
        return rb_larger_element(change);
    }
    const rb_weight heavy = rb_weigh(change);
    const double of_mean = row->top + log((1 + (double)row->rest) / (double)row->count);
    const double step = ldexp(fabs(row->top), 2 - rb_precision(type));
    const double element =
        step > 1 ? row->top + step * heavy.fraction : of_mean + log1p(heavy.most * heavy.fraction);
    return rb_bits_of(type, fmin(element, rb_largest_finite(type)));
}

static const rb_test_data data = {rb_some_passes_of_steps, prove, NULL, marker, heavy_exponent,
                                  .changes_many = true};

static const char *likely_cause(const rb_problem *problem, uint32_t holds, int field, double got,
                                double expected) {
    (void)field;
    if (isnan(expected) || (holds & RB_HOLDS_INFINITY) || problem->shape.n == 0) {
        return isnan(expected) ? NULL : rb_cause_in_limits(problem, holds, got);
    }
    return isinf(got) ? rb_exponentials_overflow : NULL;
}

const rb_operation rb_operation_logsumexp = {
    "logsumexp",
    RB_LOGSUMEXP,
    RB_ONE_INPUT,
    .outputs = {{"logsumexp", .bound = {4, .has_logarithm = true}}},
    .reference = &reference,
    .rounding = RB_ALWAYS_ROUNDS,
    .data = &data,
    .hard_cases = "masked offset far-offset huge tiny",
    .likely_cause = likely_cause};
