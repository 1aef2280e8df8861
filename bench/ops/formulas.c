#include "ops/formulas.h"

#include "ops/proofs.h"
#include "ops/terms.h"

int64_t rb_formula_passes(const rb_problem *problem) {
    return rb_may_come_back_narrow(problem) ? 1 : rb_some_passes_of_steps(problem);
}

/* Four roundings for each element, as a proof allows 512 of its scale, and no more than 3%. */
double rb_drift_in_proof(const rb_block *row) {
    return row->problem->is_proof ? fmin((double)row->length / 128, 1024) : 0;
}

/* So few steps that half of one is more than the tolerance. */
static void prove(rb_problem *proof, int64_t pass) {
    (void)pass;
    proof->recipe.both_signs = true;
    rb_prove_by_steps(proof, (rb_steps_rule){.spare_bits = 11});
}

/* Its square outweighs the usual `eps` in any row. */
static uint64_t marker(const rb_problem *background, int terms, bool wins, uint64_t random) {
    const rb_type type = background->recipe.type;
    return rb_bits_of(type, 64 * rb_real_of(type, rb_marker_term(background, terms, wins, random)));
}

/* It moves the row's variance, and its products stay far inside the range of f16. */
static double outlier(double largest, int64_t length, double fraction) {
    return (largest > 0 ? largest : 1) * fmin(2 + sqrt((double)length), 64) * (1 + fraction) / 2;
}

const rb_test_data rb_data_for_sums = {rb_formula_passes, prove, NULL, marker, .outlier = outlier};
