/* Sums, the dot product and running totals. Their reference is exact. */
#include "ops/proofs.h"
#include "ops/table.h"
#include "ops/terms.h"

static uint64_t wrapped_sum(const rb_operation *operation, const rb_batch *batch, int other) {
    const uint64_t *x = batch->bits[0];
    uint64_t total = 0;
    if (operation->squares) {
        for (int k = 0; k < batch->count; k++) {
            total += x[k] * batch->bits[other][k];
        }
    } else if (operation->op == RB_ASUM && rb_has_negatives(batch->type)) {
        for (int k = 0; k < batch->count; k++) {
            total += x[k] >> 63 ? 0 - x[k] : x[k];
        }
    } else {
        for (int k = 0; k < batch->count; k++) {
            total += x[k];
        }
    }
    return total * (uint64_t)batch->times;
}

static void take_terms(rb_fold *fold, const rb_batch *batch) {
    const rb_operation *operation = fold->problem->operation;
    const int other = rb_element_parts(fold->problem) > 1;
    if (!rb_is_float(batch->type)) {
        fold->bits += wrapped_sum(operation, batch, other);
        return;
    }
    if (operation->squares) {
        fold->magnitudes += rb_add_products(&fold->sum, batch, other);
    } else if (operation->op == RB_ASUM) {
        fold->magnitudes += rb_add_magnitudes(&fold->sum, batch);
    } else {
        fold->magnitudes += rb_add_elements(&fold->sum, batch);
    }
    for (int k = 0; !fold->has_fraction && k < batch->count; k++) {
        const double x = batch->reals[0][k];
        const double y = batch->reals[other][k];
        fold->has_fraction = x != floor(x) || y != floor(y);
    }
}

static void give_sum(const rb_fold *fold, void *value, double *scale) {
    const rb_type type = fold->result_type;
    *scale = fold->magnitudes;
    if (rb_is_float(type) && fold->problem->operation->squares) {
        /* A product that underflows is rounded as coarsely as the least normal number. */
        *scale += (double)fold->count * rb_least_normal(type);
    }
    rb_store_bits(type, value, 0,
                  rb_is_float(type) ? rb_exact_round(&fold->sum, type) : fold->bits);
}

/* The total is held exactly as high + low. Rounding that to f32 would round twice. */
static int give_running_reals(const rb_fold *fold, const rb_batch *batch, void *values,
                              double *scales) {
    double high = 0;
    double low = 0;
    if (!rb_exact_split(&fold->sum, &high, &low)) {
        return 0;
    }
    const bool is_single = fold->result_type == RB_F32;
    double magnitudes = fold->magnitudes;
    for (int k = 0; k < batch->count; k++) {
        const double x = batch->reals[0][k];
        const double total = high + x;
        const double taken = total - high;
        const double lost = (high - (total - taken)) + (x - taken); /* Knuth's two-sum */
        if (!rb_adds_exactly(low, lost) || (is_single && low + lost != 0)) {
            return k;
        }
        high = total;
        low += lost;
        scales[k] = magnitudes += fabs(x);
        if (is_single) {
            rb_store_bits(RB_F32, values, k, rb_bits_of(RB_F32, high));
        } else {
            rb_store_bits(RB_F64, values, k, rb_bits_of(RB_F64, high + low));
        }
    }
    return batch->count;
}

static int give_running_sums(const rb_fold *fold, const rb_batch *batch, void *values,
                             double *scales) {
    if (fold->problem->operation->op != RB_SUM) {
        return 0;
    }
    if (rb_is_float(batch->type)) {
        return give_running_reals(fold, batch, values, scales);
    }
    uint64_t total = fold->bits;
    for (int k = 0; k < batch->count; k++) {
        total += batch->bits[0][k];
        rb_store_bits(fold->result_type, values, k, total);
        scales[k] = 0;
    }
    return batch->count;
}

static const rb_reference_steps reference = {take_terms, rb_merge_sums, give_sum,
                                             give_running_sums};

static void prove(rb_problem *proof, int64_t pass) {
    (void)pass;
    rb_prove_by_steps(proof, (rb_steps_rule){0});
    /* Every prefix is checked, so one pass of differences shows any slip. */
    if (proof->recipe.stride > 1 && proof->operation->op == RB_SUM && proof->shape.scans &&
        rb_shape_is_contiguous(&proof->shape)) {
        proof->recipe.kind = RB_DIFFERENCES;
        proof->recipe.stride = 1;
    }
}

static const rb_test_data data = {rb_passes_of_steps, prove,         NULL,
                                  rb_marker_term,     rb_heavy_term, .changes_many = true};

#define SUM(span)                                                                                  \
    .outputs = {{"sum", span, .bound = {2}}}, .reference = &reference,                             \
    .rounding = RB_ROUNDS_FLOATS, .data = &data, .adds = true, .hard_cases = "large-total"

const rb_operation rb_operation_sum = {"sum", RB_SUM, RB_INPUT_AND_KEYS, SUM(RB_EACH_ROW),
                                       .longest_balanced = INT64_MAX};
const rb_operation rb_operation_cumsum = {"cumsum", RB_SUM, RB_ONE_INPUT, SUM(RB_EACH_PREFIX),
                                          .longest_balanced = INT64_MAX};
const rb_operation rb_operation_asum = {"asum", RB_ASUM, RB_ONE_INPUT, SUM(RB_EACH_ROW)};
const rb_operation rb_operation_sumsq = {"sumsq", RB_SUMSQ, RB_ONE_INPUT, SUM(RB_EACH_ROW),
                                         .squares = true};
const rb_operation rb_operation_dot = {"dot",
                                       RB_DOT,
                                       .inputs = {{"x", RB_EACH_ELEMENT}, {"y", RB_EACH_ELEMENT}},
                                       SUM(RB_EACH_ROW),
                                       .squares = true,
                                       .longest_balanced = INT64_MAX};
