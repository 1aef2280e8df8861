/* Sizes that no other program could check in a test's time. cli/test_reference has the rest. */
#include "check/proof.h"
#include "ops/table.h"
#include "reference/reference.h"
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
    rb_problem plain = {.recipe.type = type, .operation = rb_reduction_with(op)};
    make_flat(&plain, n);
    const rb_problem problem = rb_apply_pattern(pattern, &plain, NULL, 0);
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

enum { ROW = 7, ROWS = 5000, LAST_ROW = 3 };

static void check_planted_rows(const rb_answers *answers, void *context) {
    const rb_recipe *recipe = context;
    assert_int_equal(answers->count, ROWS + 1);
    for (int64_t row = 0; row <= ROWS; row++) {
        int64_t sum = row < ROWS ? ROW : LAST_ROW;
        for (int64_t k = 0; k < recipe->planted; k++) {
            sum += recipe->planted_at[k] / ROW == row ? 100 : 0;
        }
        assert_true(rb_real_of(RB_F32, rb_load_bits(RB_F32, answers->values, row)) == (double)sum);
        assert_true(answers->scales[row] == (double)sum);
    }
}

TEST(rows_share_an_answer_only_within_a_run) {
    for (int64_t at = 0; at < 11 * ROW; at++) {
        rb_problem problem = {.recipe = {.type = RB_F32, .kind = RB_ONES},
                              .operation = rb_reduction_with(RB_SUM)};
        rb_problem_reshape(&problem, rb_segment_geometry(ROWS * ROW + LAST_ROW, ROW, false));
        rb_plant(&problem, at, rb_bits_of(RB_F32, 101));
        rb_reference(&problem, check_planted_rows, &problem.recipe);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_share_an_answer_only_within_a_run),
        cmocka_unit_test(an_index_passes_32_bits),
        cmocka_unit_test(a_count_passes_32_bits_or_wraps_in_its_own_width)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
