#include "reference/superaccumulator.h"
#include "support/memory.h"
#include "support/unit.h"

#include <float.h>
#include <mpfr.h>

/* Enough to hold any sum of squares of doubles without rounding. */
enum { ORACLE_BITS = 4400, TRIALS = 3000 };

typedef struct sums {
    rb_superaccumulator halves[2];
    mpfr_t oracle, term;
} sums;

static void add(sums *self, int half, double value, bool square, int64_t times) {
    if (square) {
        rb_exact_add_product(&self->halves[half], value, value, times);
    } else {
        rb_exact_add(&self->halves[half], value, times);
    }
    mpfr_set_d(self->term, value, MPFR_RNDN);
    mpfr_mul_d(self->term, self->term, square ? value : 1, MPFR_RNDN);
    mpfr_mul_si(self->term, self->term, times, MPFR_RNDN);
    assert_int_equal(mpfr_add(self->oracle, self->oracle, self->term, MPFR_RNDN), 0);
}

/* Short mantissas make ties, and the exponents crowd round one that may be near either end. */
static double draw(uint64_t *seed, int centre, int spread) {
    const int bits = 1 + (int)(rb_random_next(seed) % 53);
    const double mantissa = (double)(rb_random_next(seed) >> (64 - bits));
    const int exponent = centre - (int)(rb_random_next(seed) % (uint64_t)spread);
    return ldexp(rb_random_next(seed) % 2 ? mantissa : -mantissa, exponent - bits);
}

static void compare_with_mpfr(bool square, uint64_t seed) {
    static const int centres[] = {0, 128, -126, -145, 1024, -1022, -1070, 64, -70, 512, -530};
    static const int spreads[] = {1, 30, 60, 300, 2100};
    sums self;
    mpfr_inits2(ORACLE_BITS, self.oracle, self.term, (mpfr_ptr)NULL);
    for (size_t trial = 0; trial < TRIALS; trial++) {
        rb_exact_clear(&self.halves[0]);
        rb_exact_clear(&self.halves[1]);
        mpfr_set_zero(self.oracle, 1);
        for (size_t i = 0; i <= trial % 23; i++) {
            const double value =
                draw(&seed, centres[trial % RB_COUNT(centres)], spreads[trial % RB_COUNT(spreads)]);
            const int64_t times = trial % 7 ? 1 : (int64_t)(rb_random_next(&seed) >> 28);
            add(&self, (int)(i % 2), value, square, times);
            if (rb_random_next(&seed) % 3 == 0) {
                add(&self, 0, -value, square, times);
            }
        }
        rb_exact_merge(&self.halves[0], &self.halves[1]);
        assert_int_equal(rb_exact_round(&self.halves[0], RB_F64),
                         rb_bits_of(RB_F64, mpfr_get_d(self.oracle, MPFR_RNDN)));
        assert_int_equal(rb_exact_round(&self.halves[0], RB_F32),
                         rb_bits_of(RB_F32, mpfr_get_flt(self.oracle, MPFR_RNDN)));
    }
    mpfr_clears(self.oracle, self.term, (mpfr_ptr)NULL);
}

TEST(terms_added_together_give_the_same_sum) {
    static const int centres[] = {0, 1024, 990, -1022, -1060};
    static const int spreads[] = {1, 30, 100, 300, 2100, 12};
    uint64_t seed = 3;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        double terms[300];
        const int count = 1 + (int)(rb_random_next(&seed) % RB_COUNT(terms));
        rb_superaccumulator sum;
        rb_exact_clear(&sum);
        for (int k = 0; k < count; k++) {
            terms[k] =
                draw(&seed, centres[trial % RB_COUNT(centres)], spreads[trial % RB_COUNT(spreads)]);
            rb_exact_add(&sum, -terms[k], 1);
        }
        rb_exact_add_all(&sum, terms, count);
        assert_true(rb_exact_value(&sum) == 0);
    }
}

TEST(sums_round_as_mpfr_rounds_them) {
    compare_with_mpfr(false, 1);
}

TEST(sums_of_squares_round_as_mpfr_rounds_them) {
    compare_with_mpfr(true, 2);
}

static double sum_of(rb_type type, double a, double b, double c) {
    rb_superaccumulator sum;
    rb_exact_clear(&sum);
    rb_exact_add(&sum, a, 1);
    rb_exact_add(&sum, b, 1);
    rb_exact_add(&sum, c, 1);
    return rb_real_of(type, rb_exact_round(&sum, type));
}

TEST(a_tie_goes_to_even_unless_the_least_double_breaks_it) {
    assert_true(sum_of(RB_F32, 0x1p24, 1, 0) == 0x1p24);
    assert_true(sum_of(RB_F32, 0x1p24, 3, 0) == 0x1p24 + 4);
    assert_true(sum_of(RB_F32, 0x1p24, 1, 0x1p-1074) == 0x1p24 + 2);
    assert_true(sum_of(RB_F32, -0x1p24, -3, 0x1p-1074) == -0x1p24 - 2);
    assert_true(sum_of(RB_F32, 0x1p-150, 0, 0) == 0);
    assert_true(sum_of(RB_F32, 0x1p-150, 0x1p-1074, 0) == 0x1p-149);
}

TEST(only_the_total_can_overflow) {
    assert_true(sum_of(RB_F64, DBL_MAX, DBL_MAX, -DBL_MAX) == DBL_MAX);
    assert_true(sum_of(RB_F64, DBL_MAX, 0x1p970, -1) == DBL_MAX);
    assert_true(sum_of(RB_F64, DBL_MAX, 0x1p970, 0) == INFINITY);
}

TEST(nan_and_infinities_propagate) {
    assert_true(sum_of(RB_F32, 1, -INFINITY, DBL_MAX) == -INFINITY);
    assert_true(isnan(sum_of(RB_F32, INFINITY, 1, -INFINITY)));
    assert_true(isnan(sum_of(RB_F64, 1, NAN, INFINITY)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(terms_added_together_give_the_same_sum),
        cmocka_unit_test(sums_round_as_mpfr_rounds_them),
        cmocka_unit_test(sums_of_squares_round_as_mpfr_rounds_them),
        cmocka_unit_test(a_tie_goes_to_even_unless_the_least_double_breaks_it),
        cmocka_unit_test(only_the_total_can_overflow),
        cmocka_unit_test(nan_and_infinities_propagate)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
