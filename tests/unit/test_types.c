#include "check/stage.h"
#include "model/names.h"
#include "ops/table.h"
#include "reference/fold.h"
#include "support/memory.h"
#include "support/unit.h"

#include <reducebench/cpu/elements.h>

/* From the definition of a binary format, with none of the bit tricks under test. */
static double decoded(rb_type type, unsigned bits) {
    const int fraction_bits = rb_precision(type) - 1;
    const unsigned sign = 1U << (rb_width(type) - 1);
    const unsigned most = (sign - 1) >> fraction_bits;
    const unsigned exponent = bits >> fraction_bits & most;
    const double fraction = ldexp(bits & ((1U << fraction_bits) - 1), -fraction_bits);
    double magnitude = ldexp(exponent ? 1 + fraction : 2 * fraction, (int)exponent - (int)most / 2);
    if (rb_has_infinity(type) && exponent == most) {
        magnitude = fraction == 0 ? INFINITY : NAN;
    } else if ((bits & (sign - 1)) == sign - 1) {
        magnitude = NAN;
    }
    return bits & sign ? -magnitude : magnitude;
}

static bool is_same(double a, double b) {
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

static bool is_narrow_float(rb_type type) {
    return rb_is_float(type) && rb_width(type) <= 16;
}

TEST(every_narrow_float_converts_both_ways) {
    for (unsigned type = 0; type < RB_TYPE_COUNT; type++) {
        for (unsigned bits = 0; is_narrow_float(type) && bits >> rb_width(type) == 0; bits++) {
            const double value = decoded(type, bits);
            assert_true(is_same(rb_real_of(type, bits), value));
            if (!(rb_scalar_holds(type, bits) & RB_HOLDS_SUBNORMAL)) {
                assert_true(is_same(decoded(type, (unsigned)rb_bits_of(type, value)), value));
            }
        }
    }
}

TEST(the_cpu_strategies_convert_every_narrow_float_too) {
    for (unsigned type = 0; type < RB_TYPE_COUNT; type++) {
        for (unsigned bits = 0; is_narrow_float(type) && bits >> rb_width(type) == 0; bits++) {
            const float value = rb_unpack_float(type, bits);
            assert_true(is_same(value, decoded(type, bits)));
            assert_true(is_same(value, decoded(type, rb_pack_float(type, value))));
        }
    }
}

static uint64_t reduced(rb_type type, rb_op op, void *elements, int64_t n) {
    const rb_array array = {.data = elements};
    const rb_problem problem = {
        .recipe.type = type, .file = &array, .operation = rb_reduction_with(op)};
    rb_fold fold;
    rb_fold_start(&fold, &problem);
    for (int64_t i = 0; i < n; i++) {
        rb_fold_one(&fold, (const char *)elements + (size_t)i * rb_type_size(type));
    }
    rb_value value;
    double scale = 0;
    rb_fold_result(&fold, &value, &scale);
    return rb_load_bits(rb_result_type(type, op), &value, 0);
}

TEST(sums_of_every_8_bit_float_are_rounded_once) {
    for (unsigned type = 0; type < RB_TYPE_COUNT; type++) {
        if (!rb_is_float(type) || rb_width(type) != 8) {
            continue;
        }
        uint8_t elements[256];
        int64_t n = 0;
        double total = 0; /* exact: the values span fewer than 53 bits */
        for (unsigned bits = 0; bits < 256; bits++) {
            if (isfinite(decoded(type, bits))) {
                elements[n++] = (uint8_t)bits;
                total += decoded(type, bits);
                assert_true(rb_real_of(RB_F32, reduced(type, RB_SUM, elements, n)) == (float)total);
            }
        }
    }
}

/* The values that its definition lists. */
TEST(f8e4m3_is_the_finite_format) {
    assert_true(rb_real_of(RB_F8E4M3, 0x01) == 0x1p-9);
    assert_true(rb_real_of(RB_F8E4M3, 0x08) == 0x1p-6);
    assert_true(rb_real_of(RB_F8E4M3, 0x78) == 256);
    assert_true(rb_real_of(RB_F8E4M3, 0x7e) == 448);
    assert_true(isnan(rb_real_of(RB_F8E4M3, 0x7f)) && isnan(rb_real_of(RB_F8E4M3, 0xff)));
    assert_int_equal(rb_bits_of(RB_F8E4M3, 1000), 0x7e);
    assert_int_equal(reduced(RB_F8E4M3, RB_MIN, NULL, 0), 0x7e);
    assert_int_equal(reduced(RB_F8E4M3, RB_MAX, NULL, 0), 0xfe);
}

TEST(integers_print_in_full) {
    assert_string_equal(rb_scalar_text(RB_U64, UINT64_MAX).text, "18446744073709551615");
    assert_string_equal(rb_scalar_text(RB_I64, (uint64_t)INT64_MIN).text, "-9223372036854775808");
    assert_string_equal(rb_scalar_text(RB_U8, 0xff).text, "255");
    assert_string_equal(rb_scalar_text(RB_I16, 0xffff).text, "-1");
    /* A result that was never written must not pass for true. */
    assert_string_equal(rb_scalar_text(RB_BOOL, RB_POISON).text, "123");
}

TEST(what_surrounds_an_input_changes_its_answer) {
    static const rb_op ops[] = {RB_SUM, RB_MIN, RB_MAX};
    for (unsigned type = 0; type < RB_TYPE_COUNT; type++) {
        for (size_t i = 0; i < RB_COUNT(ops); i++) {
            const rb_problem problem = {.recipe.type = type,
                                        .operation = rb_reduction_with(ops[i])};
            uint64_t elements[2];
            memset(elements, rb_input_poison(&problem), sizeof elements);
            rb_store_bits(type, elements, 0, rb_bits_of(type, ops[i] != RB_MAX));
            assert_true(reduced(type, ops[i], elements, 1) != reduced(type, ops[i], elements, 2));
            assert_true(!rb_is_bool(type) || rb_load_bits(type, elements, 1) <= 1);
        }
    }
}

TEST(released_sets_and_numbers_stay_as_they_were) {
    assert_int_equal(RB_ALL_TYPES, 0x7f);
    assert_int_equal(RB_ALL_OPS, 0x7f);
    assert_int_equal(RB_USER_OP, 7);
    /* Tables that are indexed by an operator have no room for a gap in the numbers. */
    assert_int_equal(RB_EVERY_OP ^ RB_BIT(RB_USER_OP), RB_BIT(RB_OP_END) - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_narrow_float_converts_both_ways),
        cmocka_unit_test(the_cpu_strategies_convert_every_narrow_float_too),
        cmocka_unit_test(sums_of_every_8_bit_float_are_rounded_once),
        cmocka_unit_test(f8e4m3_is_the_finite_format),
        cmocka_unit_test(integers_print_in_full),
        cmocka_unit_test(what_surrounds_an_input_changes_its_answer),
        cmocka_unit_test(released_sets_and_numbers_stay_as_they_were)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
