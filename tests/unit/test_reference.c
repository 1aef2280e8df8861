/* Sizes that no other program could check in a test's time. cli/test_reference has the rest. */
#include "check/reference.h"
#include "support/flat_problem.h"
#include "support/unit.h"
#include "verify/patterns.h"

typedef struct answer {
    rb_type type;
    double value;
    int64_t index;
} answer;

static void take(const rb_answers *answers, void *context) {
    answer *into = context;
    into->value = rb_real_of(into->type, rb_load_bits(into->type, answers->values, 0));
    into->index = answers->indices[0];
}

static answer answer_to(rb_type type, rb_op op, int pattern, int64_t n) {
    rb_problem plain = {.recipe.type = type, .op = op};
    make_flat(&plain, n);
    const rb_problem problem = rb_apply_pattern(pattern, &plain, 0);
    answer result = {.type = rb_result_type(type, op)};
    rb_reference(&problem, take, &result);
    return result;
}

TEST(an_index_passes_32_bits) {
    for (rb_op op = RB_ARGMIN; op <= RB_ARGMAX; op++) {
        assert_int_equal(answer_to(RB_I8, op, RB_PATTERN_SPARSE, 4294967297).index, 4294967296);
    }
}

TEST(a_count_passes_32_bits_or_wraps_in_its_own_width) {
    assert_true(answer_to(RB_F32, RB_MAX, RB_ONES, 2147483648).value == 1);
    assert_true(answer_to(RB_I8, RB_SUM, RB_ONES, 4294967301).value == 4294967301);
    assert_true(answer_to(RB_F64, RB_SUM, RB_ONES, 4294967301).value == 4294967301);
    assert_true(answer_to(RB_F16, RB_SUM, RB_ONES, 4294967301).value == 4294967296);
    assert_true(answer_to(RB_I32, RB_SUM, RB_ONES, 4294967301).value == 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_index_passes_32_bits),
        cmocka_unit_test(a_count_passes_32_bits_or_wraps_in_its_own_width)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
