/* What the battery's inputs can show, worked out without making them. */
#include "ops/table.h"
#include "support/unit.h"

#include "check/row_data.h"
#include "model/rows.h"
#include "verify/battery.h"
#include "verify/patterns.h"

#include <stdlib.h>

static const int64_t wrap = (int64_t)1 << 32;

/* Whether an element past 2^32, in a row that is not the last, reads otherwise at a wrapped index.
 */
static bool shows_wrapped_index(const rb_verify_input *input) {
    const int64_t n = rb_input_size(input);
    rb_problem plain = {.recipe.type = RB_I8, .operation = &rb_operation_sum};
    rb_ragged_rows rows = {0};
    if (input->segment.is_ragged) {
        rows = rb_skewed_rows(n, input->segment.length, RB_SOME_EMPTY, 1);
        rb_problem_reshape(&plain, rb_ragged_geometry(n, &rows, false));
    } else if (input->segment.name) {
        rb_problem_reshape(&plain, rb_segment_geometry(n, input->segment.length, false));
    } else {
        rb_problem_reshape(&plain, rb_tensor_geometry(&input->shape.tensor, false));
    }
    const rb_problem problem = rb_apply_pattern(input->pattern, &plain, NULL, 0);
    bool shows = false;
    for (int k = 0; k < problem.recipe.planted; k++) {
        const int64_t i = problem.recipe.planted_at[k];
        const rb_position at = rb_shape_position(&problem.shape, i);
        /* In a contiguous row, the start itself must wrap. */
        shows |= i - (rb_shape_is_contiguous(&problem.shape) ? at.j : 0) >= wrap &&
                 at.row < problem.shape.rows - 1 &&
                 rb_problem_scalar(&problem, i) != rb_problem_scalar(&problem, i - wrap);
    }
    free(rows.offsets);
    return shows;
}

static rb_battery battery_for(const char *strategies, bool quick) {
    const rb_request request = {.given.strategies = strategies, .target.info.processors = 1};
    return rb_make_battery(&(rb_verification){.request = &request, .quick = quick}, false);
}

static rb_geometry shape_of(const rb_verify_input *input) {
    if (input->shape.keys.range) {
        return rb_keyed_geometry(&input->shape.tensor, input->shape.keys.range, RB_I32);
    }
    if (input->segment.is_ragged) {
        rb_geometry shape = rb_ragged_geometry(rb_input_size(input), NULL, false);
        shape.length = input->segment.length;
        return shape;
    }
    return input->segment.name
               ? rb_segment_geometry(rb_input_size(input), input->segment.length, false)
               : rb_tensor_geometry(&input->shape.tensor, false);
}

static int giants(const char *strategies, rb_shape form, int64_t shortest, int64_t longest) {
    const rb_battery battery = battery_for(strategies, false);
    int count = 0;
    for (const rb_verify_input *input = battery.items; input < battery.items + battery.count;
         input++) {
        const rb_geometry shape = shape_of(input);
        /* A Python function takes no short last row. */
        count += shape.n > wrap && shape.form == form && shape.length >= shortest &&
                 shape.length <= longest && !rb_shape_has_short_last_row(&shape) &&
                 shows_wrapped_index(input);
    }
    free(battery.items);
    return count;
}

static bool covers(const char *strategies, rb_shape form, int64_t shortest, int64_t longest) {
    return giants(strategies, form, shortest, longest) > 0;
}

/* A bit for each path that the input takes, alone and together with a round or an odd length. */
static uint64_t paths_of(const rb_verify_input *input) {
    const rb_geometry shape = shape_of(input);
    const bool is_outer = shape.form == RB_AXES && rb_order_of(&shape.given) == RB_C_ORDER;
    const bool forms[] = {shape.form == RB_WHOLE, shape.form == RB_ROWS && !shape.is_cut, is_outer};
    const bool sizes[] = {shape.length < 64, shape.length > 16384,
                          shape.n > 1 << 20 || shape.n == 1 << 20,
                          shape.rows > 65535 || shape.n > 1 << 21};
    uint64_t paths = (uint64_t)1 << rb_order_of(&shape.given);
    int bit = RB_ORDER_COUNT;
    paths |= (uint64_t)(input->offset > 0) << bit++;
    paths |= (uint64_t)(shape.form == RB_RAGGED) << bit++;
    for (size_t i = 0; i < RB_COUNT(forms) * RB_COUNT(sizes); i++) {
        const bool is_on =
            forms[i % RB_COUNT(forms)] && sizes[i / RB_COUNT(forms)] && !input->offset;
        paths |= (uint64_t)(is_on && shape.length % 2) << bit++;
        paths |= (uint64_t)(is_on && shape.length % 2 == 0) << bit++;
    }
    return paths;
}

TEST(every_kind_of_value_meets_every_path_even_in_the_quick_battery) {
    const rb_battery battery = battery_for(NULL, true);
    uint64_t met[RB_PATTERNS_FOR_FOLDS] = {0};
    for (size_t i = 0; i < battery.count; i++) {
        met[battery.items[i].pattern] |=
            battery.items[i].shape.keys.range ? 0 : paths_of(&battery.items[i]);
    }
    for (int pattern = 0; pattern < RB_PATTERNS_WITHOUT_KEYS; pattern++) {
        if (rb_pattern_leads_its_kind(pattern)) {
            assert_int_equal(met[pattern], ((uint64_t)1 << (RB_ORDER_COUNT + 2 + 24)) - 1);
        }
    }
    free(battery.items);
}

TEST(a_needle_visits_every_place_in_a_row) {
    static const int64_t lengths[] = {1, 2, 7, 143, 144, 256, 1031, 4096};
    for (size_t i = 0; i < RB_COUNT(lengths); i++) {
        bool is_visited[4096] = {0};
        for (int64_t turn = 0; turn < rb_place_count(lengths[i]); turn++) {
            const int64_t place = rb_place_in_row(lengths[i], turn);
            assert_true(place >= 0 && place < lengths[i]);
            is_visited[(uint64_t)place % RB_COUNT(is_visited)] = true;
        }
        assert_null(memchr(is_visited, false, (size_t)lengths[i]));
    }
}

TEST(tensors_past_int32_show_a_32_bit_offset) {
    assert_int_equal(giants(NULL, RB_AXES, 1, wrap), 1);
    assert_int_equal(giants("mine", RB_AXES, 1, wrap), 3);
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
        cmocka_unit_test(every_kind_of_value_meets_every_path_even_in_the_quick_battery),
        cmocka_unit_test(a_needle_visits_every_place_in_a_row),
        cmocka_unit_test(tensors_past_int32_show_a_32_bit_offset),
        cmocka_unit_test(each_regime_of_rows_shows_a_32_bit_offset),
        cmocka_unit_test(a_named_strategy_gets_the_costly_regimes_too)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
