/* mean, meanvar and norm. They come from exact sums, with only the last division or root in long
 * double. docs/checking.md derives the scales. */
#include "ops/proofs.h"
#include "ops/table.h"
#include "ops/terms.h"

/* The least element of a proof. */
static long double least_step(const rb_fold *fold) {
    const rb_type type = fold->problem->recipe.type;
    return rb_real_of(type, rb_steps_bits(type, 1));
}

static void take_sum(rb_fold *fold, const rb_batch *batch) {
    fold->magnitudes += rb_add_elements(&fold->sum, batch);
}

static rb_real_result mean_of(const rb_fold *fold) {
    const long double count = (long double)fold->count;
    if (fold->count == 0) {
        return (rb_real_result){NAN};
    }
    return (rb_real_result){rb_exact_value(&fold->sum) / count, fold->magnitudes / count,
                            least_step(fold) / count};
}

static void give_mean(const rb_fold *fold, void *value, double *scales) {
    rb_give_real(fold, mean_of(fold), 0, value, scales);
}

static const rb_reference_steps of_mean = {take_sum, rb_merge_sums, give_mean};

static void take_moments(rb_fold *fold, const rb_batch *batch) {
    take_sum(fold, batch);
    rb_add_products(&fold->squares, batch, 0);
}

/* A stable method takes deviations from a mean that is off by some e, which adds up to
 * 2 e deviation + e^2. The scale's last two terms let e be 4 to 8 roundings of the mean, where the
 * tolerance is 256. The mean of squares less the squared mean is off by a rounding of mean^2. */
static rb_real_result variance_of(const rb_fold *fold, long double mean) {
    if (!isfinite(mean)) {
        return (rb_real_result){NAN};
    }
    const long double count = (long double)fold->count;
    const long double variance =
        rb_exact_scatter(&fold->sum, &fold->squares, fold->count) / count / count;
    const long double scale = variance + sqrtl(variance) * fabsl(mean) / 32 +
                              rb_rounding_of(fold->problem) * mean * mean / 4;
    /* A proof's many equal deviations all round one way, and its mean shows any lost step. */
    return (rb_real_result){variance, fold->problem->is_proof ? 64 * scale : scale, INFINITY};
}

static void give_moments(const rb_fold *fold, void *value, double *scales) {
    const rb_real_result mean = mean_of(fold);
    rb_give_real(fold, mean, 0, value, scales);
    rb_give_real(fold, variance_of(fold, mean.value), 1, value, scales);
}

static const rb_reference_steps of_moments = {take_moments, rb_merge_sums, give_moments};

static void take_squares(rb_fold *fold, const rb_batch *batch) {
    fold->magnitudes += rb_add_products(&fold->squares, batch, 0);
}

static void give_norm(const rb_fold *fold, void *value, double *scales) {
    const long double norm = sqrtl(rb_exact_value(&fold->squares));
    const long double step = least_step(fold);
    rb_give_real(fold, (rb_real_result){norm, norm, step * step / (2 * norm + step)}, 0, value,
                 scales);
}

static const rb_reference_steps of_norm = {take_squares, rb_merge_sums, give_norm};

/* Half a step must be 8 roundings of a mean. Its signs keep a running mean's errors far smaller. */
static void prove_mean(rb_problem *proof, int64_t pass) {
    (void)pass;
    proof->recipe.both_signs = rb_has_negatives(proof->recipe.type);
    rb_prove_by_steps(proof, (rb_steps_rule){.spare_bits = 4});
}

/* And 32 of a norm. */
static void prove_norm(rb_problem *proof, int64_t pass) {
    (void)pass;
    rb_prove_by_steps(proof, (rb_steps_rule){.spare_bits = 7});
}

/* The terms of a variance are squared deviations. Constant data gets some as large as its mean. */
static uint64_t heavy_deviation(const rb_change *change) {
    const rb_fold *row = change->row;
    const rb_type type = row->problem->recipe.type;
    const long double count = (long double)row->count;
    const long double mean = rb_exact_value(&row->sum) / count;
    if (!rb_is_float(type) || !isfinite(mean)) {
        return rb_is_float(type) ? 0 : rb_heavy_term(change);
    }
    const rb_weight heavy = rb_weigh(change);
    const long double spread =
        sqrtl(rb_exact_scatter(&row->sum, &row->squares, row->count)) / count;
    const long double unit = spread > 0 ? spread : fabsl(mean);
    const long double room = fminl(unit * sqrt(heavy.most), rb_largest_finite(type) - mean);
    return rb_bits_of(type, (double)(mean + room * sqrt(heavy.fraction)));
}

#define DATA(prove, change)                                                                        \
    {rb_some_passes_of_steps, prove, NULL, rb_marker_term, change, .changes_many = true}
static const rb_test_data for_mean = DATA(prove_mean, rb_heavy_term);
static const rb_test_data for_moments = DATA(prove_mean, heavy_deviation);
static const rb_test_data for_norm = DATA(prove_norm, rb_heavy_term);

/* A long row allows so many roundings that any variance would pass. But deviations are at most the
 * range of the data, plus the error of the mean that they are taken from, and that error can only
 * add to the variance. Only a chain of millions of squared deviations could stall. */
static bool is_impossible(const rb_problem *problem, int field, const double *fields,
                          double expected) {
    const rb_recipe *data = &problem->recipe;
    const double rounding = rb_rounding_of(problem);
    if (field != 1 || problem->file || data->kind != RB_CLUSTER || data->center == 0 ||
        data->planted || (double)rb_shape_longest_row(&problem->shape) * rounding >= 0.5) {
        return false;
    }
    const double furthest = fabs(fields[0] - data->center) + 2 * data->levels * data->step +
                            256 * rounding * data->center;
    return fields[1] < expected / 4 || fields[1] > 4 * furthest * furthest;
}

static const char *likely_cause(const rb_problem *problem, uint32_t holds, int field, double got,
                                double expected) {
    const char *cause = rb_cause_in_limits(problem, holds, got);
    if (cause || (holds & RB_HOLDS_NAN)) {
        return holds & RB_HOLDS_NAN ? NULL : cause;
    }
    if (field == 1 && problem->recipe.kind == RB_CLUSTER) {
        return "the mean of squares less the squared mean cancels: sum deviations instead";
    }
    return problem->operation->squares && (holds & RB_HOLDS_HUGE_OR_TINY) &&
                   (isinf(got) || got < expected)
               ? "squares overflow or underflow: scale them, or add them in a wider type"
               : NULL;
}

/* A method may rescale its total for each element. A chain of n can put the mean off by n / 2
 * roundings, and the variance's scale allows for 1 / 64 of one. */
#define MEAN {"mean", .bound = {4, .divisions = 1}}
#define VARIANCE {"variance", .bound = {64, 1, .divisions = 2}}
#define STATISTIC(steps, tests)                                                                    \
    .reference = &(steps), .rounding = RB_ALWAYS_ROUNDS, .data = &(tests),                         \
    .likely_cause = likely_cause
#define HARD_CASES "masked offset far-offset huge tiny"
/* A running mean strays too far on longer rows that are balanced. */
#define AVERAGE .longest_balanced = 1 << 17, .hard_cases = HARD_CASES " large-total"

const rb_operation rb_operation_mean = {
    "mean", RB_MEAN, RB_INPUT_AND_KEYS, STATISTIC(of_mean, for_mean), .outputs = {MEAN}, AVERAGE};
const rb_operation rb_operation_meanvar = {"meanvar",
                                           RB_MEANVAR,
                                           RB_ONE_INPUT,
                                           STATISTIC(of_moments, for_moments),
                                           .outputs = {MEAN, VARIANCE},
                                           .is_impossible = is_impossible,
                                           AVERAGE};
const rb_operation rb_operation_norm = {"norm",
                                        RB_NORM,
                                        RB_ONE_INPUT,
                                        STATISTIC(of_norm, for_norm),
                                        .outputs = {{"norm", .bound = {4}}},
                                        .squares = true,
                                        .hard_cases = HARD_CASES};
