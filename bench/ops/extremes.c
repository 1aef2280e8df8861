/* The operations that pick an element. Only a strictly better one replaces the extreme, so ties go
 * to the first. */
#include "ops/extremes.h"

#include "ops/proofs.h"
#include "ops/table.h"
#include "ops/terms.h"

/* Of two ends, or of magnitudes, this is the first that is tried. */
static bool seeks_largest(const rb_problem *problem) {
    return problem->operation->direction >= 0;
}

static bool seeks_both(const rb_problem *problem) {
    return problem->operation->op == RB_MINMAX;
}

static bool beats(rb_type type, bool largest, uint64_t bits, uint64_t best_bits) {
    if (rb_is_float(type)) {
        const double value = rb_real_of(type, bits);
        const double best = rb_real_of(type, best_bits);
        return (largest ? value > best : value < best) || (isnan(value) && !isnan(best));
    }
    const uint64_t value = rb_integer_order(type, bits);
    const uint64_t best = rb_integer_order(type, best_bits);
    return largest ? value > best : value < best;
}

static int best_real(const double *reals, int count, double sign) {
    int best = 0;
    double record = sign * reals[0];
    for (int k = 1; k < count && !isnan(record); k++) {
        if (!(sign * reals[k] <= record)) {
            record = sign * reals[k];
            best = k;
        }
    }
    return best;
}

int rb_best_in_batch(const rb_batch *batch, bool largest) {
    if (rb_precision(batch->type) <= rb_precision(RB_F64)) {
        return best_real(batch->reals[0], batch->count, largest ? 1 : -1);
    }
    const uint64_t flip = rb_sign_bit(batch->type) ^ (largest ? 0 : UINT64_MAX);
    int best = 0;
    for (int k = 1; k < batch->count; k++) {
        best = (batch->bits[0][k] ^ flip) > (batch->bits[0][best] ^ flip) ? k : best;
    }
    return best;
}

/* `bits` are of the result's type. */
static void consider(rb_fold *fold, bool largest, uint64_t bits, int64_t at) {
    if (fold->index < 0 || beats(fold->result_type, largest, bits, fold->bits)) {
        fold->bits = bits;
        fold->index = fold->count + at;
    }
}

/* What every element beats or ties with. */
static uint64_t identity(rb_type type, bool largest) {
    if (rb_has_infinity(type)) {
        return rb_bits_of(type, largest ? -INFINITY : INFINITY);
    }
    return largest ? rb_lowest_bits(type) : rb_highest_bits(type);
}

static void take_extreme(rb_fold *fold, const rb_batch *batch) {
    const bool largest = seeks_largest(fold->problem);
    const int best = rb_best_in_batch(batch, largest);
    consider(fold, largest, batch->bits[0][best], best);
}

static void merge_extreme(rb_fold *fold, const rb_fold *later) {
    consider(fold, seeks_largest(fold->problem), later->bits, later->index);
}

static void give_extreme(const rb_fold *fold, void *value, double *scale) {
    const rb_type type = fold->result_type;
    *scale = 0;
    rb_store_bits(type, value, 0,
                  fold->count ? fold->bits : identity(type, seeks_largest(fold->problem)));
}

static const rb_reference_steps of_extreme = {take_extreme, merge_extreme, give_extreme};

static void take_magnitude(rb_fold *fold, const rb_batch *batch) {
    for (int largest = 0; largest <= 1; largest++) {
        const int best = rb_best_in_batch(batch, largest);
        const uint64_t bits = batch->bits[0][best];
        consider(fold, true, bits & rb_sign_bit(batch->type) ? rb_negated(batch->type, bits) : bits,
                 best);
    }
}

static void merge_magnitude(rb_fold *fold, const rb_fold *later) {
    consider(fold, true, later->bits, later->index);
}

static void give_magnitude(const rb_fold *fold, void *value, double *scale) {
    *scale = 0;
    rb_store_bits(fold->result_type, value, 0, fold->bits);
}

static const rb_reference_steps of_magnitude = {take_magnitude, merge_magnitude, give_magnitude};

static void widen_range(rb_fold *fold, uint64_t smallest, uint64_t largest) {
    if (fold->count == 0 || beats(fold->result_type, true, largest, fold->far_bits)) {
        fold->far_bits = largest;
    }
    consider(fold, false, smallest, 0);
}

static void take_range(rb_fold *fold, const rb_batch *batch) {
    widen_range(fold, batch->bits[0][rb_best_in_batch(batch, false)],
                batch->bits[0][rb_best_in_batch(batch, true)]);
}

static void merge_range(rb_fold *fold, const rb_fold *later) {
    widen_range(fold, later->bits, later->far_bits);
}

static void give_range(const rb_fold *fold, void *value, double *scales) {
    const rb_type type = fold->result_type;
    scales[0] = scales[1] = 0;
    rb_store_bits(type, value, 0, fold->count ? fold->bits : identity(type, false));
    rb_store_bits(type, value, 1, fold->count ? fold->far_bits : identity(type, true));
}

static const rb_reference_steps of_range = {take_range, merge_range, give_range};

/* An extreme to beat. */
typedef struct record {
    rb_type type;
    uint64_t bits;
    bool largest, may_be_negative;
} record;

static uint64_t better_integer(record old, uint64_t random) {
    const uint64_t best = rb_extended(old.type, old.bits);
    if (old.largest) {
        const uint64_t room = rb_highest_bits(old.type) - best;
        return room ? best + 1 + random % room : best;
    }
    const uint64_t room = best + (old.may_be_negative ? rb_sign_bit(old.type) : 0);
    return room ? best - 1 - random % room : best;
}

static double better_real(record old, uint64_t random) {
    const rb_type type = old.type;
    const double best = rb_real_of(type, old.bits);
    const double least_step =
        ldexp(fabs(best), 1 - rb_precision(type)); /* or it is truncated away */
    const double step = fmax((fabs(best) + 1) * rb_fraction(random), least_step);
    if (old.largest) {
        return fmin(best + step, rb_largest_finite(type));
    }
    return old.may_be_negative ? fmax(best - step, -rb_largest_finite(type))
                               : best * rb_fraction(random);
}

static uint64_t better(record old, uint64_t random) {
    return rb_is_float(old.type) ? rb_bits_of(old.type, better_real(old, random))
                                 : better_integer(old, random);
}

uint64_t rb_larger_element(const rb_change *change) {
    return better((record){change->row->problem->recipe.type, change->row->bits, true},
                  change->random);
}

static uint64_t change_extreme(const rb_change *change) {
    const rb_fold *row = change->row;
    const rb_problem *problem = row->problem;
    record best = {problem->recipe.type, row->bits, seeks_largest(problem),
                   change->holds & RB_HOLDS_NEGATIVE};
    if (seeks_both(problem)) {
        best.largest = change->edit % 2;
        best.bits = best.largest ? row->far_bits : row->bits;
    }
    /* Nothing beats the magnitude of the lowest integer, which has the same bits. */
    const bool is_unbeaten =
        problem->operation->op == RB_ABSMAX && (best.bits & rb_sign_bit(best.type));
    return is_unbeaten ? best.bits : better(best, change->random);
}

static int64_t proof_passes(const rb_problem *problem) {
    return rb_passes_of_needle(problem) * (1 + seeks_both(problem));
}

/* One better element among ties. None of them is zero, but in bool, and zero would win where the
 * signs allow, which shows up a wrong identity. The largest magnitude is not the largest element.
 */
static void prove(rb_problem *proof, int64_t pass) {
    const rb_recipe *recipe = &proof->recipe;
    const bool largest = seeks_both(proof) ? pass >= RB_NEEDLE_PASSES : seeks_largest(proof);
    const double step = largest ? 1 : -1;
    if (rb_is_bool(recipe->type)) {
        rb_prove_by_needle(proof, !largest, largest, pass);
    } else if (proof->operation->op == RB_ABSMAX) {
        rb_prove_by_needle(proof, 2, recipe->both_signs ? -3 : 3, pass);
    } else {
        const double usual = largest && recipe->both_signs ? -2 : 2;
        rb_prove_by_needle(proof, usual, usual + step, pass);
    }
}

/* Markers are small whole numbers. Those that lose are up to this far from the background, and
 * those that win up to twice as far. */
static uint64_t distance_for(rb_type type) {
    enum { FURTHEST = 60 };
    const uint64_t room = rb_precision_mask(type) / 2;
    return room < FURTHEST ? room : FURTHEST;
}

/* The number that is so much better than the worst in use. */
static uint64_t better_by(const rb_problem *problem, uint64_t steps) {
    const rb_type type = problem->recipe.type;
    if (rb_is_bool(type)) {
        return seeks_largest(problem) ? steps : 1 - steps;
    }
    return rb_bits_of(
        type, (double)(1 + (seeks_largest(problem) ? steps : 2 * distance_for(type) - steps)));
}

static uint64_t background(const rb_problem *problem) {
    if (seeks_both(problem)) {
        return better_by(problem, distance_for(problem->recipe.type)); /* with room on both sides */
    }
    return problem->operation->op == RB_ABSMAX ? 0 : better_by(problem, 0);
}

static uint64_t marker(const rb_problem *background, int terms, bool wins, uint64_t random) {
    (void)terms;
    if (rb_is_bool(background->recipe.type)) {
        return rb_other_truth(background, wins, random);
    }
    const uint64_t room = distance_for(background->recipe.type);
    if (!seeks_both(background)) {
        return better_by(background, 1 + random % room + (wins ? room : 0));
    }
    const uint64_t near = room / 2;
    const uint64_t distance = wins ? near + 1 + random % (room - near) : random % (near + 1);
    return better_by(background, random >> 63 ? room + distance : room - distance);
}

/* A careless max ignores NaN, so this is a number that wins. */
static int poison(const rb_problem *problem) {
    const rb_type type = problem->recipe.type;
    if (rb_is_bool(type)) {
        return seeks_largest(problem);
    }
    const int sign = rb_has_negatives(type) ? 0x80 : 0;
    if (seeks_largest(problem)) {
        return rb_is_float(type) ? 0x7a : 0xff - sign;
    }
    return rb_is_float(type) ? 0xfb : sign;
}

static const rb_test_data data = {proof_passes, prove,          background,
                                  marker,       change_extreme, .poison = poison};

#define PICK(steps) .reference = &(steps), .data = &data, .picks = true
#define INDEX {"index", .is_index = true}
#define RUNNING(name) .outputs = {{name, RB_EACH_PREFIX}}, .is_claimed_by_name = true

const rb_operation rb_operation_min = {
    "min", RB_MIN, RB_INPUT_AND_KEYS, PICK(of_extreme), .outputs = {{"min"}}, .direction = -1};
const rb_operation rb_operation_max = {
    "max", RB_MAX, RB_INPUT_AND_KEYS, PICK(of_extreme), .outputs = {{"max"}}, .direction = 1};
const rb_operation rb_operation_argmin = {
    "argmin",       RB_ARGMIN, RB_ONE_INPUT, PICK(of_extreme), .outputs = {{"min"}, INDEX},
    .direction = -1};
const rb_operation rb_operation_argmax = {
    "argmax",      RB_ARGMAX, RB_ONE_INPUT, PICK(of_extreme), .outputs = {{"max"}, INDEX},
    .direction = 1};
const rb_operation rb_operation_cummin = {"cummin",         RB_MIN,         RB_ONE_INPUT,
                                          PICK(of_extreme), RUNNING("min"), .direction = -1};
const rb_operation rb_operation_cummax = {"cummax",         RB_MAX,         RB_ONE_INPUT,
                                          PICK(of_extreme), RUNNING("max"), .direction = 1};
const rb_operation rb_operation_absmax = {"absmax", RB_ABSMAX, RB_ONE_INPUT, PICK(of_magnitude),
                                          .outputs = {{"max"}}};
const rb_operation rb_operation_minmax = {"minmax", RB_MINMAX, RB_ONE_INPUT, PICK(of_range),
                                          .outputs = {{"min"}, {"max"}}};
