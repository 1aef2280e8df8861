#include "check/proof.h"
#include "model/drawing.h"
#include "model/problem.h"
#include "model/rows.h"
#include "support/flat_problem.h"
#include "support/unit.h"
#include "verify/patterns.h"

#include <stdlib.h>

enum { COUNT = 20001 };

typedef struct summary {
    double least, most, mean, deviation, least_magnitude;
} summary;

static summary summarise(rb_type type, rb_data kind) {
    const rb_recipe recipe = {.type = type, .kind = kind, .seed = 1, .count = COUNT};
    summary all = {.least = INFINITY, .most = -INFINITY, .least_magnitude = INFINITY};
    for (int64_t i = 0; i < COUNT; i++) {
        const double value = rb_real_of(type, rb_recipe_bits(&recipe, i));
        all.least = fmin(all.least, value);
        all.most = fmax(all.most, value);
        all.least_magnitude = fmin(all.least_magnitude, fabs(value));
        all.mean += value / COUNT;
        all.deviation += value * value / COUNT;
    }
    all.deviation = sqrt(all.deviation - all.mean * all.mean);
    return all;
}

TEST(each_kind_of_float_data_is_what_its_name_says) {
    for (rb_type type = RB_F16; type <= RB_F64; type++) {
        const summary uniform = summarise(type, RB_UNIFORM);
        const summary mixed = summarise(type, RB_SIGNED);
        const summary normal = summarise(type, RB_NORMAL);
        const summary wide = summarise(type, RB_WIDE);
        const summary cancel = summarise(type, RB_CANCEL);
        assert_true(uniform.least >= 0 && uniform.most < 1 && fabs(uniform.mean - 0.5) < 0.01);
        assert_true(mixed.least > -1 && mixed.least < -0.9 && fabs(mixed.mean) < 0.02);
        assert_true(fabs(normal.mean) < 0.03 && fabs(normal.deviation - 1) < 0.03);
        assert_true(wide.most / wide.least_magnitude > (type == RB_F16 ? 1e8 : 1e60));
        assert_true(fabs(cancel.mean) < 1 && cancel.deviation > 1e4);
    }
}

TEST(the_8_bit_floats_span_their_range) {
    for (unsigned type = 0; type < RB_TYPE_COUNT; type++) {
        if (rb_is_float(type) && rb_width(type) == 8) {
            const double highest = rb_real_of(type, rb_highest_bits(type));
            const summary uniform = summarise(type, RB_UNIFORM);
            const summary wide = summarise(type, RB_WIDE);
            const summary cancel = summarise(type, RB_CANCEL);
            assert_true(uniform.least == 0 && uniform.most == 1 - ldexp(1, -rb_precision(type)));
            assert_true(fabs(summarise(type, RB_NORMAL).deviation - 1) < 0.1);
            assert_true(wide.most > highest / 2 && wide.least_magnitude <= 0x1p-6);
            assert_true(fabs(cancel.mean) < 1 && cancel.deviation > highest / 10);
        }
    }
}

TEST(integers_span_their_type) {
    for (unsigned type = 0; type < RB_TYPE_COUNT; type++) {
        if (!rb_is_float(type)) {
            const double highest = ldexp(1, rb_precision(type)) - 1;
            const double lowest = rb_has_negatives(type) ? -highest : 0;
            const summary uniform = summarise(type, RB_UNIFORM);
            const summary normal = summarise(type, RB_NORMAL);
            assert_true(uniform.least >= 0 && uniform.most > 0.99 * highest);
            assert_true(summarise(type, RB_SIGNED).least < lowest + 0.01 * highest);
            assert_true(fabs(normal.mean - (lowest + highest) / 2) < 0.02 * highest);
            assert_true(normal.deviation > 0.05 * highest);
        }
    }
}

/* Strategies decline by `holds`, and the reference and the CPU's generator skip by runs. */
static void assert_described(const rb_problem *problem) {
    const rb_recipe *recipe = &problem->recipe;
    uint32_t seen = 0;
    uint64_t bits_seen = 0;
    int64_t broken_runs = 0;
    for (int64_t i = 0; i < recipe->count; i++) {
        const uint64_t bits = rb_recipe_bits(recipe, i);
        seen |= rb_scalar_holds(recipe->type, bits);
        bits_seen |= bits;
        broken_runs += rb_recipe_repeats(recipe, i) > 1 &&
                       (rb_recipe_bits(recipe, i + 1) != bits ||
                        rb_recipe_repeats(recipe, i + 1) != rb_recipe_repeats(recipe, i) - 1);
    }
    assert_int_equal(seen & ~rb_problem_holds(problem), 0);
    assert_int_equal(broken_runs, 0);
    assert_true(!rb_is_bool(recipe->type) || bits_seen <= 1);
}

TEST(a_recipe_admits_what_it_holds_and_its_runs_are_runs) {
    rb_array storage = {0};
    for (unsigned type = 0; type < RB_TYPE_COUNT; type++) {
        rb_problem plain = {.recipe = {.type = type, .seed = 1}};
        make_flat(&plain, COUNT);
        for (int pattern = 0; pattern < RB_PATTERN_COUNT; pattern++) {
            if (rb_pattern_passes(pattern, &plain, true)) {
                const rb_problem problem = rb_apply_pattern(pattern, &plain, &storage, 0);
                assert_described(&problem);
            }
        }
        plain.recipe.kind = RB_SPACED_STEPS;
        plain.recipe.levels = 1;
        plain.recipe.stride = 7;
        plain.recipe.phase = 3;
        assert_described(&plain);
    }
    free(storage.data);
}

TEST(generated_rows_are_skewed_cover_the_input_and_include_empty_ones) {
    const rb_ragged_rows rows = rb_skewed_rows(1000000, 100, RB_SOME_EMPTY, 1);
    assert_int_equal(rows.offsets[rows.count], 1000000);
    assert_true(rows.count >= 9000 && rows.count <= 11000);
    assert_true(rows.has_empty && rows.longest > 3000);
    free(rows.offsets);
}

/* Results files name their data only by kind and seed. */
TEST(the_data_of_released_types_never_changes) {
    static const uint64_t digests[] = {0x852d4ab50d019a34, 0xd59b3e24c9c6ff27, 0xcbbce3425876701c,
                                       0x137acc1648937828, 0x4579ccf80418007c, 0xe101fbb36dda123c,
                                       0xe2c6b76588a54e23};
    for (rb_type type = RB_I8; type <= RB_F64; type++) {
        uint64_t digest = 0;
        for (rb_data kind = 0; kind < RB_DATA_COUNT; kind++) {
            const rb_recipe recipe = {.type = type, .kind = kind, .seed = 1, .count = COUNT};
            for (int64_t i = 0; i < COUNT; i++) {
                digest = rb_random_at(digest, rb_recipe_bits(&recipe, i) << (64 - rb_width(type)));
            }
        }
        assert_int_equal(digest, digests[type]);
    }
}

TEST(a_batch_has_the_elements_that_are_drawn_one_at_a_time) {
    enum { BATCH = 99 };
    int64_t at[BATCH];
    for (int k = 0; k < BATCH; k++) {
        at[k] = 2000 + k * 7 % 90; /* out of order, and some twice */
    }
    for (int turn = 0; turn < RB_TYPE_COUNT * (RB_CLUSTER + 1) * 8; turn++) {
        const rb_recipe recipe = {.type = (rb_type)(turn / 8 % RB_TYPE_COUNT),
                                  .kind = (rb_data)(turn / 8 / RB_TYPE_COUNT),
                                  .seed = (uint64_t)turn,
                                  .count = COUNT,
                                  .stride = turn & 1 ? 3 : 1,
                                  .levels = 3,
                                  .both_signs = turn & 2,
                                  .has_zeros = turn & 4,
                                  .zero_share = UINT64_MAX / 3,
                                  .planted = turn % (RB_MAX_PLANTED + 1),
                                  .planted_at = {2007, 5, 2007, 2001},
                                  .planted_bits = {11, 12, 13, 14}};
        uint64_t bits[BATCH];
        rb_draw(&recipe, at, BATCH, bits);
        for (int k = 0; k < BATCH; k++) {
            assert_int_equal(bits[k], rb_recipe_bits(&recipe, at[k]));
        }
    }
}

static bool holds_only_tiny(rb_recipe recipe, int64_t n, double planted_last) {
    rb_problem problem = {.recipe = recipe};
    make_flat(&problem, n);
    rb_plant(&problem, n - 1, rb_bits_of(recipe.type, planted_last));
    return (rb_problem_holds(&problem) & RB_HOLDS_ONLY_TINY) != 0;
}

TEST(one_ordinary_value_makes_an_input_more_than_tiny) {
    const rb_recipe zeros = {.type = RB_F32, .kind = RB_CONSTANT};
    assert_true(holds_only_tiny(zeros, COUNT, 0));
    assert_true(holds_only_tiny(zeros, COUNT, -1e-30));
    assert_false(holds_only_tiny(zeros, COUNT, 1e-3));
    assert_false(holds_only_tiny(zeros, COUNT, 1e30));
    assert_false(holds_only_tiny((rb_recipe){.type = RB_F32, .kind = RB_RAMP}, 3, 0));
    assert_false(holds_only_tiny((rb_recipe){.type = RB_I32, .kind = RB_CONSTANT}, COUNT, 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_float_data_is_what_its_name_says),
        cmocka_unit_test(the_8_bit_floats_span_their_range),
        cmocka_unit_test(integers_span_their_type),
        cmocka_unit_test(a_recipe_admits_what_it_holds_and_its_runs_are_runs),
        cmocka_unit_test(a_batch_has_the_elements_that_are_drawn_one_at_a_time),
        cmocka_unit_test(one_ordinary_value_makes_an_input_more_than_tiny),
        cmocka_unit_test(generated_rows_are_skewed_cover_the_input_and_include_empty_ones),
        cmocka_unit_test(the_data_of_released_types_never_changes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
