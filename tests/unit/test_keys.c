#include "check/edits.h"
#include "device/device.h"
#include "model/inputs.h"
#include "ops/table.h"
#include "support/memory.h"
#include "support/unit.h"

#include <stdlib.h>

static rb_keys keys_of(rb_key_kind kind, int64_t count, int64_t bins) {
    rb_keys keys = {0};
    rb_make_keys(&keys, (rb_key_request){{kind, bins}, RB_I32, count, bins, 7});
    return keys;
}

static int longest_first(const void *left, const void *right) {
    return (int)(*(const int64_t *)right - *(const int64_t *)left);
}

TEST(each_kind_of_keys_has_its_distribution) {
    enum { COUNT = 1 << 20, BINS = 1000 };
    rb_keys keys = keys_of(RB_ZIPF_KEYS, COUNT, BINS);
    int64_t lengths[BINS];
    double harmonic = 0;
    for (int bin = 0; bin < BINS; bin++) {
        lengths[bin] = rb_bin_length(&keys, bin);
        harmonic += 1.0 / (bin + 1);
    }
    assert_true(lengths[0] < keys.longest); /* the ranks are scattered */
    qsort(lengths, BINS, sizeof *lengths, longest_first);
    for (int rank = 1; rank <= 64; rank *= 2) {
        assert_true(fabs((double)(lengths[rank - 1] * rank) * harmonic / COUNT - 1) < 0.05);
    }
    rb_free_keys(&keys);

    const struct {
        rb_key_kind kind;
        uint32_t holds;
        double longest;
    } kinds[] = {
        {RB_UNIFORM_KEYS, RB_HOLDS_UNSORTED_KEYS, 1.1 * COUNT / BINS},
        {RB_HOT_KEYS, RB_HOLDS_UNSORTED_KEYS, COUNT / 2.0},
        {RB_SORTED_KEYS, 0, 1.1 * COUNT / BINS},
        {RB_ONE_KEY, RB_HOLDS_EMPTY_ROW, COUNT},
        {RB_DISTINCT_KEYS, RB_HOLDS_UNSORTED_KEYS, 1.0 * COUNT / BINS},
        {RB_INNER_KEYS, RB_HOLDS_UNSORTED_KEYS | RB_HOLDS_EMPTY_ROW, 2.13 * COUNT / BINS},
        {RB_OUTSIDE_KEYS, RB_HOLDS_UNSORTED_KEYS | RB_HOLDS_OUTSIDE_KEY, 0.83 * COUNT / BINS}};
    for (size_t i = 0; i < RB_COUNT(kinds); i++) {
        keys = keys_of(kinds[i].kind, COUNT, BINS);
        assert_int_equal(keys.holds, kinds[i].holds);
        assert_true(fabs((double)keys.longest / kinds[i].longest - 1) < 0.05);
        rb_free_keys(&keys);
    }
}

static rb_problem random_problem(rb_keys *keys, uint64_t *random) {
    static const int64_t counts[] = {0, 1, 2, 100, 300, 2003}, bins[] = {1, 2, 7, 40, 500};
    static const int64_t others[] = {1, 1, 3, 5};
    const int64_t extents[] = {others[rb_random_next(random) % 3],
                               counts[rb_random_next(random) % RB_COUNT(counts)],
                               others[rb_random_next(random) % RB_COUNT(others)]};
    rb_tensor tensor = rb_dense_tensor(3, extents, false);
    tensor.axes = RB_BIT(1);
    const int64_t range = bins[rb_random_next(random) % RB_COUNT(bins)];
    const rb_type type = rb_random_next(random) % 2 ? RB_I32 : RB_I64;
    rb_make_keys(
        keys,
        (rb_key_request){
            {rb_random_next(random) % RB_KEY_KIND_COUNT, range}, type, extents[1], range, *random});
    rb_problem problem = {.recipe = {RB_I64, RB_SIGNED, *random}, .operation = &rb_operation_sum};
    rb_problem_reshape(&problem, rb_keyed_geometry(&tensor, range, type));
    problem.shape.keys = keys;
    return problem;
}

/* A plain loop over the edited values and keys, which shares nothing with the reference. */
static void assert_is_answered(const rb_edits *edits, int edit) {
    const rb_geometry *shape = &edits->problem.shape;
    uint64_t *values = rb_allocate((size_t)shape->n, sizeof *values);
    uint64_t *sums = rb_allocate((size_t)shape->rows, sizeof *sums);
    rb_cpu_device.generate(values, &edits->problem.recipe);
    for (int64_t k = 0; k < edits->place_count; k++) {
        values[edits->places[k]] =
            rb_load_bits(RB_I64, edits->elements, edit * edits->place_count + k);
    }
    const rb_key_move *move = rb_move_of(&edits->moves, edit);
    int64_t previous = INT64_MIN;
    for (int64_t i = 0; i < shape->n; i++) {
        const int64_t line = i / shape->width, position = line % shape->length;
        const int64_t key =
            move && move->position == position ? move->to : rb_key_at(shape->keys, position);
        assert_true(position == 0 || key >= previous ||
                    (shape->keys->holds & RB_HOLDS_UNSORTED_KEYS));
        previous = key;
        if (key >= 0 && key < shape->bins) {
            sums[(line / shape->length * shape->bins + key) * shape->width + i % shape->width] +=
                values[i];
        }
    }
    for (int64_t k = 0; k < edits->checked->count; k++) {
        assert_int_equal(
            rb_load_bits(RB_I64, edits->checked->answers.values, edit * edits->checked->count + k),
            sums[edits->checked->outputs[k]]);
    }
    free(values);
    free(sums);
}

TEST(an_edit_that_moves_a_key_has_the_answers_of_a_plain_loop) {
    uint64_t random = 1;
    rb_edits edits = {0};
    rb_keys keys = {0};
    for (int turn = 0; turn < 200; turn++) {
        const rb_problem problem = random_problem(&keys, &random);
        (turn % 2 ? rb_plan_light_edits : rb_plan_proof_edits)(&edits, &problem, random);
        for (int edit = 0; edit <= RB_EDITS; edit += 19) {
            assert_is_answered(&edits, edit);
        }
        if (keys.of.source.kind <= RB_SORTED_KEYS && keys.of.count >= 300 && keys.of.bins == 7) {
            assert_true(edits.moves.count >= 3);
        }
    }
    rb_edits_free(&edits);
    rb_free_keys(&keys);
}

TEST(each_operand_counts_once_in_the_traffic) {
    rb_tensor tensor = rb_dense_tensor(2, (int64_t[]){1000, 16}, false);
    tensor.axes = RB_BIT(0);
    rb_problem problem = {.recipe.type = RB_BF16, .operation = &rb_operation_sum};
    rb_problem_reshape(&problem, rb_keyed_geometry(&tensor, 10, RB_I64));
    assert_int_equal(rb_traffic_bytes(&problem), 1000 * 16 * 2 + 1000 * 8 + 10 * 16 * 4);
    problem = (rb_problem){.recipe.type = RB_U8, .operation = &rb_operation_histogram};
    tensor = rb_flat_tensor(1000);
    rb_problem_reshape(&problem, rb_keyed_geometry(&tensor, 256, RB_U8));
    assert_int_equal(rb_traffic_bytes(&problem), 1000 + 256 * 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_keys_has_its_distribution),
        cmocka_unit_test(an_edit_that_moves_a_key_has_the_answers_of_a_plain_loop),
        cmocka_unit_test(each_operand_counts_once_in_the_traffic),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
