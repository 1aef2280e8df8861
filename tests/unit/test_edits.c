#include "check/edits.h"
#include "device/device.h"
#include "model/names.h"
#include "model/rows.h"
#include "ops/table.h"
#include "reference/reference.h"
#include "support/flat_problem.h"
#include "support/memory.h"
#include "support/random_shapes.h"
#include "support/unit.h"

#include <stdlib.h>

#define OP(_, constant, ...) constant,
static const rb_op ops[] = {RB_OP_TABLE(OP, )};

typedef struct comparison {
    const rb_edits *edits;
    int edit;
} comparison;

static void compare_checked_outputs(const rb_answers *answers, void *context) {
    const comparison *self = context;
    const rb_edits *edits = self->edits;
    const int64_t size = rb_output_layout(&edits->problem).size;
    for (int64_t k = 0; k < edits->checked->count; k++) {
        const int64_t at = self->edit * edits->checked->count + k;
        const char *right = answers->values + edits->checked->outputs[k] * size;
        if (edits->problem.operation->op == RB_LOGSUMEXP) { /* its reference depends on the order */
            const rb_type type = rb_output_layout(&edits->problem).type[0];
            const uint64_t bits = rb_load_bits(type, edits->checked->answers.values, at);
            assert_true(bits - rb_load_bits(type, right, 0) + 1 <= 2);
        } else if (edits->problem.operation->op == RB_PROD &&
                   rb_may_round(&edits->problem)) { /* and so may this */
            const rb_type type = rb_output_layout(&edits->problem).type[0];
            assert_true(rb_load_bits(type, edits->checked->answers.values, at) -
                            rb_load_bits(type, right, 0) + 1 <=
                        2);
        } else {
            assert_memory_equal(edits->checked->answers.values + at * size, right, (size_t)size);
        }
        if (rb_gives_index(&edits->problem)) {
            assert_int_equal(edits->checked->answers.indices[at],
                             answers->indices[edits->checked->outputs[k]]);
        }
    }
}

/* Writes the edited input out in full, and asks the plain reference. */
static void assert_agrees_with_reference(const rb_edits *edits, int edit, uint32_t may_hold) {
    rb_problem whole = edits->problem;
    const rb_type type = whole.recipe.type;
    const int inputs = rb_element_parts(&whole);
    rb_array array = {.data = rb_allocate((size_t)(inputs * whole.shape.span), sizeof(uint64_t))};
    for (int input = 0; input < inputs; input++) {
        char *to = (char *)array.data + (size_t)(input * whole.shape.span) * rb_type_size(type);
        const rb_source source = rb_source_of(&whole, input);
        rb_cpu_device.generate(to, &source.recipe);
        for (int64_t k = 0; k < edits->place_count; k++) {
            const uint64_t bits = rb_load_bits(type, edits->elements,
                                               (edit * edits->place_count + k) * inputs + input);
            assert_int_equal(rb_scalar_holds(type, bits) & ~may_hold, 0);
            assert_true(!rb_is_bool(type) || bits <= 1);
            rb_store_bits(type, to, edits->places[k], bits);
        }
    }
    whole.file = &array;
    rb_reference(&whole, compare_checked_outputs, &(comparison){edits, edit});
    free(array.data);
}

static rb_geometry random_shape(int kind, bool scans, rb_ragged_rows *rows, uint64_t *random) {
    static const int64_t sizes[] = {0, 1, 200, 257, 700, 5003};
    const int64_t n = sizes[rb_random_next(random) % RB_COUNT(sizes)];
    const int64_t length = 1 + (int64_t)(rb_random_next(random) % 40);
    *rows = rb_skewed_rows(n, length, RB_SOME_EMPTY, *random);
    rb_tensor tensor = kind == 2 ? rb_flat_tensor(n) : random_tensor(random, 12, scans);
    tensor.scans = scans;
    const rb_tensor view = rb_laid_out(tensor, rb_random_next(random) % RB_ORDER_COUNT);
    const rb_geometry of_view = rb_tensor_geometry(&view, false);
    tensor = kind == 2 || rb_shape_repeats_in_row(&of_view) ? tensor : view;
    switch (kind) {
    case 0: return rb_segment_geometry(n, length, scans);
    case 1: return rb_ragged_geometry(n, rows, scans);
    default: return rb_tensor_geometry(&tensor, false);
    }
}

TEST(the_answers_of_an_edit_are_those_of_the_edited_input) {
    uint64_t random = 1;
    rb_edits edits = {0};
    for (int turn = 0; turn < 600; turn++) {
        rb_problem problem = {.recipe = {.type = rb_random_next(&random) % RB_TYPE_COUNT,
                                         .kind = rb_random_next(&random) % RB_DATA_COUNT,
                                         .seed = random}};
        const bool scans = turn % 3 == 0;
        problem.operation = scans ? &rb_operation_cumsum
                                  : rb_reduction_with(ops[rb_random_next(&random) % RB_COUNT(ops)]);
        rb_ragged_rows rows;
        rb_problem_reshape(&problem, random_shape(turn % 5, scans, &rows, &random));
        (turn % 2 ? rb_plan_light_edits : rb_plan_proof_edits)(&edits, &problem, random);
        for (int edit = 0; edit <= RB_EDITS; edit += 63) {
            assert_agrees_with_reference(&edits, edit, rb_problem_holds(&problem));
        }
        free(rows.offsets);
    }
    rb_edits_free(&edits);
}

/* By more than `share` of its scale, in some field. */
static bool differ(const rb_edits *edits, int edit, int other, double share) {
    const rb_layout layout = rb_output_layout(&edits->problem);
    for (int64_t field = 0; field < layout.fields; field++) {
        const double scale =
            rb_may_round(&edits->problem) ? edits->checked->answers.scales[field] : 0;
        if (rb_scaled_error(
                layout.type[field],
                rb_load_field(&layout, edits->checked->answers.values, NULL, edit, field),
                rb_load_field(&layout, edits->checked->answers.values, NULL, other, field),
                scale) > share) {
            return true;
        }
    }
    return false;
}

TEST(nearly_every_edit_moves_the_answer) {
    rb_edits edits = {0};
    for (int i = 0; i < 2 * RB_TYPE_COUNT * (int)RB_COUNT(ops); i++) {
        const bool is_light = i % 2;
        rb_problem problem = {.recipe.type = (rb_type)(i / 2 % RB_TYPE_COUNT),
                              .operation = rb_reduction_with(ops[i / 2 / RB_TYPE_COUNT])};
        make_flat(&problem, 1 << 12);
        rb_choose_data(&problem, RB_NORMAL);
        (is_light ? rb_plan_light_edits : rb_plan_proof_edits)(&edits, &problem, 1);
        /* Far past the tolerance. A proof's scale is all that it allows. */
        const int precision = rb_precision(rb_output_layout(&problem).type[0]);
        const double share = is_light ? ldexp(1, 14 - precision) : 1;
        int moved = 0;
        int changes = 0;
        for (int edit = 1; edit <= RB_EDITS; edit++) {
            moved += differ(&edits, edit, 0, share);
            changes += differ(&edits, edit, edit - 1, share);
        }
        const bool is_logical = problem.operation->op == RB_ANY || problem.operation->op == RB_ALL;
        if (is_logical && is_light) {
            assert_int_equal(moved, RB_EDITS / 32); /* each lets a strategy stop early */
        } else if (!rb_is_bool(problem.recipe.type) && !is_logical) {
            assert_true(moved >= RB_EDITS * 9 / 10);
        } else if (!is_light || problem.operation->adds) {
            /* Half of its edits change nothing, and random bools already hold both extremes. */
            assert_true(moved >= RB_EDITS / 3);
            assert_true(changes >= RB_EDITS / 3);
        }
    }
    rb_edits_free(&edits);
}

TEST(no_long_run_of_the_input_goes_unedited) {
    rb_edits edits = {0};
    rb_problem problem = {.recipe.type = RB_I8, .operation = &rb_operation_sum};
    make_flat(&problem, ((int64_t)1 << 33) + 5);
    rb_plan_proof_edits(&edits, &problem, 1);
    for (int k = 0; k <= RB_MOST_PLACES; k++) {
        const int64_t gap = (k < RB_MOST_PLACES ? edits.places[k] : problem.shape.n) -
                            (k ? edits.places[k - 1] : -1);
        assert_true(gap > 0 && gap <= problem.shape.n / 64);
    }
    rb_edits_free(&edits);
}

TEST(down_columns_no_long_run_of_the_input_or_the_outputs_goes_unedited) {
    enum { SIDE = 8192, SHARES = 32 };
    rb_tensor tensor = rb_dense_tensor(2, (int64_t[]){SIDE, SIDE}, false);
    tensor.axes = RB_BIT(0);
    rb_problem problem = {.recipe.type = RB_I8, .operation = &rb_operation_sum};
    rb_problem_reshape(&problem, rb_tensor_geometry(&tensor, false));
    rb_edits edits = {0};
    for (uint64_t seed = 0; seed < 100; seed++) {
        rb_plan_proof_edits(&edits, &problem, seed);
        uint32_t of_input = 0;
        uint32_t of_outputs = 0;
        for (int k = 0; k < RB_MOST_PLACES; k++) {
            of_input |= RB_BIT(edits.places[k] / SIDE * SHARES / SIDE);
            of_outputs |= RB_BIT(edits.places[k] % SIDE * SHARES / SIDE);
        }
        assert_int_equal(of_input & of_outputs, UINT32_MAX);
    }
    rb_edits_free(&edits);
}

TEST(every_part_of_a_reversed_or_broadcast_view_is_edited_and_checked) {
    enum { SIDE = 4096, SHARES = 32 };
    rb_edits edits = {0};
    for (rb_order order = RB_REVERSED; order <= RB_BROADCAST; order++) {
        rb_tensor tensor = rb_laid_out(rb_dense_tensor(2, (int64_t[]){SIDE, SIDE}, false), order);
        tensor.axes = RB_BIT(1);
        rb_problem problem = {.operation = &rb_operation_sum, .recipe.type = RB_I8};
        rb_problem_reshape(&problem, rb_tensor_geometry(&tensor, false));
        rb_plan_proof_edits(&edits, &problem, 1);
        uint32_t of_input = 0;
        uint32_t of_outputs = 0;
        for (int k = 0; k < RB_MOST_PLACES; k++) {
            of_input |= RB_BIT(edits.places[k] * SHARES / problem.shape.span);
            of_outputs |= RB_BIT(edits.checked->outputs[k % edits.checked->count] * SHARES / SIDE);
        }
        assert_int_equal(of_input & of_outputs, UINT32_MAX);
    }
    rb_edits_free(&edits);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_answers_of_an_edit_are_those_of_the_edited_input),
        cmocka_unit_test(nearly_every_edit_moves_the_answer),
        cmocka_unit_test(no_long_run_of_the_input_goes_unedited),
        cmocka_unit_test(down_columns_no_long_run_of_the_input_or_the_outputs_goes_unedited),
        cmocka_unit_test(every_part_of_a_reversed_or_broadcast_view_is_edited_and_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
