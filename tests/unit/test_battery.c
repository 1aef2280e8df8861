/* What the battery's largest inputs can show, worked out without making them. */
#include "support/unit.h"

#include "check/rows.h"
#include "verify/battery.h"
#include "verify/patterns.h"

#include <stdlib.h>

static const int64_t wrap = (int64_t)1 << 32;

/* Whether an element past 2^32, in a row that is not the last, reads otherwise at a wrapped index.
 */
static bool shows_wrapped_index(const rb_verify_input *input) {
    const int64_t n = rb_input_size(input);
    rb_problem plain = {.recipe.type = RB_I8};
    rb_ragged_rows rows = {0};
    if (input->segment.is_ragged) {
        rows = rb_skewed_rows(n, input->segment.length, 1);
        rb_problem_reshape(&plain, rb_ragged_geometry(n, &rows, false));
    } else if (input->segment.name) {
        rb_problem_reshape(&plain, rb_segment_geometry(n, input->segment.length, false));
    } else {
        rb_problem_reshape(&plain, rb_tensor_geometry(&input->shape.tensor, false));
    }
    const rb_problem problem = rb_apply_pattern(input->pattern, &plain, 0);
    bool shows = false;
    for (int k = 0; k < problem.recipe.planted; k++) {
        const int64_t i = problem.recipe.planted_at[k];
        const rb_position at = rb_shape_position(&problem.shape, i);
        /* In a segment, the start itself must wrap. */
        shows |= i - (problem.shape.is_cut ? at.j : 0) >= wrap && at.row < problem.shape.rows - 1 &&
                 rb_problem_scalar(&problem, i) != rb_problem_scalar(&problem, i - wrap);
    }
    free(rows.offsets);
    return shows;
}

static rb_battery battery_for(const char *strategies, rb_battery_kind kind) {
    const rb_axes axes = {.given.strategies = strategies, .target.info.processors = 1};
    return rb_make_battery(&(rb_verification){.axes = &axes}, kind);
}

static bool covers(const char *strategies, rb_shape shape, int64_t shortest, int64_t longest) {
    const rb_battery battery = battery_for(strategies, RB_SEGMENT_BATTERY);
    bool covered = false;
    for (size_t i = 0; i < battery.count; i++) {
        const rb_verify_input *input = &battery.items[i];
        covered |= rb_input_size(input) > wrap &&
                   input->segment.is_ragged == (shape == RB_RAGGED) &&
                   input->segment.length >= shortest && input->segment.length <= longest &&
                   shows_wrapped_index(input);
    }
    free(battery.items);
    return covered;
}

static int giant_tensors(const char *strategies) {
    const rb_battery battery = battery_for(strategies, RB_TENSOR_BATTERY);
    int count = 0;
    for (size_t i = 0; i < battery.count; i++) {
        count += battery.items[i].is_giant && shows_wrapped_index(&battery.items[i]);
    }
    free(battery.items);
    return count;
}

TEST(giant_tensors_show_a_32_bit_offset) {
    assert_int_equal(giant_tensors(NULL), 1);
    assert_int_equal(giant_tensors("mine"), 3);
}

TEST(each_regime_of_rows_shows_a_32_bit_offset) {
    assert_true(covers(NULL, RB_ROWS, 9, 32));
    assert_true(covers(NULL, RB_ROWS, 33, 1024));
    assert_true(covers(NULL, RB_ROWS, 1025, 8192));
    assert_true(covers(NULL, RB_ROWS, 1 << 22, wrap));
    assert_true(covers(NULL, RB_RAGGED, 1, wrap));
}

TEST(a_named_strategy_gets_the_costly_regimes_too) {
    assert_true(covers("mine", RB_ROWS, 1, 3));
    assert_true(covers("mine", RB_ROWS, 4, 8));
    assert_true(covers("mine", RB_ROWS, 8193, 1 << 17));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(giant_tensors_show_a_32_bit_offset),
        cmocka_unit_test(each_regime_of_rows_shows_a_32_bit_offset),
        cmocka_unit_test(a_named_strategy_gets_the_costly_regimes_too)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
