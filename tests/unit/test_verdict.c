#include "check/verdict.h"
#include "ops/table.h"
#include "support/flat_problem.h"
#include "support/unit.h"

#include <float.h>

static float answer;

static const char *plan(const rb_case *what, rb_plan *chosen) {
    (void)what;
    (void)chosen;
    return NULL;
}

static const char *run(const rb_call *call) {
    *(float *)call->output = answer;
    return NULL;
}

/* The verdict on a strategy that gives `given` for `n` floats that all equal `element`. */
static rb_verdict judge(rb_op op, int64_t n, double element, double given, uint32_t flags) {
    const rb_device_info info = {.processors = 1, .memory_bytes = 1 << 30};
    const rb_strategy strategy = {.flags = flags, .plan = plan, .run = run};
    rb_stage stage = {.device = &rb_cpu_device, .info = &info};
    rb_problem problem = {
        .recipe = {.type = RB_F32, .kind = RB_CONSTANT, .fill = rb_bits_of(RB_F32, element)},
        .operation = rb_reduction_with(op)};
    make_flat(&problem, n);
    rb_trial trial;
    answer = (float)given;
    assert_true(rb_stage_problem(&stage, &problem, 1));
    assert_null(rb_trial_open(&trial, &stage, &strategy, (rb_launch){0}, RB_POISON));
    rb_trial_call(&trial);
    const rb_verdict verdict = rb_judge(&trial, false);
    rb_stage_free(&stage);
    return verdict;
}

static rb_status status_of(rb_op op, int64_t n, double element, double given) {
    const rb_verdict verdict = judge(op, n, element, given, 0);
    return rb_verdict_status(&verdict);
}

TEST(nan_and_infinity_pass_only_where_they_are_the_answer) {
    static const double values[] = {0, 1.5, NAN, INFINITY, -INFINITY};
    for (rb_op op = RB_SUM; op <= RB_MAX; op += RB_MAX - RB_SUM) {
        for (int right = 0; right < 5; right++) {
            for (int given = 0; given < 5; given++) {
                assert_int_equal(status_of(op, 1, values[right], values[given]),
                                 right == given ? RB_OK : RB_WRONG);
            }
        }
    }
    assert_true(judge(RB_SUM, 1, 1.5, NAN, 0).ulp_error == INFINITY);
    assert_true(judge(RB_SUM, 1, NAN, 1.5, 0).rel_error == INFINITY);
}

/* 2^16 halves make 2^15, where one rounding is 2^-9 and floats above are 2^-8 apart. */
TEST(rounding_is_ok_then_inaccurate_then_more_than_any_order_gives) {
    assert_int_equal(status_of(RB_SUM, 65536, 0.5, 32768.5), RB_OK);
    assert_int_equal(status_of(RB_SUM, 65536, 0.5, 32768.5 + 0x1p-8), RB_INACCURATE);
    assert_int_equal(status_of(RB_SUM, 65536, 0.5, 32768 + 256), RB_INACCURATE);
    assert_int_equal(status_of(RB_SUM, 65536, 0.5, 32768 + 257), RB_WRONG);
}

TEST(errors_are_relative_and_in_ulps) {
    const rb_verdict verdict = judge(RB_SUM, 65536, -0.5, -32768.5, 0);
    assert_true(verdict.rel_error == 0x1p-16 && verdict.ulp_error == 128);
    assert_true(judge(RB_MAX, 1, 0x1p-149, -0x1p-149, 0).ulp_error == 2);
}

TEST(what_cannot_round_gets_no_tolerance) {
    assert_int_equal(status_of(RB_MAX, 9, 1.5, 1.5 + 0x1p-23), RB_WRONG);
    assert_int_equal(status_of(RB_SUM, 1000000, 1, 999999), RB_WRONG);
    assert_int_equal(judge(RB_SUM, 3, 0.5, 1.5 + 0x1p-23, RB_EXACT).fault, RB_NOT_EXACT);
    assert_int_equal(judge(RB_SUM, 3, 0.5, 1.5, RB_EXACT).fault, RB_NO_FAULT);
}

TEST(either_zero_is_right) {
    assert_int_equal(status_of(RB_MIN, 3, 0.0, -0.0), RB_OK);
    assert_int_equal(status_of(RB_SUM, 3, -0.0, 0.0), RB_OK);
}

TEST(overflow_on_the_way_is_never_ok) {
    assert_int_equal(status_of(RB_SUM, 3, FLT_MAX, INFINITY), RB_OK);
    assert_int_equal(status_of(RB_SUM, 3, FLT_MAX, NAN), RB_INACCURATE);
}

TEST(an_overflow_that_was_avoided_costs_nothing) {
    const float large = FLT_MAX / 4;
    assert_int_equal(status_of(RB_SUM, 3, large, nextafterf(3 * large, 0)), RB_OK);
    assert_int_equal(status_of(RB_MEAN, 300, large, nextafterf(large, 0)), RB_OK);
    assert_int_equal(status_of(RB_MEAN, 300, large, large * 0.999), RB_INACCURATE);
    assert_int_equal(status_of(RB_MEAN, 300, large, INFINITY), RB_INACCURATE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nan_and_infinity_pass_only_where_they_are_the_answer),
        cmocka_unit_test(rounding_is_ok_then_inaccurate_then_more_than_any_order_gives),
        cmocka_unit_test(errors_are_relative_and_in_ulps),
        cmocka_unit_test(what_cannot_round_gets_no_tolerance),
        cmocka_unit_test(either_zero_is_right),
        cmocka_unit_test(overflow_on_the_way_is_never_ok),
        cmocka_unit_test(an_overflow_that_was_avoided_costs_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
