#include "model/shape_text.h"
#include "support/random_shapes.h"
#include "support/unit.h"

#include <reducebench/indexing.h>

/* From the tensor as it was given, by counting through its elements in C order. */
static void assert_finds_every_element(const rb_tensor *tensor) {
    const rb_geometry shape = rb_tensor_geometry(tensor, false);
    const rb_case what = {.n = shape.n, .tensor = &shape.tensor, .rows = shape.rows};
    const rb_indexing where = rb_indexing_of(&(rb_call){.what = &what});
    for (int64_t number = 0; number < shape.n; number++) {
        rb_position at = {0, 0};
        int64_t element = 0;
        int64_t inside = shape.n;
        for (int axis = 0; axis < tensor->rank; axis++) {
            inside /= tensor->extents[axis];
            const int64_t coordinate = number / inside % tensor->extents[axis];
            int64_t *counter = tensor->axes & RB_BIT(axis) ? &at.j : &at.row;
            *counter = *counter * tensor->extents[axis] + coordinate;
            element += coordinate * tensor->strides[axis];
        }
        assert_int_equal(rb_shape_element(&shape, at), element);
        assert_int_equal(rb_shape_position(&shape, element).row, at.row);
        assert_int_equal(rb_shape_position(&shape, element).j, at.j);
        assert_int_equal(rb_shape_output(&shape, at), tensor->scans ? number : at.row);
        const rb_slice slice = rb_shape_slice(&shape, at, shape.length);
        assert_int_equal(slice.first + (slice.count - 1) * slice.stride,
                         rb_shape_element(&shape, (rb_position){at.row, at.j + slice.count - 1}));
        if (shape.form != RB_AXES && shape.form != RB_AXIS_SCAN) {
            assert_int_equal(element, at.row * shape.length + at.j);
            assert_true(!tensor->scans || element == number);
        }
        assert_int_equal(rb_start_of_row(&where, at.row) + rb_offset_along(&where.reduced, at.j),
                         element);
        if (tensor->scans) {
            assert_int_equal(rb_first_result_of_row(&where, at.row) + at.j * where.result_stride,
                             number);
        }
    }
}

TEST(the_driver_and_the_strategies_find_every_element) {
    uint64_t random = 1;
    for (int turn = 0; turn < 2000; turn++) {
        const rb_tensor tensor = random_tensor(&random, 4, turn % 2);
        assert_finds_every_element(&tensor);
    }
}

enum { SCAN = 1, FORTRAN = 2, ANY_ORDER = 4 };

static rb_geometry shape_of(const char *extents, const char *axes, unsigned flags) {
    rb_tensor tensor;
    rb_axis_numbers numbers;
    rb_error error;
    assert_true(rb_parse_shape(extents, &tensor, &error) && rb_parse_axes(axes, &numbers, &error));
    tensor = rb_dense_tensor(tensor.rank, tensor.extents, flags & FORTRAN);
    assert_true(rb_choose_axes(&tensor, &numbers, &error));
    tensor.scans = flags & SCAN;
    return rb_tensor_geometry(&tensor, flags & ANY_ORDER);
}

TEST(a_shape_gets_its_simplest_form) {
    static const struct {
        const char *extents, *axes;
        unsigned flags;
        rb_shape form;
        const char *simplest;
    } cases[] = {{"256x64x56x56", "0+2+3", 0, RB_AXES, "256x64x3136"},
                 {"256x56x56x64", "0 1 2", 0, RB_AXES, "802816x64"},
                 {"2^13x2^13", "-1", 0, RB_ROWS, "8192x8192"},
                 {"3x4x5", "all", 0, RB_WHOLE, "60"},
                 {"1x9x1", "1", 0, RB_WHOLE, "9"},
                 {"9x1", "1", 0, RB_ROWS, "9"},
                 {"3x4x5", "all", SCAN, RB_SCAN, "60"},
                 {"3x4x5", "2", SCAN, RB_ROW_SCAN, "12x5"},
                 {"3x4x5", "0", SCAN, RB_AXIS_SCAN, "3x20"},
                 {"3x4", "0", FORTRAN, RB_ROWS, "3x4"},
                 {"3x4", "0", FORTRAN | SCAN, RB_AXIS_SCAN, "3x4"},
                 {"3x4", "all", FORTRAN, RB_AXES, "3x4"},
                 {"3x4", "all", FORTRAN | ANY_ORDER, RB_WHOLE, "12"},
                 {"3x4x5", "0+1", FORTRAN | ANY_ORDER, RB_ROWS, "12x5"},
                 {"3x0x5", "1", 0, RB_AXES, "15x0"},
                 {"3x0x5", "all", 0, RB_WHOLE, "0"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const rb_geometry shape = shape_of(cases[i].extents, cases[i].axes, cases[i].flags);
        assert_int_equal(shape.form, cases[i].form);
        const rb_short_text simplest = rb_shape_text(&shape.tensor);
        assert_string_equal(simplest.text, cases[i].simplest);
    }
}

TEST(segments_are_rows_even_when_there_is_one) {
    assert_int_equal(rb_segment_geometry(100, 100, false).form, RB_ROWS);
    const rb_geometry shape = rb_segment_geometry(100, 30, true);
    assert_int_equal(shape.form, RB_ROW_SCAN);
    assert_int_equal(rb_shape_row_length(&shape, 3), 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_driver_and_the_strategies_find_every_element),
        cmocka_unit_test(a_shape_gets_its_simplest_form),
        cmocka_unit_test(segments_are_rows_even_when_there_is_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
