/* The references of the operators with real results, and of dot, against MPFR. */
#include "device/device.h"
#include "ops/table.h"
#include "reference/reference.h"
#include "support/flat_problem.h"
#include "support/memory.h"
#include "support/unit.h"
#include "verify/patterns.h"

#include <mpfr.h>
#include <stdlib.h>

/* Enough for any sum of products of doubles to be exact, and for any exponential to be as good. */
enum { ORACLE_BITS = 4400, EXPONENTIAL_BITS = 128 };

static void set_element(mpfr_t to, const rb_problem *problem, int input, int64_t i) {
    const rb_type type = problem->recipe.type;
    const rb_source source = rb_source_of(problem, input);
    const uint64_t bits = rb_source_scalar(&source, i);
    if (rb_is_float(type)) {
        mpfr_set_d(to, rb_real_of(type, bits), MPFR_RNDN);
    } else if (rb_has_negatives(type)) {
        mpfr_set_si(to, (int64_t)rb_extended(type, bits), MPFR_RNDN);
    } else {
        mpfr_set_ui(to, rb_extended(type, bits), MPFR_RNDN);
    }
}

/* The sum over i of (x[i] - centre) ^ power, or of the products of the two inputs. */
static void add_up(mpfr_t total, const rb_problem *problem, const mpfr_t centre, int power) {
    MPFR_DECL_INIT(x, ORACLE_BITS);
    MPFR_DECL_INIT(y, 64);
    mpfr_set_zero(total, 1);
    for (int64_t i = 0; i < problem->shape.n; i++) {
        set_element(x, problem, 0, i);
        mpfr_sub(x, x, centre, MPFR_RNDN);
        mpfr_pow_si(x, x, power, MPFR_RNDN);
        if (problem->operation->op == RB_DOT) {
            set_element(y, problem, 1, i);
            mpfr_mul(x, x, y, MPFR_RNDN);
        }
        mpfr_add(total, total, x, MPFR_RNDN);
    }
}

static void log_sum_exp(mpfr_t result, const rb_problem *problem) {
    MPFR_DECL_INIT(x, EXPONENTIAL_BITS);
    MPFR_DECL_INIT(rest, EXPONENTIAL_BITS);
    int64_t top = -1;
    mpfr_set_inf(result, -1);
    for (int64_t i = 0; i < problem->shape.n && !mpfr_nan_p(result); i++) {
        set_element(x, problem, 0, i);
        if (!mpfr_lessequal_p(x, result)) {
            mpfr_set(result, x, MPFR_RNDN);
            top = i;
        }
    }
    mpfr_set_zero(rest, 1);
    for (int64_t i = 0; i < problem->shape.n && mpfr_number_p(result); i++) {
        set_element(x, problem, 0, i);
        mpfr_sub(x, x, result, MPFR_RNDN);
        mpfr_exp(x, x, MPFR_RNDN);
        mpfr_mul_si(x, x, i != top, MPFR_RNDN);
        mpfr_add(rest, rest, x, MPFR_RNDN);
    }
    mpfr_log1p(rest, rest, MPFR_RNDN);
    mpfr_add(result, result, rest, MPFR_RNDN);
}

static void oracle(mpfr_t result, const rb_problem *problem, int64_t field) {
    MPFR_DECL_INIT(centre, ORACLE_BITS);
    mpfr_set_zero(centre, 1);
    if (problem->operation->op == RB_LOGSUMEXP) {
        log_sum_exp(result, problem);
        return;
    }
    add_up(result, problem, centre, problem->operation->op == RB_NORM ? 2 : 1);
    if (problem->operation->op == RB_NORM) {
        mpfr_sqrt(result, result, MPFR_RNDN);
    } else if (problem->operation->op == RB_MEAN || problem->operation->op == RB_MEANVAR) {
        mpfr_div_si(result, result, problem->shape.n, MPFR_RNDN);
    }
    if (field == 1) {
        mpfr_set(centre, result, MPFR_RNDN);
        add_up(result, problem, centre, 2);
        mpfr_div_si(result, result, problem->shape.n, MPFR_RNDN);
    }
}

/* A product's sum is correctly rounded, and the others are one of the two nearest floats. */
static void compare(const rb_answers *answers, void *context) {
    const rb_problem *problem = context;
    const rb_layout layout = rb_output_layout(problem);
    MPFR_DECL_INIT(right, ORACLE_BITS);
    for (int64_t field = 0; field < layout.fields; field++) {
        oracle(right, problem, field);
        const rb_type type = layout.type[field];
        const uint64_t bits = rb_load_field(&layout, answers->values, NULL, 0, field);
        const mpfr_rnd_t ways[] = {MPFR_RNDN, MPFR_RNDD, MPFR_RNDU};
        bool matches = false;
        for (size_t way = 0; way < (problem->operation->op == RB_DOT ? 1 : RB_COUNT(ways)); way++) {
            const double near =
                type == RB_F32 ? mpfr_get_flt(right, ways[way]) : mpfr_get_d(right, ways[way]);
            matches |= rb_scaled_error(type, bits, rb_bits_of(type, near), 0) == 0;
        }
        if (!matches) {
            fail_msg("operator %d on %d of type %d, data %d: %.17g, not %.17g",
                     problem->operation->op, (int)problem->shape.n, problem->recipe.type,
                     problem->recipe.kind, rb_real_of(type, bits), mpfr_get_d(right, MPFR_RNDN));
        }
    }
}

TEST(every_pattern_of_every_type_agrees_with_mpfr) {
    static const rb_op ops[] = {RB_MEAN, RB_MEANVAR, RB_NORM, RB_LOGSUMEXP, RB_DOT};
    static const int64_t sizes[] = {0, 1, 2, 7, 9, 40, 300}; /* the last is more than a batch */
    uint64_t random = 1;
    rb_array storage = {0};
    for (size_t i = 0; i < RB_COUNT(ops) * RB_TYPE_COUNT * RB_PATTERN_COUNT; i++) {
        const int pattern = (int)(i % RB_PATTERN_COUNT);
        rb_problem plain = {.recipe = {.type = (rb_type)(i / RB_PATTERN_COUNT % RB_TYPE_COUNT),
                                       .seed = rb_random_next(&random)},
                            .operation =
                                rb_reduction_with(ops[i / RB_PATTERN_COUNT / RB_TYPE_COUNT])};
        make_flat(&plain, sizes[rb_random_next(&random) % RB_COUNT(sizes)]);
        if (rb_pattern_passes(pattern, &plain, true) > 0 && rb_may_round(&plain)) {
            rb_problem problem = rb_apply_pattern(pattern, &plain, &storage, 0);
            rb_reference(&problem, compare, &problem);
        }
    }
    free(storage.data);
}

static void keep(const rb_answers *answers, void *context) {
    memcpy(context, answers->values, (size_t)answers->count * 2 * sizeof(float));
}

/* The reference skips from tooth to tooth, but reads a file element by element. */
TEST(a_comb_has_the_answers_of_its_elements_along_any_stride) {
    enum { MOST_COLUMNS = 15, LINES = 3001 };
    static float elements[MOST_COLUMNS * LINES];
    for (int64_t columns = 1; columns <= MOST_COLUMNS; columns++) {
        rb_tensor tensor = rb_dense_tensor(2, (int64_t[]){LINES, columns}, false);
        tensor.axes = RB_BIT(0);
        rb_problem steps = {.recipe = {.type = RB_F32, .kind = RB_SPACED_STEPS, .levels = 15},
                            .operation = rb_reduction_with(RB_MEANVAR)};
        steps.recipe.stride = 3 + 6 * (columns % 4);
        steps.recipe.phase = columns % 3;
        steps.recipe.fill = rb_bits_of(RB_F32, -2);
        rb_problem_reshape(&steps, rb_tensor_geometry(&tensor, false));
        float skipped[2 * MOST_COLUMNS] = {0};
        float read[2 * MOST_COLUMNS] = {0};
        rb_reference(&steps, keep, skipped);
        rb_cpu_device.generate(elements, &steps.recipe);
        steps.file = &(rb_array){.data = elements};
        rb_reference(&steps, keep, read);
        assert_memory_equal(skipped, read, sizeof read);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pattern_of_every_type_agrees_with_mpfr),
        cmocka_unit_test(a_comb_has_the_answers_of_its_elements_along_any_stride)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
