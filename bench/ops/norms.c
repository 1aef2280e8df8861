/* RMS, layer, group and batch norm, with their backward passes. They differ in whether the mean is
 * taken away, and in the span of their weights. */
#include "ops/formulas.h"
#include "ops/table.h"

typedef struct statistics {
    double mean, rest; /* which is what the mean has lost to rounding, where that matters */
    double rstd;
    double spread; /* the deviation, in units of 1 / rstd, as the next two are */
    double offset; /* the mean may be off by 16 roundings, so this is a sixteenth of it */
    double narrow; /* it may be rounded to a narrow type too, while it is within the spread */
} statistics;

static statistics statistics_of(const rb_block *row, const double *x, bool is_centred) {
    const double count = (double)row->length;
    rb_long_sum sum = {0}, deviations = {0}, squares = {0};
    for (int64_t j = 0; is_centred && j < row->length; j++) {
        rb_add_to(&sum, x[j]);
    }
    const double mean = rb_sum_of(sum) / count;
    for (int64_t j = 0; is_centred && rb_width(row->problem->recipe.type) == 64 && j < row->length;
         j++) {
        rb_add_to(&deviations, x[j] - mean);
    }
    const double rest = rb_sum_of(deviations) / count;
    for (int64_t j = 0; j < row->length; j++) {
        rb_add_to(&squares, (x[j] - mean - rest) * (x[j] - mean - rest));
    }
    const double variance = rb_sum_of(squares) / count;
    const double rstd = 1 / sqrt(variance + row->attributes[0]), offset = fabs(mean) * rstd;
    return (statistics){mean,        rest,           rstd, is_centred ? sqrt(variance) * rstd : 0,
                        offset / 16, fmin(offset, 1)};
}

static inline rb_bounded normalized(const statistics *of, double x) {
    const double value = (x - of->mean - of->rest) * of->rstd;
    return (rb_bounded){value, fabs(value) * (1 + of->offset) + of->spread + of->offset,
                        fabs(value) + of->narrow};
}

static void normalize(const rb_block *row, bool is_centred) {
    const double *x = row->inputs[0], *weight = row->inputs[1], *bias = row->inputs[2];
    const statistics of = statistics_of(row, x, is_centred);
    const double drift = is_centred ? rb_drift_in_proof(row) : 0; /* deviations are not exact */
    /* A running mean of an infinity, or of its square, is NaN, and a sum of one is not. */
    const bool has_infinite_square = of.rstd == 0;
    for (int64_t j = 0; j < row->length; j++) {
        const rb_bounded hat = normalized(&of, x[j]);
        const double shift = is_centred ? bias[j] : 0, size = fabs(weight[j]);
        const double scale = (hat.scale + drift * fabs(hat.value)) * size + fabs(shift);
        row->outputs[0][j] = (rb_bounded){
            hat.value * weight[j] + shift,
            has_infinite_square && isfinite(x[j]) ? RB_ANY_VALUE : scale, hat.narrow * size};
    }
    if (is_centred) {
        *row->outputs[1] = (rb_bounded){
            of.mean, isinf(of.mean) ? RB_ANY_VALUE : (of.spread + of.offset) / of.rstd};
    }
    *row->outputs[1 + is_centred] = (rb_bounded){
        of.rstd, has_infinite_square ? RB_ANY_VALUE : of.rstd * (1 + of.offset + drift)};
}

/* The mean over a row of some terms. */
typedef struct average {
    rb_long_sum sum;
    double scales, squares;
} average;

static inline void include(average *self, rb_bounded term) {
    rb_add_to(&self->sum, term.value);
    self->scales += term.scale;
    self->squares += term.narrow * term.narrow;
}

static rb_bounded finish(const average *self, int64_t length) {
    const double count = (double)length, value = rb_sum_of(self->sum) / count;
    return (rb_bounded){value, self->scales / count, fabs(value) + sqrt(self->squares) / count};
}

/* With g = dy weight, dx = rstd (g - mean(g) - hat mean(g hat)). */
static void propagate(const rb_block *row, bool is_centred) {
    const double *dy = row->inputs[0], *x = row->inputs[1], *weight = row->inputs[2];
    const statistics of = statistics_of(row, x, is_centred);
    const double drift = rb_drift_in_proof(row); /* of a strategy that works rstd out again */
    average plain = {0}, weighted = {0};
    for (int64_t j = 0; j < row->length; j++) {
        const rb_bounded hat = normalized(&of, x[j]);
        const double g = dy[j] * weight[j], size = fabs(dy[j]);
        include(&weighted, (rb_bounded){g * hat.value, fabs(g) * hat.scale, fabs(g) * hat.narrow});
        row->outputs[1][j] = (rb_bounded){
            dy[j] * hat.value, size * (hat.scale + drift * fabs(hat.value)), size * hat.narrow};
        if (is_centred) {
            include(&plain, (rb_bounded){g, fabs(g), fabs(g)});
            row->outputs[2][j] = (rb_bounded){dy[j], size};
        }
    }
    const rb_bounded a = finish(&plain, row->length), b = finish(&weighted, row->length);
    for (int64_t j = 0; j < row->length; j++) {
        const rb_bounded hat = normalized(&of, x[j]);
        const double g = dy[j] * weight[j], along = hat.value * b.value;
        const double dx = g - a.value - along;
        const double scale = (fabs(g) + a.scale) * (1 + of.offset) + hat.scale * b.scale +
                             drift * (fabs(dx) + 2 * fabs(along));
        const double narrow =
            fabs(g) + a.narrow + hat.narrow * (2 * b.narrow + of.narrow * a.narrow);
        row->outputs[0][j] = (rb_bounded){dx * of.rstd, scale * of.rstd, narrow * of.rstd};
    }
}

static void rmsnorm(const rb_block *row) {
    normalize(row, false);
}

static void centred(const rb_block *row) {
    normalize(row, true);
}

static void rmsnorm_backward(const rb_block *row) {
    propagate(row, false);
}

static void centred_backward(const rb_block *row) {
    propagate(row, true);
}

static const char *likely_cause(const rb_problem *problem, uint32_t holds, int field, double got,
                                double expected) {
    (void)holds;
    (void)field;
    (void)got;
    (void)expected;
    const rb_recipe *data = &problem->recipe;
    if (data->kind != RB_CLUSTER) {
        return NULL;
    }
    return data->center == 0
               ? "it is wrong only on small values: `eps` is left out, is another, or is added "
                 "outside the root"
               : "it is wrong only where the mean is far from zero: the mean of squares less the "
                 "squared mean cancels, or statistics are kept in a narrow type";
}

#define EPS {"eps", "1e-05"}
static const rb_attribute with_eps[] = {EPS, {0}};
static const rb_attribute with_groups[] = {EPS, {"groups", "32", .most = INT32_MAX}, {0}};

#define WEIGHT(span, typing) {"weight", span, typing, .role = RB_PARAMETER}
#define BIAS(span, typing, optional)                                                               \
    {"bias", span, typing, .role = RB_PARAMETER, .is_optional = (optional)}
#define SAVED_Y {"y", RB_EACH_ELEMENT, .role = RB_SAVED, .is_optional = true}
#define SUMMED(name, span, typing) {name, span, typing, .is_summed = true, .bound = {4}}
#define VALUES "small constant near-offset offset far-offset"
#define FORWARD(function, op)                                                                      \
    RB_FORMULA(function, op, rb_data_for_sums), .likely_cause = likely_cause,                      \
        .hard_cases = RB_USUAL_CASES "last-bit inf-inside " VALUES
#define BACKWARD(function, of)                                                                     \
    RB_FORMULA(function, RB_DOT, rb_data_for_sums), .likely_cause = likely_cause,                  \
        .forward = &(of), .hard_cases = RB_BACKWARD_CASES "column-needle " VALUES

const rb_operation rb_operation_rmsnorm = {
    "rmsnorm", FORWARD(rmsnorm, RB_SUMSQ), .inputs = {RB_X, WEIGHT(RB_EACH_COLUMN, RB_CASE_TYPE)},
    .outputs = {RB_FOR_EACH_ELEMENT("y"), RB_STATISTIC("rstd")}, .attributes = with_eps};
const rb_operation rb_operation_rmsnorm_backward = {
    "rmsnorm-backward", BACKWARD(rmsnorm_backward, rb_operation_rmsnorm),
    .inputs = {RB_DY, RB_X, WEIGHT(RB_EACH_COLUMN, RB_CASE_TYPE), SAVED_Y,
               RB_SAVED_STATISTIC("rstd")},
    .outputs = {RB_FOR_EACH_ELEMENT("dx"), SUMMED("dweight", RB_EACH_COLUMN, RB_CASE_TYPE)},
    .attributes = with_eps};

/* Defines both passes. */
#define CENTRED(name, span, typing, axes, its_attributes)                                          \
    const rb_operation rb_operation_##name = {                                                     \
        #name,                                                                                     \
        FORWARD(centred, RB_MEANVAR),                                                              \
        .inputs = {RB_X, WEIGHT(span, typing), BIAS(span, typing, false)},                         \
        .outputs = {RB_FOR_EACH_ELEMENT("y"), RB_STATISTIC("mean"), RB_STATISTIC("rstd")},         \
        .attributes = (its_attributes),                                                            \
        .usual_axes = (axes)};                                                                     \
    const rb_operation rb_operation_##name##_backward = {                                          \
        #name "-backward",                                                                         \
        BACKWARD(centred_backward, rb_operation_##name),                                           \
        .inputs = {RB_DY, RB_X, WEIGHT(span, typing), BIAS(span, typing, true), SAVED_Y,           \
                   RB_SAVED_STATISTIC("mean"), RB_SAVED_STATISTIC("rstd")},                        \
        .outputs = {RB_FOR_EACH_ELEMENT("dx"), SUMMED("dweight", span, typing),                    \
                    SUMMED("dbias", span, typing)},                                                \
        .attributes = (its_attributes),                                                            \
        .usual_axes = (axes)}

CENTRED(layernorm, RB_EACH_COLUMN, RB_CASE_TYPE, RB_LAST_AXIS, with_eps);
CENTRED(groupnorm, RB_EACH_CHANNEL, RB_CASE_TYPE, RB_ALL_BUT_AXIS_0, with_groups);
/* Its parameters are wide, as cuDNN requires and mixed precision keeps them. */
CENTRED(batchnorm, RB_EACH_ROW, RB_ACCUMULATOR_TYPE, RB_ALL_BUT_AXIS_1, with_eps);
