#include "check/proof.h"
#include "ops/table.h"
#include "support/flat_problem.h"
#include "support/memory.h"
#include "support/unit.h"

static rb_problem problem_of(rb_type type, rb_op op, rb_data data, int64_t n) {
    rb_problem problem = {.recipe = {.type = type, .kind = data, .seed = 1},
                          .operation = rb_reduction_with(op)};
    make_flat(&problem, n);
    return problem;
}

static double element(const rb_problem *problem, int64_t i) {
    return rb_real_of(problem->recipe.type, rb_problem_scalar(problem, i));
}

/* Every partial sum is then a whole number of steps that a float holds. */
static void assert_cannot_round(const rb_problem *proof) {
    double steps = 0;
    for (int64_t i = 0, run; i < proof->shape.n; i += run) {
        const double quarters = 4 * element(proof, i);
        run = rb_recipe_repeats(&proof->recipe, i);
        if (quarters != floor(quarters)) {
            fail();
        }
        steps +=
            (proof->operation->op == RB_SUMSQ ? quarters * quarters : fabs(quarters)) * (double)run;
    }
    assert_true(steps > 0 && steps <= 0x1p24);
}

TEST(no_order_of_addition_rounds) {
    static const int64_t sizes[] = {1, 74565, 1118481, (1 << 23) + 1};
    for (size_t i = 0; i < RB_COUNT(sizes); i++) {
        const rb_problem sum = problem_of(RB_F32, RB_SUM, RB_SIGNED, sizes[i]);
        const rb_problem squares = problem_of(RB_BF16, RB_SUMSQ, RB_UNIFORM, sizes[i]);
        const rb_problem proofs[] = {rb_proof_problem(&sum, 0), rb_proof_problem(&squares, 0)};
        assert_cannot_round(&proofs[0]);
        assert_cannot_round(&proofs[1]);
    }
}

TEST(the_spaced_steps_of_a_long_sum_fit_a_float) {
    for (int bits = 24; bits <= 36; bits++) {
        for (int64_t near = -5000; near <= 5000; near += 1000) {
            const int64_t n = ((int64_t)1 << bits) + near;
            const rb_problem problem = problem_of(RB_F32, RB_SUM, RB_UNIFORM, n);
            const rb_recipe recipe = rb_proof_problem(&problem, 0).recipe;
            assert_int_equal(recipe.levels, 1);
            assert_true(n / recipe.stride + 1 + 2 * RB_DENSE_EDGE <= 1 << 24);
        }
    }
}

/* With a common factor, one column would get every step. */
TEST(spaced_steps_are_shared_among_long_columns) {
    static const int64_t widths[] = {2, 3, 5, 15, 105};
    for (size_t i = 0; i < RB_COUNT(widths); i++) {
        rb_tensor tensor = rb_dense_tensor(2, (int64_t[]){1 << 25, widths[i]}, false);
        tensor.axes = RB_BIT(0);
        rb_problem problem = {.recipe.type = RB_F32, .operation = &rb_operation_sum};
        rb_problem_reshape(&problem, rb_tensor_geometry(&tensor, false));
        const rb_problem proof = rb_proof_problem(&problem, 0);
        int steps = 0;
        for (int64_t j = RB_DENSE_EDGE; j < RB_DENSE_EDGE + 3000; j++) {
            steps += element(&proof, j * widths[i]) != 0;
        }
        assert_true(steps >= 1 && steps <= 1000);
    }
}

TEST(every_element_counts_in_some_pass) {
    static const int64_t sizes[] = {1, 1000, 1 << 24, ((int64_t)1 << 32) + 5};
    uint64_t seed = 1;
    for (unsigned type = 0; type < RB_TYPE_COUNT; type++) {
        for (size_t size = 0; size < RB_COUNT(sizes); size++) {
            const rb_problem problem = problem_of(type, RB_SUM, RB_SIGNED, sizes[size]);
            for (int trial = 0; trial < 100; trial++) {
                const int64_t i = (int64_t)(rb_random_next(&seed) % (uint64_t)problem.shape.n);
                int counted = 0;
                for (int64_t pass = rb_proof_passes(&problem) - 1; pass >= 0; pass--) {
                    const rb_problem proof = rb_proof_problem(&problem, pass);
                    counted += element(&proof, i) != 0;
                }
                assert_true(counted > 0);
            }
        }
    }
}

static void assert_telescopes(rb_type type) {
    rb_problem problem = problem_of(type, RB_SUM, RB_UNIFORM, 1 << 30);
    rb_problem_reshape(&problem, rb_segment_geometry(1 << 30, 1 << 29, true));
    assert_int_equal(rb_proof_passes(&problem), 1);
    rb_tensor flat = rb_flat_tensor(1 << 30);
    flat.scans = true;
    rb_problem_reshape(&problem, rb_tensor_geometry(&flat, false));
    const rb_problem proof = rb_proof_problem(&problem, 0);
    double prefix = 0;
    for (int64_t i = 0; i < 100000; i++) {
        prefix += element(&proof, i);
        assert_true(element(&proof, i) != 0 && fabs(prefix) < 16);
    }
    assert_int_equal(rb_proof_passes(&problem), 1);
}

TEST(a_long_scan_has_small_prefixes_and_no_zero) {
    assert_telescopes(RB_F32);
    assert_telescopes(RB_F8E4M3);
}

/* Or a strategy that rightly declines negatives could never be proved. */
TEST(a_proof_has_negatives_only_if_its_problem_has) {
    for (rb_op op = RB_SUM; op <= RB_ARGMAX; op++) {
        const rb_problem problem = problem_of(RB_F32, op, RB_UNIFORM, 1000);
        const rb_problem proof = rb_proof_problem(&problem, 0);
        assert_int_equal(rb_problem_holds(&proof), 0);
    }
}

TEST(the_needle_is_last_then_first_and_zero_would_beat_it) {
    const rb_problem problem = problem_of(RB_I32, RB_ARGMAX, RB_SIGNED, 1000);
    const rb_problem last = rb_proof_problem(&problem, 0);
    const rb_problem first = rb_proof_problem(&problem, 1);
    assert_true(element(&last, 0) < element(&last, 999) && element(&last, 999) < 0);
    assert_true(element(&first, 999) < element(&first, 0) && element(&first, 0) < 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_order_of_addition_rounds),
        cmocka_unit_test(the_spaced_steps_of_a_long_sum_fit_a_float),
        cmocka_unit_test(spaced_steps_are_shared_among_long_columns),
        cmocka_unit_test(every_element_counts_in_some_pass),
        cmocka_unit_test(a_long_scan_has_small_prefixes_and_no_zero),
        cmocka_unit_test(a_proof_has_negatives_only_if_its_problem_has),
        cmocka_unit_test(the_needle_is_last_then_first_and_zero_would_beat_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
