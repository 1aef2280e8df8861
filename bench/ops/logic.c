/* `any`, `all` and `count`, which ask only which elements are zero. */
#include "ops/proofs.h"
#include "ops/table.h"
#include "ops/terms.h"

/* Of the rows that are timed, at most one in this many can be cut short. */
enum { ROWS_TO_ONE_DECIDED = 32 };

static void take_non_zeros(rb_fold *fold, const rb_batch *batch) {
    uint64_t count = 0;
    for (int k = 0; k < batch->count; k++) {
        count += batch->reals[0][k] != 0;
    }
    fold->bits += count * (uint64_t)batch->times;
}

static void give_truth(const rb_fold *fold, void *value, double *scale) {
    uint64_t bits = fold->bits;
    switch (fold->problem->operation->op) {
    case RB_ANY: bits = bits > 0; break;
    case RB_ALL: bits = bits == (uint64_t)fold->count; break;
    default: break;
    }
    *scale = 0;
    rb_store_bits(fold->result_type, value, 0, bits);
}

static const rb_reference_steps reference = {take_non_zeros, rb_merge_sums, give_truth};

static void zero_at_random(rb_problem *problem, double share) {
    problem->recipe.has_zeros = true;
    problem->recipe.zero_share = share < 1 ? (uint64_t)ldexp(share, 64) : UINT64_MAX;
}

static void zero_half(rb_problem *problem) {
    zero_at_random(problem, 0.5);
}

static void prove_count(rb_problem *proof, int64_t pass) {
    (void)pass;
    rb_prove_by_steps(proof, (rb_steps_rule){0});
}

static uint64_t count_marker(const rb_problem *background, int terms, bool wins, uint64_t random) {
    (void)terms;
    (void)wins;
    return rb_other_truth(background, true, random);
}

static uint64_t change_count(const rb_change *change) {
    const rb_type type = change->row->problem->recipe.type;
    return rb_bits_of(type, rb_is_zero(type, change->old));
}

static const rb_test_data for_count = {rb_passes_of_steps,
                                       prove_count,
                                       NULL,
                                       count_marker,
                                       change_count,
                                       .adapt_for_timing = zero_half,
                                       .adapt_for_verify = zero_half};

/* The value of which one element decides the answer. */
static bool deciding(const rb_problem *problem) {
    return problem->operation->op == RB_ANY;
}

static void make_half_of_the_rows_true(rb_problem *problem) {
    const int64_t length = problem->shape.n / (problem->shape.rows ? problem->shape.rows : 1);
    const double decides = 1 - exp2(-1 / (double)(length ? length : 1));
    zero_at_random(problem, deciding(problem) ? 1 - decides : decides);
}

/* Or stopping at the first element would pass for speed. */
static void leave_every_row_undecided(rb_problem *problem) {
    if (deciding(problem)) {
        problem->recipe.kind = RB_CONSTANT;
    } else {
        zero_at_random(problem, 0);
    }
}

static int64_t proof_passes(const rb_problem *problem) {
    return rb_passes_of_needle(problem) + 1;
}

/* The last pass has rows of both answers, or one row with no needle. */
static void prove(rb_problem *proof, int64_t pass) {
    if (pass == RB_NEEDLE_PASSES && proof->shape.rows > 1) {
        proof->recipe.kind = proof->recipe.both_signs ? RB_SIGNED : RB_UNIFORM;
        make_half_of_the_rows_true(proof);
        return;
    }
    rb_prove_by_needle(proof, !deciding(proof), deciding(proof), pass);
    proof->recipe.planted *= pass < RB_NEEDLE_PASSES;
}

static uint64_t background(const rb_problem *problem) {
    return rb_bits_of(problem->recipe.type, !deciding(problem));
}

static uint64_t marker(const rb_problem *background, int terms, bool wins, uint64_t random) {
    (void)terms;
    return rb_other_truth(background, wins, random);
}

static uint64_t change_truth(const rb_change *change) {
    const rb_problem *problem = change->row->problem;
    const int64_t edits_to_one = (ROWS_TO_ONE_DECIDED - 1) / problem->shape.rows + 1;
    return change->edit % edits_to_one ? change->old
                                       : rb_bits_of(problem->recipe.type, deciding(problem));
}

static int poison(const rb_problem *problem) {
    return deciding(problem) ? rb_usual_poison(problem->recipe.type) : 0;
}

static const rb_test_data data = {proof_passes,
                                  prove,
                                  background,
                                  marker,
                                  change_truth,
                                  .adapt_for_timing = leave_every_row_undecided,
                                  .adapt_for_verify = make_half_of_the_rows_true,
                                  .poison = poison};

static const char *likely_cause(const rb_problem *problem, uint32_t holds, int field, double got,
                                double expected) {
    (void)problem;
    (void)field;
    return got < expected && (holds & (RB_HOLDS_NAN | RB_HOLDS_SUBNORMAL))
               ? "NaN and subnormals are not zero: test with x != 0, and don't flush"
               : NULL;
}

#define TRUTH(name) .outputs = {{name}}, .reference = &reference, .likely_cause = likely_cause

const rb_operation rb_operation_any = {"any",
                                       RB_ANY,
                                       RB_ONE_INPUT,
                                       TRUTH("any"),
                                       .data = &data,
                                       .direction = 1,
                                       .hard_cases = "minus-zero-inside"};
const rb_operation rb_operation_all = {"all",
                                       RB_ALL,
                                       RB_ONE_INPUT,
                                       TRUTH("all"),
                                       .data = &data,
                                       .direction = -1,
                                       .hard_cases = "minus-zero-inside"};
const rb_operation rb_operation_count = {
    "count",        RB_COUNT,           RB_INPUT_AND_KEYS,
    TRUTH("count"), .data = &for_count, .hard_cases = "large-total"};
