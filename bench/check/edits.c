#include "check/edits.h"

#include "check/edit_values.h"
#include "check/reference.h"
#include "support/float_state.h"
#include "support/memory.h"

#include <stdlib.h>

/* Unedited elements, and what follows them: a place, the end of a witness, or in a scan both. */
typedef struct stretch {
    int64_t first, end;
    int64_t place, witness; /* -1 for none */
    rb_fold fold;
} stretch;

typedef struct stretches {
    stretch *items;
    size_t count;
} stretches;

/* Each part of the input gets a pair of places, so that no long run of it goes unedited. The two
 * are a power of two apart, as are the elements that a kernel adds first. */
static void choose_places(rb_edits *edits, uint64_t *random) {
    const int64_t n = edits->problem.n;
    edits->place_count = n < RB_MOST_PLACES ? n : RB_MOST_PLACES;
    for (int64_t k = 0; k < edits->place_count; k++) {
        edits->places[k] = k;
    }
    for (int64_t k = 0; n > RB_MOST_PLACES && k < RB_MOST_PLACES; k += 2) {
        const int64_t first = (int64_t)((rb_int128)n * k / RB_MOST_PLACES);
        const int64_t length = (int64_t)((rb_int128)n * (k + 2) / RB_MOST_PLACES) - first;
        int64_t apart = (int64_t)1 << rb_random_next(random) % 11;
        while (apart >= length) {
            apart /= 2;
        }
        edits->places[k] = first + (int64_t)(rb_random_next(random) % (uint64_t)(length - apart));
        edits->places[k + 1] = edits->places[k] + apart;
    }
}

static void choose_witnesses(rb_edits *edits) {
    const rb_problem *problem = &edits->problem;
    const int64_t outputs = rb_output_count(problem);
    const bool takes_all = rb_has_few_outputs(problem);
    for (int64_t k = 0; k < (takes_all ? outputs : edits->place_count); k++) {
        int64_t output = k;
        if (!takes_all) {
            const int64_t place = edits->places[k];
            output = problem->shape == RB_SCAN ? place : rb_row_of(problem, place);
        }
        if (k == 0 || output != edits->witnesses[edits->witness_count - 1]) {
            edits->witnesses[edits->witness_count++] = output;
        }
    }
}

static stretches fold_stretches(const rb_edits *edits) {
    const rb_problem *problem = &edits->problem;
    const bool is_scan = problem->shape == RB_SCAN;
    stretches all = {
        rb_allocate((size_t)(edits->place_count + edits->witness_count), sizeof(stretch))};
    int64_t place = 0;
    int64_t first = 0;
    for (int64_t witness = 0; witness < edits->witness_count; witness++) {
        const int64_t output = edits->witnesses[witness];
        const int64_t end = is_scan ? output + 1 : rb_row_start(problem, output + 1);
        first = is_scan ? first : rb_row_start(problem, output);
        for (; place < edits->place_count && edits->places[place] < end; place++) {
            all.items[all.count++] = (stretch){first, edits->places[place], place, -1};
            first = edits->places[place] + 1;
        }
        all.items[all.count++] = (stretch){first, end, -1, witness};
    }
#pragma omp parallel for schedule(dynamic) if (problem->n > 1 << 16)
    for (size_t i = 0; i < all.count; i++) {
        rb_reset_thread_floats();
        rb_fold_start(&all.items[i].fold, problem);
        rb_fold_stretch(&all.items[i].fold, all.items[i].first, all.items[i].end, false);
    }
    return all;
}

static char *element_at(const rb_edits *edits, int edit, int64_t place) {
    return edits->elements +
           (edit * edits->place_count + place) * rb_element_bytes(&edits->problem);
}

static void fold_element(rb_fold *fold, void *element, int64_t index) {
    const rb_array array = {.data = element};
    rb_problem alone = *fold->problem;
    alone.file = &array;
    rb_fold own;
    rb_fold_start(&own, &alone);
    rb_fold_elements(&own, 0, 1);
    own.index = own.index < 0 ? own.index : index;
    rb_fold_merge(fold, &own);
}

/* `rows` may be NULL. Otherwise it gets the fold of each place's row, or of a scan's prefix. */
static void answer_edit(rb_edits *edits, const stretches *all, int edit, rb_fold *rows) {
    const rb_problem *problem = &edits->problem;
    const rb_layout layout = rb_output_layout(problem);
    const bool is_scan = problem->shape == RB_SCAN;
    int64_t place = 0;
    int64_t told = 0;
    rb_fold fold;
    rb_fold_start(&fold, problem);
    for (const stretch *one = all->items; one < all->items + all->count; one++) {
        rb_fold_merge(&fold, &one->fold);
        if (one->place >= 0) {
            fold_element(&fold, element_at(edits, edit, place++), one->end);
            continue;
        }
        const int64_t at = edit * edits->witness_count + one->witness;
        const int64_t start = is_scan ? 0 : rb_row_start(problem, edits->witnesses[one->witness]);
        rb_fold_result(&fold, edits->values + at * layout.size, edits->scales + at * layout.fields);
        edits->indices[at] = fold.index < 0 ? -1 : fold.index - start;
        for (; rows && told < place; told++) {
            rows[told] = fold;
        }
        if (!is_scan) {
            rb_fold_start(&fold, problem);
        }
    }
}

static void copy_element(const rb_problem *problem, int64_t index, void *to) {
    const int64_t fields = problem->user ? problem->user->element.fields : 1;
    for (int64_t field = 0; field < fields; field++) {
        rb_store_bits(problem->recipe.type, to, field,
                      rb_problem_scalar(problem, index * fields + field));
    }
}

/* Leaves every edit as the input is. */
static stretches start_plan(rb_edits *edits, const rb_problem *problem, uint64_t *random) {
    rb_edits_free(edits);
    edits->problem = *problem;
    choose_places(edits, random);
    choose_witnesses(edits);
    const rb_layout layout = rb_output_layout(problem);
    const size_t row_bytes = (size_t)(edits->place_count * rb_element_bytes(problem));
    const size_t answers = (RB_EDITS + 1) * (size_t)edits->witness_count;
    edits->elements = rb_allocate((RB_EDITS + 1) * row_bytes, 1);
    edits->values = rb_allocate(answers, (size_t)layout.size);
    edits->indices = rb_allocate(answers, sizeof(int64_t));
    edits->scales = rb_allocate(answers * (size_t)layout.fields, sizeof(double));
    for (int64_t place = 0; place < edits->place_count; place++) {
        copy_element(problem, edits->places[place], element_at(edits, 0, place));
    }
    for (int edit = 1; edit <= RB_EDITS; edit++) {
        memcpy(element_at(edits, edit, 0), edits->elements, row_bytes);
    }
    return fold_stretches(edits);
}

static void finish_plan(rb_edits *edits, stretches *all) {
    for (int edit = 0; edit <= RB_EDITS; edit++) {
        answer_edit(edits, all, edit, NULL);
    }
    free(all->items);
}

/* Any few edits in a row are spread evenly, as multiples of the golden ratio are. */
static int64_t main_place(const rb_edits *edits, int edit, uint64_t seed) {
    const uint64_t fraction = (seed + (uint64_t)edit * 0x9e3779b97f4a7c15U) >> 32;
    return (int64_t)(fraction * (uint64_t)edits->place_count >> 32);
}

void rb_plan_light_edits(rb_edits *edits, const rb_problem *problem, uint64_t seed) {
    uint64_t random = seed;
    stretches all = start_plan(edits, problem, &random);
    rb_fold *rows = rb_allocate((size_t)edits->place_count, sizeof *rows);
    answer_edit(edits, &all, 0, rows);
    for (int edit = 1; edit <= RB_EDITS && problem->n > 0; edit++) {
        const int64_t place = main_place(edits, edit, seed);
        char *element = element_at(edits, edit, place);
        const uint64_t draw = rb_random_next(&random);
        /* Another of its own elements is the only value that is sure to suit a user's operator. */
        copy_element(problem, (int64_t)(draw % (uint64_t)problem->n), element);
        uint64_t bits = 0;
        if (!problem->user && rb_moving_element(&rows[place], draw, &bits)) {
            rb_store_bits(problem->recipe.type, element, 0, bits);
        }
    }
    free(rows);
    finish_plan(edits, &all);
}

void rb_plan_proof_edits(rb_edits *edits, const rb_problem *problem, uint64_t seed) {
    uint64_t random = seed;
    const rb_problem blank = rb_blank_problem(problem);
    stretches all = start_plan(edits, &blank, &random);
    for (int edit = 1; edit <= RB_EDITS; edit++) {
        /* A sum of one term can use all of its bits, and a sum of many can't. */
        const bool alone = edit % 2 == 0 && rb_may_round(problem);
        for (int64_t place = 0; place < edits->place_count; place++) {
            const bool is_main = place == main_place(edits, edit, seed);
            if (is_main || !alone) {
                rb_store_bits(blank.recipe.type, element_at(edits, edit, place), 0,
                              rb_proof_element(&blank, alone ? 1 : RB_MOST_PLACES, is_main,
                                               rb_random_next(&random)));
            }
        }
    }
    finish_plan(edits, &all);
}

void rb_edits_free(rb_edits *edits) {
    free(edits->elements);
    free(edits->values);
    free(edits->indices);
    free(edits->scales);
    *edits = (rb_edits){0};
}
