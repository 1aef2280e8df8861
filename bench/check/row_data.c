#include "check/row_data.h"

#include "check/proof.h"
#include "device/device.h"
#include "reference/superaccumulator.h"
#include "support/memory.h"

#include <stdlib.h>

enum { LARGEST_ON_HOST = 1 << 26 };

static bool move_to_host(rb_problem *problem, rb_array *storage) {
    const rb_recipe *recipe = &problem->recipe;
    if (recipe->count > LARGEST_ON_HOST) {
        return false;
    }
    const int inputs = rb_element_parts(problem);
    const size_t bytes = (size_t)recipe->count * rb_type_size(recipe->type);
    const uint32_t holds = rb_problem_holds(problem) & ~(uint32_t)RB_HOLDS_ONLY_TINY;
    /* Memory that is used again costs no page faults. */
    void *data = realloc(storage->data, (size_t)inputs * bytes + 1);
    if (!data) {
        return false;
    }
    *storage = (rb_array){recipe->type, inputs * recipe->count, holds, data};
    for (int input = 0; input < inputs; input++) {
        const rb_source source = rb_source_of(problem, input);
        rb_cpu_device.generate((char *)data + (size_t)input * bytes, &source.recipe);
    }
    problem->file = storage;
    return true;
}

bool rb_set_element(rb_problem *problem, rb_array *storage, rb_position at, uint64_t bits) {
    rb_recipe *recipe = &problem->recipe;
    const int64_t fields = recipe->count / problem->shape.span;
    const int64_t scalar = rb_shape_element(&problem->shape, at) * fields + at.row % fields;
    if (!problem->file && recipe->planted < RB_MAX_PLANTED) {
        recipe->planted_at[recipe->planted] = scalar;
        recipe->planted_bits[recipe->planted++] = bits;
        return true;
    }
    if (!problem->file && !move_to_host(problem, storage)) {
        return false;
    }
    for (int input = 0; input < rb_element_parts(problem); input++) {
        rb_store_bits(recipe->type, storage->data, input * recipe->count + scalar, bits);
    }
    storage->holds |= rb_scalar_holds(recipe->type, bits);
    return true;
}

/* A row that is split in equal parts has seams at these fractions of its length. */
static const struct {
    int part, parts;
} splits[] = {{1, 2}, {1, 4}, {3, 4}, {1, 3}, {2, 3}, {1, 8}, {7, 8}, {1, 16}, {1, 32}};
/* Tiles are powers of two, the likeliest first. */
static const int tile_bits[] = {10, 12, 8, 5, 11, 13, 7, 16, 9, 14, 6, 15, 2, 3, 4, 17, 18, 19, 20};

enum { ENDS = 2, SEAMS = RB_COUNT(splits) + 2 * RB_COUNT(tile_bits), SIDES = 3 };
enum { FIRST_PLACES = ENDS + SIDES * SEAMS };

/* Splits, first tiles and last tiles take turns, while the splits last. */
static int64_t seam_at(int64_t length, int64_t number) {
    const int64_t mixed = 3 * (int64_t)RB_COUNT(splits);
    if (number < mixed && number % 3 == 0) {
        return length / splits[number / 3].parts * splits[number / 3].part;
    }
    const int64_t of_tiles = number - (number < mixed ? number / 3 + 1 : mixed / 3);
    const int64_t tile = (int64_t)1 << tile_bits[of_tiles / 2];
    return of_tiles % 2 ? (length - 1) / tile * tile : tile;
}

int64_t rb_place_count(int64_t length) {
    return length + (length > FIRST_PLACES ? FIRST_PLACES : 0);
}

int64_t rb_place_in_row(int64_t length, int64_t turn) {
    if (turn < ENDS || length <= FIRST_PLACES) {
        return (turn + length - 1) % length;
    }
    if (turn < FIRST_PLACES) {
        const int64_t seam = seam_at(length, (turn - ENDS) / SIDES);
        return (seam + length - 1 + (turn - ENDS) % SIDES) % length;
    }
    /* A prime step meets every position, and soon every part of the row. */
    return (int64_t)((rb_int128)(turn - FIRST_PLACES) * 2654435761U % length);
}

void rb_set_in_each_row(rb_problem *problem, rb_array *storage, int64_t turn, uint64_t bits) {
    const rb_geometry *shape = &problem->shape;
    bool has_room = true;
    /* From the last row, which is the likeliest to have code of its own. */
    for (int64_t row = shape->rows - 1; row >= 0 && has_room && shape->n > 0; row--) {
        const int64_t length = rb_shape_row_length(shape, row);
        if (length > 0) {
            const rb_position at = {row, rb_place_in_row(length, turn++)};
            has_room = rb_set_element(problem, storage, at, bits);
        }
    }
}

/* An operation that picks two elements takes them in turn. */
static int64_t needle_kinds(const rb_problem *problem) {
    const rb_operand *second = &problem->operation->outputs[1];
    return problem->operation->picks && second->name && !second->is_index ? 2 : 1;
}

rb_problem rb_needle_problem(const rb_problem *problem, rb_array *storage, int64_t pass) {
    const int64_t kinds = needle_kinds(problem);
    rb_problem made = rb_proof_problem(problem, pass % kinds * rb_proof_passes(problem) / kinds);
    uint64_t needle = made.recipe.planted_bits[0];
    if (made.recipe.kind != RB_CONSTANT) {
        /* Every type holds it, and beside it the exponentials of 2^40 zeros are lost. A formula has
         * its own, which is made whole so that a column of them has an exact sum. */
        const rb_type type = made.recipe.type;
        made = rb_background_problem(problem);
        const uint64_t marker = problem->operation->data->marker(&made, 1, true, 0);
        needle =
            rb_bits_of(type, problem->operation->formula ? rint(rb_real_of(type, marker)) : 48);
    }
    made.recipe.planted = 0;
    rb_set_in_each_row(&made, storage, pass / kinds * made.shape.rows, needle);
    return made;
}

int64_t rb_needle_passes(const rb_problem *problem) {
    const rb_geometry *shape = &problem->shape;
    if (shape->n == 0) {
        return 0;
    }
    const int64_t places = rb_place_count(rb_shape_longest_row(shape));
    return (places + shape->rows - 1) / shape->rows * needle_kinds(problem);
}

static rb_problem signed_proof(rb_problem problem) {
    problem.file = NULL;
    problem.recipe =
        (rb_recipe){problem.recipe.type, RB_SIGNED, problem.recipe.seed, problem.recipe.count};
    return rb_proof_problem(&problem, 0);
}

/* The negative terms are the positive ones again, rotated so that no two parts round alike. */
static void balance_row(const rb_problem *problem, rb_array *storage, int64_t row,
                        bool alternates) {
    const rb_recipe *recipe = &problem->recipe;
    const int64_t length = rb_shape_row_length(&problem->shape, row);
    const int64_t half = length / 2;
    for (int64_t j = 0; j < 2 * half;) {
        const rb_slice slice = rb_shape_slice(&problem->shape, (rb_position){row, j}, 2 * half);
        for (int64_t k = 0; k < slice.count; k++, j++) {
            const bool is_negative = alternates ? j % 2 : j >= half;
            int64_t term = alternates ? j / 2 : j - is_negative * half;
            term += is_negative * (half / 3);
            term -= term < half ? 0 : half;
            const uint64_t random = rb_random_at(recipe->seed + (uint64_t)row, (uint64_t)term);
            for (int input = 0; input < rb_element_parts(problem); input++) {
                const int64_t level = (int64_t)rb_level(recipe, random << 16 * input);
                rb_store_bits(recipe->type, storage->data,
                              input * recipe->count + slice.first + k * slice.stride,
                              rb_steps_bits(recipe->type, is_negative && !input ? -level : level));
            }
        }
    }
}

rb_problem rb_balanced_problem(const rb_problem *problem, rb_array *storage, int64_t pass) {
    rb_problem made = signed_proof(*problem);
    if (move_to_host(&made, storage)) {
        for (int64_t row = 0; row < made.shape.rows; row++) {
            balance_row(&made, storage, row, pass > 0);
        }
        /* A running mean strays further here than on a proof, and is allowed that. */
        made.recipe.kind = RB_SIGNED;
    }
    return made;
}

int64_t rb_balanced_passes(const rb_problem *problem) {
    const bool cancels =
        rb_shape_longest_row(&problem->shape) <= problem->operation->longest_balanced;
    if (!cancels || !rb_may_come_back_narrow(problem) || problem->shape.n < 2 ||
        problem->recipe.count > LARGEST_ON_HOST) {
        return 0;
    }
    const rb_recipe proof = signed_proof(*problem).recipe;
    return proof.kind == RB_SPACED_STEPS && proof.stride == 1 ? 2 : 0;
}
