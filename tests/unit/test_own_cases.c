/* Which types and operators the gate runs for a plug-in that takes very many. */
#include "cases/own_cases.h"
#include "ops/table.h"
#include "support/unit.h"

#include <string.h>

static size_t count_lines(const rb_request *request, const char *operation, int type) {
    size_t count = 0;
    for (size_t i = 0; i < request->shapes.count; i++) {
        const rb_listed_shape *line = &request->shapes.items[i];
        count += (!operation || strcmp(line->operation_name, operation) == 0) &&
                 (type < 0 || (int)line->type == type);
    }
    return count;
}

TEST(many_pairs_are_sampled_but_none_of_the_suites_is_lost) {
    rb_entry plug_in = {.strategy = {.name = "mine",
                                     .types = RB_BIT(RB_TYPE_COUNT) - 1,
                                     .ops = RB_EVERY_OP,
                                     .shapes = RB_BIT(RB_WHOLE)}};
    int64_t types[] = {RB_F32, RB_I32};
    rb_operation operations[] = {rb_operation_sum, rb_operation_argmax};
    rb_listed_shape size = {rb_flat_tensor(1 << 14)};
    rb_request request = {.registry = {&plug_in, 1},
                          .types = {types, 2},
                          .operations = {operations, 2},
                          .shapes = {&size, 1}};
    rb_fit_axes_to_plug_ins(&request);
    assert_int_equal(request.operations.count, __builtin_popcount(RB_EVERY_OP));
    for (size_t i = 0; i < request.operations.count; i++) {
        assert_true(count_lines(&request, request.operations.items[i].name, -1) > 0);
    }
    for (int type = 0; type < RB_TYPE_COUNT; type++) {
        assert_true(count_lines(&request, NULL, type) > 0);
    }
    assert_int_equal(count_lines(&request, "argmax", RB_I32), 1);
    assert_int_equal(request.shapes.count, request.operations.count + RB_TYPE_COUNT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_pairs_are_sampled_but_none_of_the_suites_is_lost)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
