/* The formulas against MPFR. The oracle has only the forward passes, and differentiates those. */
#include "check/edits.h"
#include "ops/table.h"
#include "reference/made_inputs.h"
#include "reference/reference.h"
#include "support/memory.h"
#include "support/unit.h"
#include "verify/patterns.h"

#include <mpfr.h>
#include <stdlib.h>

enum { BITS = 320, STEP_BITS = 120, MOST = 4096, GROUPS = 2 };
enum { IMAGES = 2, CHANNELS = 4, PIXELS = 3, N = IMAGES * CHANNELS * PIXELS };

typedef struct results {
    const rb_problem *problem;
    double values[RB_MOST_OUTPUTS][MOST], scales[RB_MOST_OUTPUTS][MOST];
} results;

static void keep(const rb_answers *answers, void *context) {
    results *all = context;
    const rb_type type = rb_type_of_output(all->problem, answers->set);
    for (int64_t i = 0; i < answers->count; i++) {
        all->values[answers->set][answers->first + i] =
            rb_real_of(type, rb_load_bits(type, answers->values, i));
        all->scales[answers->set][answers->first + i] = answers->scales[i];
    }
}

static bool is_named(const rb_problem *problem, const char *word) {
    return strstr(problem->operation->name, word) != NULL;
}

/* Softmax and the others go along the channels, and batch norm across the rest. */
static rb_problem problem_of(const rb_operation *operation, int64_t pixels, rb_order order) {
    rb_problem problem = {.recipe = {.type = RB_F64, .seed = 7},
                          .operation = operation,
                          .attributes = {"eps=0.0001 groups=2"}};
    rb_tensor tensor =
        rb_laid_out(rb_dense_tensor(3, (int64_t[]){IMAGES, CHANNELS, pixels}, false), order);
    tensor.scans = rb_gives_each_element(operation);
    tensor.axes = is_named(&problem, "group") ? 6 : (is_named(&problem, "batch") ? 5 : 2);
    rb_problem_reshape(&problem, is_named(&problem, "group") ? rb_grouped_geometry(&tensor, GROUPS)
                                                             : rb_tensor_geometry(&tensor, false));
    return problem;
}

/* These three take an element's number in C order. */
static int channel_of(int i) {
    return i / PIXELS % CHANNELS;
}

static int row_of(const rb_problem *problem, int i) {
    if (is_named(problem, "batch")) {
        return channel_of(i);
    }
    return is_named(problem, "group") ? i / (N / IMAGES / GROUPS)
                                      : i / (N / IMAGES) * PIXELS + i % PIXELS;
}

static int64_t place_of(const rb_problem *problem, int i) {
    const int64_t *strides = problem->shape.given.strides;
    return i / (N / IMAGES) * strides[0] + channel_of(i) * strides[1] + i % PIXELS * strides[2];
}

/* 0 if there is no such input. */
static double input(const rb_problem *problem, const char *name, int64_t i) {
    for (int k = 0; k < RB_MOST_INPUTS && problem->operation->inputs[k].name; k++) {
        if (strcmp(problem->operation->inputs[k].name, name) == 0) {
            const rb_source source = rb_source_of_input(problem, k);
            return rb_real_of(source.recipe.type, rb_source_scalar(&source, i));
        }
    }
    return 0;
}

typedef struct oracle {
    const rb_problem *problem;
    mpfr_t x[N], weight[CHANNELS], bias[CHANNELS];
} oracle;

/* The mean over the row of element i, of (x - centre)^power, or with power 0 of exp(x). */
static void average(mpfr_t mean, const oracle *self, int i, const mpfr_t centre, int power) {
    MPFR_DECL_INIT(term, BITS);
    mpfr_set_zero(mean, 1);
    for (int other = 0; other < N; other++) {
        if (row_of(self->problem, other) == row_of(self->problem, i)) {
            mpfr_sub(term, self->x[other], centre, MPFR_RNDN);
            power ? mpfr_pow_si(term, term, power, MPFR_RNDN) : mpfr_exp(term, term, MPFR_RNDN);
            mpfr_add(mean, mean, term, MPFR_RNDN);
        }
    }
    mpfr_div_si(mean, mean, self->problem->shape.length, MPFR_RNDN);
}

/* A loss is the y of its target, and the row's other y are 0. */
static void forward(mpfr_t y, const oracle *self, int i) {
    const rb_problem *problem = self->problem;
    MPFR_DECL_INIT(centre, BITS);
    MPFR_DECL_INIT(mean, BITS);
    mpfr_set_zero(centre, 1);
    if (!is_named(problem, "norm")) {
        average(mean, self, i, centre, 0);
        mpfr_mul_si(mean, mean, CHANNELS, MPFR_RNDN);
        mpfr_log(mean, mean, MPFR_RNDN);
        mpfr_sub(y, self->x[i], mean, MPFR_RNDN);
        if (is_named(problem, "entropy")) {
            const bool hits = input(problem, "target", row_of(problem, i)) == channel_of(i);
            mpfr_mul_si(y, y, -hits, MPFR_RNDN);
        } else if (!is_named(problem, "log")) {
            mpfr_exp(y, y, MPFR_RNDN);
        }
        return;
    }
    if (!is_named(problem, "rms")) {
        average(mean, self, i, centre, 1);
        mpfr_set(centre, mean, MPFR_RNDN);
    }
    average(mean, self, i, centre, 2);
    mpfr_add_d(mean, mean, 1e-4, MPFR_RNDN);
    mpfr_rec_sqrt(mean, mean, MPFR_RNDN);
    mpfr_sub(y, self->x[i], centre, MPFR_RNDN);
    mpfr_mul(y, y, mean, MPFR_RNDN);
    mpfr_fma(y, y, self->weight[channel_of(i)], self->bias[channel_of(i)], MPFR_RNDN);
}

static void add_dy_times_y(mpfr_t total, const oracle *self, int sign) {
    const rb_problem *problem = self->problem;
    MPFR_DECL_INIT(y, BITS);
    for (int i = 0; i < N; i++) {
        const int64_t at = is_named(problem, "entropy") ? row_of(problem, i) : place_of(problem, i);
        forward(y, self, i);
        mpfr_mul_d(y, y, sign * (is_named(problem, "fused") ? 1 : input(problem, "dy", at)),
                   MPFR_RNDN);
        mpfr_add(total, total, y, MPFR_RNDN);
    }
}

static double gradient(const oracle *self, mpfr_t of) {
    MPFR_DECL_INIT(difference, BITS);
    mpfr_set_zero(difference, 1);
    add_dy_times_y(difference, self, -1);
    mpfr_add_d(of, of, ldexp(1, -STEP_BITS), MPFR_RNDN);
    add_dy_times_y(difference, self, 1);
    mpfr_sub_d(of, of, ldexp(1, -STEP_BITS), MPFR_RNDN);
    return ldexp(mpfr_get_d(difference, MPFR_RNDN), STEP_BITS);
}

static void expect(const results *got, int output, int64_t at, double right) {
    const double scale = got->scales[output][at];
    if (!(fabs(got->values[output][at] - right) <= 0x1p-53 * 16 * scale + 1e-30)) {
        fail_msg("%s, data %d: output %d at %d is %.17g, not %.17g", got->problem->operation->name,
                 got->problem->recipe.kind, output, (int)at, got->values[output][at], right);
    }
}

static void compare(oracle *self, const results *got) {
    const rb_problem *problem = self->problem;
    const rb_operand *outputs = problem->operation->outputs;
    MPFR_DECL_INIT(y, BITS);
    for (int turn = 0; turn < N * rb_output_array_count(problem); turn++) {
        const int k = turn / N, i = turn % N;
        const char *name = outputs[k].name;
        forward(y, self, i);
        if (strcmp(name, "y") == 0) {
            expect(got, k, place_of(problem, i), mpfr_get_d(y, MPFR_RNDN));
        } else if (strcmp(name, "dx") == 0) {
            expect(got, k, place_of(problem, i), gradient(self, self->x[i]));
        } else if (strcmp(name, "loss") == 0 && !mpfr_zero_p(y)) {
            expect(got, k, row_of(problem, i), mpfr_get_d(y, MPFR_RNDN));
        } else if (outputs[k].is_summed && i < CHANNELS) {
            expect(got, k, i, gradient(self, k == 1 ? self->weight[i] : self->bias[i]));
        }
    }
}

static void check_against_mpfr(rb_problem problem) {
    rb_made_inputs made = {0};
    assert_true(rb_make_inputs(&made, &problem));
    results *got = rb_allocate(1, sizeof *got);
    got->problem = &problem;
    rb_reference(&problem, keep, got);
    oracle self = {&problem};
    for (int i = 0; i < N; i++) {
        mpfr_init2(self.x[i], BITS);
        mpfr_set_d(self.x[i], input(&problem, "x", place_of(&problem, i)), MPFR_RNDN);
    }
    for (int c = 0; c < CHANNELS; c++) {
        mpfr_inits2(BITS, self.weight[c], self.bias[c], NULL);
        mpfr_set_d(self.weight[c], input(&problem, "weight", c), MPFR_RNDN);
        mpfr_set_d(self.bias[c], input(&problem, "bias", c), MPFR_RNDN);
    }
    compare(&self, got);
    for (int i = 0; i < N; i++) {
        mpfr_clear(self.x[i]);
    }
    for (int c = 0; c < CHANNELS; c++) {
        mpfr_clears(self.weight[c], self.bias[c], NULL);
    }
    free(got);
    rb_free_made_inputs(&made);
    mpfr_free_cache();
}

TEST(every_formula_agrees_with_mpfr) {
    int checked = 0;
    for (const rb_operation *const *operation = rb_operations; *operation; operation++) {
        for (int pattern = 0; (*operation)->formula && pattern < RB_PATTERN_COUNT; pattern++) {
            const rb_problem plain =
                problem_of(*operation, PIXELS, pattern % 2 ? RB_CHANNELS_LAST : RB_C_ORDER);
            if (rb_lists_word("uniform normal small offset far-offset constant minus-large",
                              rb_pattern_name(pattern)) &&
                rb_pattern_passes(pattern, &plain, true)) {
                check_against_mpfr(rb_apply_pattern(pattern, &plain, NULL, 0));
                checked++;
            }
        }
    }
    assert_true(checked > 15 * 3);
}

static void check_edit(const rb_edits *edits, int edit) {
    rb_problem problem = edits->problem;
    const rb_source source = rb_source_of_input(&problem, 0);
    const rb_type type = source.recipe.type;
    static uint64_t first_input[MOST];
    for (int64_t i = 0; i < source.recipe.count; i++) {
        rb_store_bits(type, first_input, i, rb_source_scalar(&source, i));
    }
    for (int64_t k = 0; k < edits->place_count; k++) {
        rb_store_bits(type, first_input, edits->places[k],
                      rb_load_bits(type, edits->elements, edit * edits->place_count + k));
    }
    void *inputs[RB_MOST_INPUTS];
    memcpy((void *)inputs, (const void *)problem.made, sizeof inputs);
    inputs[0] = first_input;
    problem.made = inputs;
    results *got = rb_allocate(1, sizeof *got);
    got->problem = &problem;
    rb_reference(&problem, keep, got);
    for (int k = 0; k < rb_output_array_count(&problem); k++) {
        const rb_checked *checked = &edits->checked[k];
        assert_true(checked->count > 0);
        for (int64_t i = 0; i < checked->count; i++) {
            const uint64_t bits =
                rb_load_bits(RB_F64, checked->answers.values, edit * checked->count + i);
            const double right = got->values[k][checked->outputs[i]];
            assert_true(fabs(rb_real_of(RB_F64, bits) - right) <= 0x1p-50 * fabs(right));
        }
    }
    free(got);
}

TEST(each_edit_has_the_answers_of_the_input_that_it_leaves) {
    static const int64_t pixels[] = {PIXELS, 500};
    for (const rb_operation *const *operation = rb_operations; *operation; operation++) {
        for (int turn = 0; (*operation)->formula && turn < 4; turn++) {
            rb_problem problem =
                problem_of(*operation, pixels[turn % 2], turn / 2 ? RB_F_ORDER : RB_C_ORDER);
            rb_made_inputs made = {0};
            rb_edits edits = {0};
            assert_true(rb_make_inputs(&made, &problem));
            (turn / 2 ? rb_plan_proof_edits : rb_plan_light_edits)(&edits, &problem, 5);
            const size_t row = (size_t)(edits.place_count * edits.element_bytes);
            assert_memory_not_equal(edits.elements + row, edits.elements + 2 * row, row);
            for (int edit = 0; edit <= RB_EDITS; edit += 32) {
                check_edit(&edits, edit);
            }
            rb_edits_free(&edits);
            rb_free_made_inputs(&made);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_formula_agrees_with_mpfr),
        cmocka_unit_test(each_edit_has_the_answers_of_the_input_that_it_leaves)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
