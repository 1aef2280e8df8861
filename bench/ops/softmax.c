/* softmax, log-softmax and cross-entropy, with their backward passes. */
#include "ops/formulas.h"
#include "ops/proofs.h"
#include "ops/table.h"
#include "ops/terms.h"

/* A row whose largest element is not finite has NaN for both, as in PyTorch. */
typedef struct exponentials {
    double top, log_sum;
} exponentials;

/* Most of a proof's terms underflow or are 1, and exp() is slowest at the former. */
static inline double exponential(double x) {
    return x < -746 ? 0 : x == 0 ? 1 : exp(x);
}

static exponentials sum_exponentials(const double *x, int64_t length) {
    int64_t best = 0;
    double top = x[0];
    for (int64_t j = 1; j < length; j++) {
        if (x[j] > top) {
            top = x[best = j];
        }
    }
    rb_long_sum others = {0};
    for (int64_t j = 0; j < length; j++) {
        rb_add_to(&others, j == best ? 0 : exponential(x[j] - top));
    }
    return isfinite(top) ? (exponentials){top, log1p(rb_sum_of(others))} : (exponentials){NAN, NAN};
}

/* The sum's relative error is the logarithm's absolute one. The other terms are rounded only a few
 * times, and not once for each element. The sum may be rounded to a narrow type, as PyTorch's is on
 * a CPU. */
static rb_bounded log_share(exponentials row, double x) {
    const double value = x - row.top - row.log_sum;
    return (rb_bounded){value, 1 + (fabs(row.top) + (isfinite(value) ? -value : 0)) / 16, 0.5};
}

/* An exponential's relative error is its argument's absolute one. */
static rb_bounded share(exponentials row, double x) {
    const rb_bounded logarithm = log_share(row, x);
    const double value = exponential(logarithm.value);
    return (rb_bounded){value, value * logarithm.scale};
}

/* How far a share moves if its logarithm is rounded to a narrow type, as PyTorch saves it. */
static double moved_by_logarithm(double share, double logarithm) {
    return share > 0 ? share * (1 - logarithm / 3) : 0;
}

static void softmax(const rb_block *row) {
    const exponentials sum = sum_exponentials(row->inputs[0], row->length);
    for (int64_t j = 0; j < row->length; j++) {
        row->outputs[0][j] = share(sum, row->inputs[0][j]);
    }
}

static void log_softmax(const rb_block *row) {
    const exponentials sum = sum_exponentials(row->inputs[0], row->length);
    for (int64_t j = 0; j < row->length; j++) {
        row->outputs[0][j] = log_share(sum, row->inputs[0][j]);
    }
}

/* A strategy may work y out again from x, so the bounds allow for y's own rounding. */
static void softmax_backward(const rb_block *row) {
    const double *dy = row->inputs[0], *y = row->inputs[2];
    const double least = rb_least_normal(row->problem->recipe.type);
    rb_long_sum sum = {0};
    double magnitudes = 0, squares = 0;
    for (int64_t j = 0; j < row->length; j++) {
        const double size = fabs(dy[j]) * (y[j] + least);
        rb_add_to(&sum, dy[j] * y[j]);
        magnitudes += size;
        squares += size * size;
    }
    const double dot = rb_sum_of(sum), narrow_dot = fabs(dot) + sqrt(squares);
    for (int64_t j = 0; j < row->length; j++) {
        row->outputs[0][j] =
            (rb_bounded){y[j] * (dy[j] - dot), (y[j] + least) * (fabs(dy[j]) + magnitudes),
                         (y[j] + least) * (fabs(dy[j]) + narrow_dot)};
    }
}

static void log_softmax_backward(const rb_block *row) {
    const double *dy = row->inputs[0], *y = row->inputs[2];
    rb_long_sum sum = {0};
    double magnitudes = 0;
    for (int64_t j = 0; j < row->length; j++) {
        rb_add_to(&sum, dy[j]);
        magnitudes += fabs(dy[j]);
    }
    const double total = rb_sum_of(sum);
    for (int64_t j = 0; j < row->length; j++) {
        const double p = exponential(y[j]);
        const double spread = p > 0 ? p * (1 - y[j] / 16) : 0;
        row->outputs[0][j] = (rb_bounded){dy[j] - p * total, fabs(dy[j]) + spread * magnitudes,
                                          moved_by_logarithm(p, y[j]) * fabs(total)};
    }
}

static rb_bounded loss_of(exponentials sum, const double *x, double target) {
    if (target == RB_IGNORED_TARGET) {
        return (rb_bounded){0};
    }
    rb_bounded loss = log_share(sum, x[(int64_t)target]);
    loss.value = -loss.value;
    return loss;
}

/* Where an ignored row has no softmax, PyTorch's gradient is NaN and others' is 0. */
static void give_gradient(const rb_block *row, exponentials sum, const double *x, double target,
                          double dy, rb_bounded *dx) {
    for (int64_t j = 0; j < row->length; j++) {
        const rb_bounded p = share(sum, x[j]);
        const double hit = (double)j == target;
        const double narrow = moved_by_logarithm(p.value, log_share(sum, x[j]).value);
        dx[j] =
            target == RB_IGNORED_TARGET
                ? (rb_bounded){0, isnan(p.value) ? RB_ANY_VALUE : 0}
                : (rb_bounded){(p.value - hit) * dy, (p.scale + hit) * fabs(dy), narrow * fabs(dy)};
    }
}

static void cross_entropy(const rb_block *row) {
    const exponentials sum = sum_exponentials(row->inputs[0], row->length);
    const double lse = sum.top + sum.log_sum;
    *row->outputs[0] = loss_of(sum, row->inputs[0], *row->inputs[1]);
    *row->outputs[1] = (rb_bounded){lse, isnan(lse) ? RB_ANY_VALUE : log_share(sum, sum.top).scale};
}

static void cross_entropy_backward(const rb_block *row) {
    const double *x = row->inputs[1];
    give_gradient(row, sum_exponentials(x, row->length), x, *row->inputs[2], *row->inputs[0],
                  row->outputs[0]);
}

static void cross_entropy_fused(const rb_block *row) {
    const double *x = row->inputs[0];
    const exponentials sum = sum_exponentials(x, row->length);
    *row->outputs[0] = loss_of(sum, x, *row->inputs[1]);
    give_gradient(row, sum, x, *row->inputs[1], 1, row->outputs[1]);
}

/* Equal steps each add exactly 1, and what lies between them adds nothing. */
static void prove(rb_problem *proof, int64_t pass) {
    (void)pass;
    rb_prove_by_steps(proof,
                      (rb_steps_rule){.spare_bits = 10, .is_uniform = true, .between = -128});
}

/* Beside these, the exponentials of 2^40 zeros are lost. One that `wins` overflows any sum whose
 * maximum has missed it. */
static uint64_t marker(const rb_problem *background, int terms, bool wins, uint64_t random) {
    (void)terms;
    return rb_bits_of(background->recipe.type, (wins ? 800 : 48) + 2 * rb_fraction(random));
}

/* It outweighs the rest of the row, by more than a narrow type's step. */
static double outlier(double largest, int64_t length, double fraction) {
    return largest * (1 + 0x1p-5) + log((double)length) + 2 * fraction;
}

static const rb_test_data for_logits = {rb_formula_passes, prove, NULL, marker, .outlier = outlier};

static const char *likely_cause(const rb_problem *problem, uint32_t holds, int field, double got,
                                double expected) {
    (void)problem;
    (void)field;
    if (isfinite(got) || isnan(expected) || (holds & RB_HOLDS_NAN)) {
        return NULL;
    }
    return holds & RB_HOLDS_INFINITY
               ? "-inf is taken from itself, as where a running maximum has met nothing else"
               : rb_exponentials_overflow;
}

#define LOGITS "inf-inside minus-inf masked masked-blocks large minus-large"
#define FORWARD(function)                                                                          \
    RB_FORMULA(function, RB_LOGSUMEXP, for_logits), .hard_cases = RB_USUAL_CASES LOGITS " ramp",   \
        .likely_cause = likely_cause
#define SOFTMAX(function) FORWARD(function), .inputs = {RB_X}, .outputs = {RB_FOR_EACH_ELEMENT("y")}
#define SOFTMAX_BACKWARD(function, of)                                                             \
    RB_FORMULA(function, RB_DOT, rb_data_for_sums),                                                \
        .inputs = {RB_DY,                                                                          \
                   {"x", RB_EACH_ELEMENT, .is_optional = true},                                    \
                   {"y", RB_EACH_ELEMENT, .role = RB_SAVED}},                                      \
        .outputs = {RB_FOR_EACH_ELEMENT("dx")}, .forward = &(of),                                  \
        .hard_cases = RB_BACKWARD_CASES LOGITS, .likely_cause = likely_cause

const rb_operation rb_operation_softmax = {"softmax", SOFTMAX(softmax)};
const rb_operation rb_operation_log_softmax = {"log-softmax", SOFTMAX(log_softmax)};
const rb_operation rb_operation_softmax_backward = {
    "softmax-backward", SOFTMAX_BACKWARD(softmax_backward, rb_operation_softmax)};
const rb_operation rb_operation_log_softmax_backward = {
    "log-softmax-backward", SOFTMAX_BACKWARD(log_softmax_backward, rb_operation_log_softmax)};

#define TARGET {"target", RB_EACH_ROW, RB_OWN_TYPE, RB_I64, RB_TARGET}
#define LOSS {"loss", RB_EACH_ROW, .bound = {4}}

const rb_operation rb_operation_cross_entropy = {"cross-entropy", FORWARD(cross_entropy),
                                                 .inputs = {RB_X, TARGET},
                                                 .outputs = {LOSS, RB_STATISTIC("lse")}};
const rb_operation rb_operation_cross_entropy_fused = {
    "cross-entropy-fused", FORWARD(cross_entropy_fused), .inputs = {RB_X, TARGET},
    .outputs = {LOSS, RB_FOR_EACH_ELEMENT("dx")}};
const rb_operation rb_operation_cross_entropy_backward = {
    "cross-entropy-backward",
    RB_FORMULA(cross_entropy_backward, RB_LOGSUMEXP, for_logits),
    .inputs = {{"dy", RB_EACH_ROW, RB_ACCUMULATOR_TYPE, .role = RB_GRADIENT},
               RB_X,
               TARGET,
               RB_SAVED_STATISTIC("loss"),
               RB_SAVED_STATISTIC("lse")},
    .outputs = {RB_FOR_EACH_ELEMENT("dx")},
    .forward = &rb_operation_cross_entropy,
    .hard_cases = "uniform signed normal sparse changing nan-inside needle-in-x " LOGITS,
    .likely_cause = likely_cause};
