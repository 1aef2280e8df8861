/* What the battery's largest inputs can show, worked out without making them. */
#include "support/unit.h"

#include "check/rows.h"
#include "verify/battery.h"
#include "verify/patterns.h"

#include <stdlib.h>

static const int64_t wrap = (int64_t)1 << 32;

/* Whether a row that is not the last starts past 2^32, and reads otherwise from a wrapped start. */
static bool shows_wrapped_start(const rb_probe *probe) {
    rb_problem plain = {
        .recipe.type = RB_I8, .shape = probe->segment.shape, .row_length = probe->segment.length};
    rb_problem_resize(&plain, probe->n);
    rb_rows rows = {0};
    if (plain.shape == RB_RAGGED) {
        rows = rb_skewed_rows(probe->n, probe->segment.length, 1);
        plain.ragged = &rows;
    }
    const rb_problem problem = rb_apply_pattern(probe->pattern, &plain, 0);
    bool shows = false;
    for (int64_t row = rb_output_count(&problem) - 2; !shows && rb_row_start(&problem, row) >= wrap;
         row--) {
        for (int64_t i = rb_row_start(&problem, row); i < rb_row_start(&problem, row + 1); i++) {
            shows |= rb_problem_scalar(&problem, i) != rb_problem_scalar(&problem, i - wrap);
        }
    }
    free(rows.offsets);
    return shows;
}

static bool covers(const char *strategies, rb_shape shape, int64_t shortest, int64_t longest) {
    const rb_axes axes = {.given.strategies = strategies, .target.info.processors = 1};
    const rb_battery battery = rb_make_battery(&(rb_verification){.axes = &axes}, true);
    bool covered = false;
    for (size_t i = 0; i < battery.count; i++) {
        const rb_probe *probe = &battery.items[i];
        covered |= probe->n > wrap && probe->segment.shape == shape &&
                   probe->segment.length >= shortest && probe->segment.length <= longest &&
                   shows_wrapped_start(probe);
    }
    free(battery.items);
    return covered;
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
        cmocka_unit_test(each_regime_of_rows_shows_a_32_bit_offset),
        cmocka_unit_test(a_named_strategy_gets_the_costly_regimes_too)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
