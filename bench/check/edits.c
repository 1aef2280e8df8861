#include "check/edits.h"

#include "check/formula_edits.h"
#include "check/proof.h"
#include "reference/reference.h"
#include "support/float_state.h"
#include "support/memory.h"

#include <stdlib.h>

/* Unedited elements of a row, and what follows them: a place, an element whose key may move, or
 * the end of a checked output. */
typedef struct stretch {
    rb_position from;
    int64_t end;
    int64_t place, checked; /* -1 for none */
    const rb_key_move *move;
    rb_fold fold;
} stretch;

typedef struct stretches {
    stretch *items;
    size_t count;
} stretches;

/* `ends` gets the position just past each checked output's elements. A scan with few outputs has a
 * place in every element, and so all of them are checked. */
static void choose_checked_outputs(rb_edits *edits, const rb_position *places, rb_position *ends) {
    const rb_geometry *shape = &edits->problem.shape;
    const bool takes_every_row = !shape->scans && rb_has_few_outputs(&edits->problem);
    for (int64_t k = 0; k < (takes_every_row ? shape->rows : edits->place_count); k++) {
        const rb_position at = takes_every_row ? (rb_position){k, 0} : places[k];
        const int64_t output = rb_shape_output(shape, at);
        if (k == 0 || output != edits->checked->outputs[edits->checked->count - 1]) {
            ends[edits->checked->count] =
                (rb_position){at.row, shape->scans ? at.j + 1 : rb_shape_row_length(shape, at.row)};
            edits->checked->outputs[edits->checked->count++] = output;
        }
    }
}

static stretches fold_stretches(const rb_edits *edits, const rb_position *places,
                                const rb_position *ends) {
    const rb_problem *problem = &edits->problem;
    stretches all = {0};
    int64_t place = 0;
    rb_position from = {0, 0};
    for (int64_t checked = 0; checked < edits->checked->count; checked++) {
        const rb_position end = ends[checked];
        from = from.row == end.row ? from : (rb_position){end.row, 0};
        for (;;) {
            const bool has_place =
                place < edits->place_count && rb_row_by_row(&places[place], &end) < 0;
            const int64_t next = has_place ? places[place].j : end.j;
            const rb_key_move *move = rb_next_move(&edits->moves, &problem->shape, from, next);
            if (!has_place && !move) {
                break;
            }
            const int64_t j = move ? move->rank : next;
            RB_APPEND(&all, (stretch){from, j, j == next ? place++ : -1, -1, move});
            from.j = j + 1;
        }
        RB_APPEND(&all, (stretch){from, end.j, -1, checked});
        from.j = end.j;
    }
#pragma omp parallel for schedule(dynamic) if (problem->shape.n > 1 << 16)
    for (size_t i = 0; i < all.count; i++) {
        rb_reset_thread_floats();
        rb_fold_start(&all.items[i].fold, problem);
        rb_fold_stretch(&all.items[i].fold, all.items[i].from, all.items[i].end, false);
    }
    return all;
}

static char *element_at(const rb_edits *edits, int edit, int64_t place) {
    return edits->elements + (edit * edits->place_count + place) * edits->element_bytes;
}

/* Takes an element that may or may not be one of the places. */
static void take_element(rb_fold *fold, const rb_edits *edits, int edit, rb_position at) {
    const int64_t element = rb_shape_element(&edits->problem.shape, at);
    int64_t place = 0;
    while (place < edits->place_count && edits->places[place] != element) {
        place++;
    }
    rb_value unedited;
    rb_read_element(&edits->problem, element, &unedited);
    rb_fold_one(fold,
                place < edits->place_count ? element_at(edits, edit, place) : (char *)&unedited);
}

/* `rows` may be NULL. Otherwise it gets the fold of each place's row, or of a scan's prefix. */
static void answer_edit(rb_edits *edits, const stretches *all, int edit, rb_fold *rows) {
    const rb_problem *problem = &edits->problem;
    const rb_layout layout = rb_output_layout(problem);
    const rb_key_move *move = rb_move_of(&edits->moves, edit);
    int64_t place = 0;
    int64_t told = 0;
    rb_fold fold;
    rb_fold_start(&fold, problem);
    for (const stretch *one = all->items; one < all->items + all->count; one++) {
        if (one->from.j == 0) {
            rb_fold_start(&fold, problem);
        }
        rb_fold_merge(&fold, &one->fold);
        if (one->checked < 0) {
            place += one->place >= 0;
            if (!one->move) {
                rb_fold_one(&fold, element_at(edits, edit, one->place));
            } else if (one->move != move) {
                take_element(&fold, edits, edit, (rb_position){one->from.row, one->end});
            }
            continue;
        }
        /* An operation by key gives the same in any order, so the new element may come last. */
        if (move && rb_bin_of_row(&problem->shape, one->from.row) == move->to) {
            const int64_t row = one->from.row + (move->from - move->to) * problem->shape.width;
            take_element(&fold, edits, edit, (rb_position){row, move->rank});
        }
        const int64_t at = edit * edits->checked->count + one->checked;
        char *value = edits->checked->answers.values + at * layout.size;
        double *scales = edits->checked->answers.scales + at * layout.fields;
        rb_fold_result(&fold, value, scales);
        edits->checked->answers.indices[at] = fold.index;
        for (; rows && told < place; told++) {
            rows[told] = fold;
        }
    }
}

/* Leaves every edit as the input is. Until finish_plan(), each broadcast row is there once. */
static stretches start_plan(rb_edits *edits, const rb_problem *problem, uint64_t *random) {
    rb_edits_free(edits);
    edits->problem = *problem;
    edits->problem.shape = rb_without_broadcast(&problem->shape);
    rb_position places[RB_MOST_PLACES];
    rb_position ends[RB_MOST_PLACES];
    rb_choose_places(edits, places, random);
    choose_checked_outputs(edits, places, ends);
    const rb_layout layout = rb_output_layout(problem);
    edits->element_bytes = rb_element_bytes(problem);
    const size_t row_bytes = (size_t)(edits->place_count * edits->element_bytes);
    const size_t answers = (RB_EDITS + 1) * (size_t)edits->checked->count;
    edits->elements = rb_allocate((RB_EDITS + 1) * row_bytes, 1);
    edits->checked->answers.values = rb_allocate(answers, (size_t)layout.size);
    edits->checked->answers.indices = rb_allocate(answers, sizeof(int64_t));
    edits->checked->answers.scales = rb_allocate(answers * (size_t)layout.fields, sizeof(double));
    for (int64_t place = 0; place < edits->place_count; place++) {
        rb_read_element(problem, edits->places[place], element_at(edits, 0, place));
    }
    for (int edit = 1; edit <= RB_EDITS; edit++) {
        memcpy(element_at(edits, edit, 0), edits->elements, row_bytes);
    }
    return fold_stretches(edits, places, ends);
}

/* Gives each of `count` items that many times over, in place of the old array. */
static void *repeat_each(void *items, size_t count, size_t bytes, size_t times) {
    char *repeated = rb_allocate(count * times, bytes);
    for (size_t i = 0; i < count * times; i++) {
        memcpy(repeated + i * bytes, (char *)items + i / times * bytes, bytes);
    }
    free(items);
    return repeated;
}

/* The copies of a broadcast row have its answers. All are checked if the outputs are few, and
 * otherwise one from each of several equal parts of them. */
static void check_copies(rb_edits *edits, const rb_geometry *shape, uint64_t *random) {
    const int64_t copies = rb_shape_outputs(shape) / rb_shape_outputs(&edits->problem.shape);
    const int64_t room = RB_MOST_PLACES / edits->checked->count;
    const int64_t times = copies < room ? copies : room;
    const size_t answers = (RB_EDITS + 1) * (size_t)edits->checked->count;
    edits->checked->count *= times;
    for (int64_t k = edits->checked->count - 1; k >= 0; k--) {
        const int64_t first = (int64_t)((rb_int128)copies * (k % times) / times);
        const int64_t length = (int64_t)((rb_int128)copies * (k % times + 1) / times) - first;
        const int64_t copy = first + (int64_t)(rb_random_next(random) % (uint64_t)length);
        edits->checked->outputs[k] =
            rb_broadcast_output(shape, edits->checked->outputs[k / times], copy);
    }
    const rb_layout layout = rb_output_layout(&edits->problem);
    edits->checked->answers.values =
        repeat_each(edits->checked->answers.values, answers, (size_t)layout.size, (size_t)times);
    edits->checked->answers.indices =
        repeat_each(edits->checked->answers.indices, answers, sizeof(int64_t), (size_t)times);
    edits->checked->answers.scales =
        repeat_each(edits->checked->answers.scales, answers, (size_t)layout.fields * sizeof(double),
                    (size_t)times);
    edits->problem.shape = *shape;
}

static void finish_plan(rb_edits *edits, stretches *all, const rb_geometry *shape,
                        uint64_t *random) {
    for (int edit = 0; edit <= RB_EDITS; edit++) {
        answer_edit(edits, all, edit, NULL);
    }
    free(all->items);
    if (rb_shape_is_broadcast(shape)) {
        check_copies(edits, shape, random);
    }
}

/* Any few edits in a row are spread evenly, as multiples of the golden ratio are. Every other
 * edit changes the element whose key it moves, or a large bin would hardly show the move. */
static int64_t main_place(const rb_edits *edits, int edit, uint64_t seed) {
    const rb_key_move *move = rb_move_of(&edits->moves, edit);
    if (move && edit % 4 < 2) {
        return move->place;
    }
    const uint64_t fraction = (seed + (uint64_t)edit * 0x9e3779b97f4a7c15U) >> 32;
    return (int64_t)(fraction * (uint64_t)edits->place_count >> 32);
}

/* Where results round, this goes from one to all the places. */
static int64_t count_to_change(const rb_problem *problem, int edit) {
    enum { ELEMENTS_TO_ONE_CHANGED = 1024 };
    const rb_test_data *data = problem->operation->data;
    if (!data || !data->changes_many || !rb_may_round(problem)) {
        return 1;
    }
    const int64_t count = problem->shape.n / ELEMENTS_TO_ONE_CHANGED + 1;
    const int64_t most = RB_FEW_OUTPUTS >> 2 * (edit % 5);
    return count < most ? count : most;
}

static void change_element(rb_change change, char *element) {
    const rb_problem *problem = change.row->problem;
    const rb_type type = problem->recipe.type;
    change.old = rb_load_bits(type, element, 0);
    /* Another of its own elements is the only value that is sure to suit any operation. */
    rb_read_element(problem, (int64_t)(change.random % (uint64_t)problem->shape.span), element);
    if (problem->operation->data) {
        const uint64_t bits = problem->operation->data->change(&change);
        /* The strategy was planned for what the input holds. */
        for (int input = 0;
             input < rb_element_parts(problem) && !(rb_scalar_holds(type, bits) & ~change.holds);
             input++) {
            rb_store_bits(type, element, input, bits);
        }
    }
}

bool rb_can_edit(const rb_problem *problem) {
    return problem->operation->formula ? !rb_shape_is_broadcast(&problem->shape)
                                       : !rb_shape_repeats_in_row(&problem->shape);
}

void rb_plan_light_edits(rb_edits *edits, const rb_problem *problem, uint64_t seed) {
    if (problem->operation->formula) {
        rb_plan_formula_edits(edits, problem, seed);
        return;
    }
    uint64_t random = seed;
    stretches all = start_plan(edits, problem, &random);
    const int64_t places = edits->place_count;
    const uint32_t holds = rb_problem_holds(problem);
    rb_fold *rows = rb_allocate((size_t)places, sizeof *rows);
    answer_edit(edits, &all, 0, rows);
    for (int edit = 1; edit <= RB_EDITS && places > 0 && rb_element_parts(problem) > 0; edit++) {
        const int64_t moved = count_to_change(problem, edit);
        for (int64_t k = 0; k < moved; k++) {
            const int64_t place = (main_place(edits, edit, seed) + k * places / moved) % places;
            change_element(
                (rb_change){&rows[place], holds, edit, moved, .random = rb_random_next(&random)},
                element_at(edits, edit, place));
        }
    }
    free(rows);
    finish_plan(edits, &all, &problem->shape, &random);
}

void rb_plan_proof_edits(rb_edits *edits, const rb_problem *problem, uint64_t seed) {
    uint64_t random = seed;
    const rb_problem background = rb_background_problem(problem);
    if (problem->operation->formula) {
        rb_plan_formula_edits(edits, &background, seed);
        return;
    }
    stretches all = start_plan(edits, &background, &random);
    for (int edit = 1; edit <= RB_EDITS; edit++) {
        /* A sum of one term can use all of its bits, and a sum of many can't. */
        const bool alone = edit % 2 == 0 && rb_may_round(problem);
        for (int64_t place = 0; place < edits->place_count; place++) {
            const bool is_main = place == main_place(edits, edit, seed);
            for (int input = 0; (is_main || !alone) && input < rb_element_parts(problem); input++) {
                rb_store_bits(background.recipe.type, element_at(edits, edit, place), input,
                              problem->operation->data->marker(&background,
                                                               alone ? 1 : RB_MOST_PLACES, is_main,
                                                               rb_random_next(&random)));
            }
        }
    }
    finish_plan(edits, &all, &problem->shape, &random);
}
